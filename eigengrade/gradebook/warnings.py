"""What would let students past an assignment's limits or its secrecy, for staff to read."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.utils.translation import gettext as _

from eigengrade.courses.deadlines import terms_for
from eigengrade.courses.models import CODE, QUIZ, Assignment, Course, Enrollment, Item, Role
from eigengrade.courses.visibility import QUESTION, chapter_of, is_public
from exercises.models import Submission
from quizzes.key_visibility import questions_in
from quizzes.models import Answer

from .activities import titles


@dataclass(frozen=True)
class _Use:
    """An item of an assignment, published or not."""

    item: Item
    title: str
    parts: set[tuple[str, str]]  # By kind and key: the exercise, or each question of the quiz.
    private: set[tuple[str, str]]
    closes_at: datetime | None  # For the last student.

    @property
    def assignment(self) -> Assignment:
        return self.item.assignment

    @property
    def is_limited(self) -> bool:
        is_timed = self.assignment.is_exam or (self.item.is_quiz and self.assignment.minutes)
        return bool(self.item.max_attempts or self.assignment.max_attempts or is_timed)

    def closes_before(self, moment: datetime) -> bool:
        return self.closes_at is not None and self.closes_at < moment


def warnings_in(course: Course, now: datetime) -> dict[UUID, list[str]]:
    """By assignment, for those that have not closed."""
    uses = list(_uses(course))
    found: dict[UUID, list[str]] = {}
    for use in (use for use in uses if not use.closes_before(now)):
        others = [o for o in uses if o.assignment != use.assignment and o.parts & use.parts]
        said = [
            *_untimed(use),
            *_public(use),
            *_ways_around(use, others, now),
            *_known(use, others, now),
        ]
        found.setdefault(use.assignment.pk, []).extend(dict.fromkeys(said))
    return found


def _uses(course: Course) -> Iterator[_Use]:
    named = titles(course)
    for assignment in course.assignments.prefetch_related("items", "extensions", "section_times"):
        closings = [
            terms_for(assignment, e).closes_at for e in (None, *assignment.extensions.all())
        ]
        closings += [times.closes_at for times in assignment.section_times.all()]
        for item in assignment.items.all():
            if item.is_removed or item.kind not in (*CODE, QUIZ):
                continue
            parts = {(item.kind, item.key)}
            if item.is_quiz:
                parts = {(QUESTION, key) for key in questions_in(course, [item.key])}
            private = {part for part in parts if not is_public(course, *part)}
            title = named.get((item.kind, item.key), item.key)
            yield _Use(item, title, parts, private, max(filter(None, closings), default=None))


def _untimed(use: _Use) -> Iterator[str]:
    if use.assignment.minutes and not (use.assignment.is_exam or use.item.is_quiz):
        yield _("The time limit holds for quizzes alone. To time code too, make an exam.")


def _public(use: _Use) -> Iterator[str]:
    if not use.is_limited or use.parts == use.private:
        return
    if use.item.is_quiz:
        message = _(
            "“%(item)s” asks bundled questions. Their keys are public, and students can practice "
            "them until this opens."
        )
    else:
        message = _(
            "“%(item)s” is a bundled exercise. Its solution is public, and students can practice "
            "it until this opens."
        )
    yield message % {"item": use.title}


def _ways_around(use: _Use, others: list[_Use], now: datetime) -> Iterator[str]:
    """Said on both assignments, since either may be the one that was just saved."""
    for other in others:
        opens_at = max(now, use.assignment.opens_at, other.assignment.opens_at)
        overlap = not (use.closes_before(opens_at) or other.closes_before(opens_at))
        if overlap and (use.is_limited or other.is_limited):
            message = _(
                "“%(item)s” can also be tried in “%(other)s” at the same time, which gets around "
                "the limits of “%(limited)s”."
            )
            limited = use if use.is_limited else other
            names = {"other": other.assignment, "limited": limited.assignment}
            yield message % {"item": use.title, **names}


def _known(use: _Use, others: list[_Use], now: datetime) -> Iterator[str]:
    """Why something private will be no surprise."""
    assignment = use.assignment
    if not use.private or (assignment.is_published and assignment.opens_at <= now):
        return
    for other in others:
        if other.private & use.private and other.assignment.opens_at < assignment.opens_at:
            message = _("Students meet all or part of “%(item)s” earlier, in “%(other)s”.")
            yield message % {"item": use.title, "other": other.assignment}
    if _was_practiced(use):
        yield _("Students have already practiced all or part of “%(item)s”.") % {"item": use.title}
    if _shares_chapter(use):
        message = _("Another course uses this chapter, so its students may see “%(item)s”.")
        yield message % {"item": use.title}


def _was_practiced(use: _Use) -> bool:
    students = use.assignment.course.enrollments.filter(role=Role.STUDENT)
    keys = [key for _kind, key in use.private]
    if use.item.is_quiz:
        practice = Answer.objects.filter(attempt__enrollment__in=students, attempt__item=None)
        return practice.filter(question__in=keys).exists()
    return Submission.objects.filter(
        enrollment__in=students, item=None, exercise__key__in=keys
    ).exists()


def _shares_chapter(use: _Use) -> bool:
    course = use.assignment.course
    if not (private := {chapter_of(course, *part) for part in use.private} - {""}):
        return False
    students = Enrollment.objects.filter(role=Role.STUDENT, is_dropped=False)
    others = Course.objects.filter(pk__in=students.values("course")).exclude(pk=course.pk)
    return any(private.intersection(other.chapter_keys) for other in others)
