"""When a student may see a key. Pages and API show nothing that has not come through here."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import DateTimeField, UUIDField

from accounts.models import User
from accounts.prepared import Prepared, Slot
from courses.deadlines import not_closed_for_all
from courses.models import QUIZ, Course, Item
from courses.selectors import withholding

from .bank import Bank
from .models import Answer, Attempt

_NOW = Slot("now", DateTimeField())
_open_quizzes = Prepared(
    lambda: Item.objects.select_related("assignment").filter(
        not_closed_for_all(_NOW, "assignment__"),
        kind=QUIZ,
        is_removed=False,
        assignment__is_published=True,
        assignment__opens_at__lte=_NOW,
        assignment__course__enrollments__user=Slot("user", UUIDField()),
    )
)


def in_use(user: UUID | None, now: datetime, but: UUID | None = None) -> set[str]:
    """The questions of graded quizzes that anyone can still take, in any of this user's courses.

    `but` leaves one assignment out.
    """
    items = _open_quizzes(user=user, now=now)
    quizzes = {(i.assignment.course_id, i.key) for i in items if i.assignment_id != but}
    courses = Course.objects.filter(pk__in=[course for course, _ in quizzes]) if quizzes else []
    return {
        question
        for course in courses
        for key, quiz in Bank(course).quizzes.items()
        if (course.pk, key) in quizzes
        for question in quiz.questions
    }


@dataclass(frozen=True)
class Curtain:
    """Says of one attempt's answers which are revealed to one reader."""

    attempt: Attempt
    hidden: set[str] | None  # Questions. None hides them all.
    is_for_staff: bool = False

    def reveals(self, answer: Answer) -> bool:
        if self.is_for_staff:
            return True
        if self.hidden is None or answer.question in self.hidden:
            return False
        return bool(self.attempt.finished_at or answer.response)


def curtain(attempt: Attempt, reader: User, now: datetime) -> Curtain:
    """`reader` is the attempt's own student, or on the staff of its course."""
    student = attempt.enrollment
    if student.user_id != reader.pk:
        return Curtain(attempt, set(), is_for_staff=True)
    assignment = attempt.item.assignment_id if attempt.item else None
    if assignment and (
        not attempt.finished_at or withholding(student.course_id, now).filter(pk=assignment)
    ):
        return Curtain(attempt, None)
    return Curtain(attempt, in_use(reader.pk, now, but=assignment))
