"""The term by week. A week is the assignments that open in it, and the cards that it releases."""

import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from django.db import transaction
from django.utils.translation import gettext as _

from eigengrade.accounts.models import Action
from eigengrade.chapters import plans
from eigengrade.courses.deadlines import days_later
from eigengrade.courses.models import (
    QUIZ,
    Assignment,
    Course,
    Credit,
    Enrollment,
    Extension,
    Item,
    SectionTimes,
)
from eigengrade.courses.naming import unused
from eigengrade.courses.services.courses import lock, log
from eigengrade.marking.models import Rubric, RubricLine
from eigengrade.marking.rubrics import copy_rubrics
from eigengrade.web.language import reader_language
from eigengrade.web.refusals import Refused
from eigengrade.web.undo import Snapshot, row_of

WEEK = timedelta(weeks=1)

_POINTS = {"exercise": Decimal(10), "lab": Decimal(20), QUIZ: Decimal(5)}
_LATE_PENALTY, _QUIZ_ATTEMPTS = Decimal(10), 2


@dataclass
class Week:
    monday: date
    assignments: list[Assignment] = field(default_factory=list)
    cards: list[str] = field(default_factory=list)  # Topics.

    @property
    def sunday(self) -> date:
        return self.monday + timedelta(days=6)


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def weeks_of(course: Course) -> dict[date, Week]:
    """Those that have anything in them, in order."""
    weeks: dict[date, Week] = {}

    def week_of(day: date) -> Week:
        return weeks.setdefault(monday_of(day), Week(monday_of(day)))

    for assignment in course.assignments.prefetch_related("items").order_by("opens_at", "title"):
        week_of(assignment.opens_at.astimezone(course.zone).date()).assignments.append(assignment)
    for topic in (topic for topic in course.topics if topic in course.card_releases):
        week_of(date.fromisoformat(course.card_releases[topic])).cards.append(topic)
    return dict(sorted(weeks.items()))


def apply_plan(
    me: Enrollment, weeks: Sequence[plans.Week], starts_on: date, *, is_published: bool
) -> None:
    course, language = me.course, reader_language()
    with _changing(me, _("Start from a ready plan")):
        first = course.assignments.filter(
            opens_at=datetime.combine(starts_on, time.min, course.zone)
        )
        if any(each.readings == weeks[0].topics for each in first):
            raise Refused("planned", _("This plan has been added from that day already."))
        for number, week in enumerate(weeks):
            day, words = (
                starts_on + number * WEEK,
                {"number": number + 1, "title": week.title[language]},
            )
            due_at = datetime.combine(day + timedelta(days=6), time.max, course.zone)
            times = {"opens_at": datetime.combine(day, time.min, course.zone), "due_at": due_at}
            usual = {
                "course": course,
                "category": course.categories.all()[0],
                "is_published": is_published,
                **times,
            }
            problems = [course.problems[key] for key in week.problems]
            homework = Assignment(
                readings=week.topics, credit=Credit.PARTIAL, late_penalty=_LATE_PENALTY, **usual
            )
            _add(
                homework,
                _("Week %(number)d: %(title)s") % words,
                [(p.kind, p.key) for p in problems],
            )
            quiz = Assignment(closes_at=due_at, max_attempts=_QUIZ_ATTEMPTS, **usual)
            quizzed = [(QUIZ, key) for key in week.topics if course.topics[key].questions]
            _add(quiz, _("Week %(number)d: quiz") % words, quizzed)
            _release(course, week.topics, day)
        planned = {key for week in weeks for key in week.topics}
        others = [key for key in course.topics if key not in {*planned, *course.card_releases}]
        course.locked_topics = [*dict.fromkeys([*course.locked_topics, *others])]


