"""One student's way through the week: each topic's lesson, quiz and code, and then the cards."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse
from django.utils.translation import gettext as _

from eigengrade.courses.models import CARDS, CODE, QUIZ, Enrollment
from eigengrade.courses.visibility import content_for, hidden_from
from eigengrade.gradebook.activities import titles_for
from eigengrade.gradebook.book import Row
from eigengrade.gradebook.policy import Mark, Score
from eigengrade.gradebook.templatetags.marks import page_in
from eigengrade.lessons.selectors import topics_read
from eigengrade.web.language import reader_language
from exercises.selectors import in_topic, progress
from quizzes.selectors import best_scores

LESSON, EXAM = "lesson", "exam"

_ORDER = (LESSON, QUIZ, "code", "file")


@dataclass(frozen=True)
class Step:
    kind: str  # "code" for an exercise or a lab.
    key: str
    title: str
    address: str
    is_done: bool
    score: Score | None = None  # Of the assignment that sets it.
    mark: Mark | None = None

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.key}"


def current(row: Row, now: datetime) -> list[Score]:
    """Work that is open, until its deadline has passed with nothing more to be gained."""

    def is_current(score: Score) -> bool:
        if score.terms.is_exam:
            return score.terms.is_open(now) if score.terms.sitting else score.terms.may_start(now)
        is_late = now > score.terms.due_at
        can_gain = any(_can_improve(mark, score, now) for mark in score.marks)
        return score.terms.is_open(now) and (can_gain or not is_late)

    return [score for score in row.scores if is_current(score)]


def path_of(student: Enrollment, scores: list[Score], now: datetime, topic: str = "") -> list[Step]:
    """With nothing set, it is that of `topic`, or of their first unfinished topic."""
    if not scores:
        return _unassigned(student, now, topic)
    topics = student.course.topics
    places = {("code", p.key): n for n, each in enumerate(topics.values()) for p in each.problems}
    places |= {(kind, key): n for n, key in enumerate(topics) for kind in (LESSON, QUIZ)}

    def order(step: Step) -> tuple[object, ...]:
        assert step.score
        due_at, kind = step.score.terms.due_at, step.kind
        place = places.get((kind, step.key), len(topics)), (*_ORDER, kind).index(kind)
        return kind != EXAM, now > due_at, kind == CARDS, due_at, place

    steps = sorted(_assigned(student, scores, now), key=order)
    first = {step.name: step for step in reversed(steps) if step.kind == LESSON}
    return [step for step in steps if first.get(step.name, step) is step]


def following(steps: list[Step], name: str) -> Step | None:
    """The next that is not done, going round to those that were passed over."""
    names = [step.name for step in steps]
    place = names.index(name) + 1 if name in names else 0
    ahead = steps[place:] + steps[:place]
    return next((step for step in ahead if not step.is_done and step.name != name), None)


def _assigned(student: Enrollment, scores: list[Score], now: datetime) -> Iterator[Step]:
    course, named, read = student.course, titles_for(student, now), topics_read(student)
    lessons = {topic.key: topic for topic in content_for(student).topics if topic.lesson}
    for score in scores:
        assignment = score.assignment
        if assignment.is_exam:
            address = reverse("exam", args=[course.pk, assignment.pk])
            yield Step(EXAM, str(assignment.pk), assignment.title, address, False, score)
            continue
        for key in (key for key in assignment.readings if key in lessons):
            title, address = (
                lessons[key].title[reader_language()],
                reverse("lesson", args=[course.pk, key]),
            )
            yield Step(LESSON, key, title, address, key in read, score)
        for mark in score.marks:
            item, kind = mark.item, "code" if mark.item.kind in CODE else mark.item.kind
            is_done = not _can_improve(mark, score, now) or (item.is_quiz and mark.attempts > 0)
            title = named.get((item.kind, item.key), item.key)
            yield Step(kind, item.key, title, page_in(item, course), is_done, score, mark)


def _unassigned(student: Enrollment, now: datetime, wanted: str) -> list[Step]:
    course, language = student.course, reader_language()
    read, taken, entries = topics_read(student), best_scores(student), progress(student)
    shown, hidden = {t.key for t in content_for(student).topics}, hidden_from(student, QUIZ, now)
    topics = [topic for topic in course.topics.values() if topic.key in shown]
    start = next(
        (
            n
            for n, topic in enumerate(topics)
            if wanted in (topic.key, *(p.key for p in topic.problems))
        ),
        0,
    )
    found: list[Step] = []
    for topic in topics[start:] + topics[:start]:
        key, title = topic.key, topic.title[language]
        steps = [
            Step(LESSON, key, title, reverse("lesson", args=[course.pk, key]), key in read)
        ] * bool(topic.lesson)
        if topic.questions and key not in hidden:
            address = reverse("quiz", args=[course.pk, key])
            steps.append(
                Step(QUIZ, key, _("Quiz: %(title)s") % {"title": title}, address, key in taken)
            )
        for entry in in_topic(topic, entries):
            if not (entry.content.is_extension or entry.is_hidden) or entry.content.key == wanted:
                address = reverse("workbench", args=[course.pk, entry.content.key])
                steps.append(
                    Step(
                        "code",
                        entry.content.key,
                        entry.content.title[language],
                        address,
                        entry.passed,
                    )
                )
        found += steps
        if not (wanted or all(step.is_done for step in steps)):
            return steps
    return found if wanted else []


def _can_improve(mark: Mark, score: Score, now: datetime) -> bool:
    most, days_late = score.terms.for_item(mark.item).max_attempts, score.terms.days_late(now)
    if mark.override or mark.is_unmarked:
        return False
    if days_late if mark.item.is_review else most and mark.attempts >= most:
        return False
    return mark.item.points * (100 - score.assignment.penalty(days_late)) / 100 > (mark.points or 0)