def move_week(me: Enrollment, monday: date, weeks: int, *, with_later_ones: bool) -> None:
    course, days = me.course, 7 * weeks
    with _changing(me, _("Move the week")):
        for week in weeks_of(course).values():
            if week.monday == monday or (with_later_ones and week.monday > monday):
                for assignment in week.assignments:
                    if assignment.sittings.exists():
                        message = _("%(title)s has been sat, so its week cannot move.")
                        raise Refused("has_work", message % {"title": assignment})
                    _move(assignment, days)
                for topic in week.cards:
                    day = date.fromisoformat(course.card_releases[topic]) + timedelta(days)
                    course.card_releases[topic] = day.isoformat()


def duplicate_week(me: Enrollment, monday: date, weeks: int) -> None:
    """The copies are not published, since their items are still those of the original."""
    with _changing(me, _("Duplicate the week")):
        for assignment in weeks_of(me.course).get(monday, Week(monday)).assignments:
            assignment.title = _unused(me.course, assignment.title)
            assignment.is_published = False
            copy_assignment(assignment, 7 * weeks)


def set_card_releases(me: Enrollment, monday: date, topics: Collection[str]) -> None:
    """One that is taken out stays locked, until another week or the deck's page opens it."""
    course = me.course
    with _changing(me, _("Cards released in this week")):
        before = weeks_of(course).get(monday, Week(monday)).cards
        course.card_releases = {
            t: d for t, d in course.card_releases.items() if t not in before or t in topics
        }
        _release(course, [topic for topic in topics if topic not in before], monday)


def copy_assignment(assignment: Assignment, days: int) -> None:
    """Saves it as a new one, with its items and rubrics, so many days later."""
    items, sections = assignment.live_items, list(assignment.section_times.all())
    assignment.pk, assignment.time_zone = uuid.uuid4(), ""
    assignment._state.adding = True
    vars(assignment).pop("_prefetched_objects_cache", None)
    _shift(assignment, assignment.course, days, "opens_at", "due_at", "closes_at")
    for times in sections:
        times.pk, times.assignment = None, assignment
        _shift(times, assignment.course, days, "opens_at", "closes_at")
    for item in items:
        original, item.pk, item.assignment = item.pk, None, assignment
        item.are_marks_released = False
        item.save(force_insert=True)
        copy_rubrics(original, item)


def _move(assignment: Assignment, days: int) -> None:
    course = assignment.course
    _shift(assignment, course, days, "opens_at", "due_at", "closes_at")
    for times in assignment.section_times.all():
        _shift(times, course, days, "opens_at", "closes_at")
    for extension in assignment.extensions.all():
        _shift(extension, course, days, "due_at", "closes_at")


def _shift(
    row: Assignment | SectionTimes | Extension, course: Course, days: int, *names: str
) -> None:
    """Each time keeps its hour on the local clock."""
    for name in (name for name in names if getattr(row, name)):
        setattr(row, name, days_later(getattr(row, name), days, course.zone))
    row.save()


def _add(assignment: Assignment, title: str, items: list[tuple[str, str]]) -> None:
    if items:
        assignment.title = _unused(assignment.course, title)
        assignment.save()
    for position, (kind, key) in enumerate(items):
        assignment.items.create(kind=kind, key=key, points=_POINTS[kind], position=position)


def _release(course: Course, topics: Collection[str], day: date) -> None:
    course.card_releases |= dict.fromkeys(topics, day.isoformat())
    course.locked_topics = [*dict.fromkeys([*course.locked_topics, *topics])]


def _unused(course: Course, title: str) -> str:
    return unused(title, set(course.assignments.values_list("title", flat=True)), 200)


@contextmanager
def _changing(me: Enrollment, subject: str) -> Iterator[None]:
    """As one step, which one Undo takes back."""
    course = me.course
    with transaction.atomic():
        lock(course)
        course.refresh_from_db()
        before = Snapshot(
            row_of(course),
            course.assignments.all(),
            *(m.objects.filter(assignment__course=course) for m in (Item, Extension, SectionTimes)),
            Rubric.objects.filter(item__assignment__course=course),
            RubricLine.objects.filter(rubric__item__assignment__course=course),
        )
        yield
        course.save(update_fields=["locked_topics", "card_releases"])
        log(me, Action.TERM_PLANNED, subject, before=before)
