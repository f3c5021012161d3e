"""What the LMS should have, what it is known to have, and why they differ."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _

from eigengrade.courses.models import Assignment, Enrollment, Sitting
from eigengrade.courses.selectors import students_of
from eigengrade.gradebook.book import Book
from eigengrade.gradebook.policy import Score, State, rounded

from .hosts import worded
from .models import Column, Delivery, Tie


class Grade(NamedTuple):
    points: Decimal | None = None
    out_of: Decimal | None = None


@dataclass(frozen=True)
class Cell:
    student: Enrollment
    subject: str | None  # None if the LMS does not know them.
    column: Column
    grade: Grade
    delivery: Delivery | None

    @property
    def has_changed(self) -> bool:
        last = self.delivery
        return self.grade != (Grade(last.points, last.out_of) if last else Grade())

    @property
    def difference(self) -> str:
        """Why the LMS has something else. Blank if it does not."""
        if not self.subject:
            unknown = _("This student has not come from the LMS yet, by a link or its roster.")
            return unknown if self.has_changed else ""
        if self.delivery and self.delivery.problem:
            return worded(self.delivery.problem, self.delivery.detail)
        if self.has_changed or (self.delivery and not self.delivery.is_delivered):
            return _("It is waiting to be sent.")
        return ""


def grade_of(score: Score) -> Grade:
    """Out of all that is asked of them, so that one item of three is not full marks in the LMS."""
    if not score.possible:
        return Grade()
    asked = [m for m in score.marks if m.state not in (State.EXCUSED, State.NOT_DRAWN)]
    return Grade(rounded(score.earned), sum((mark.item.points for mark in asked), Decimal(0)))


def cells(tie: Tie, now: datetime) -> Iterator[Cell]:
    columns = defaultdict(list)
    subjects: dict[int, list[str | None]] = defaultdict(list)
    for column in tie.columns.all():
        columns[column.assignment_id].append(column)
    if not columns:
        return
    for enrollment, subject in tie.members.values_list("enrollment", "subject"):
        subjects[enrollment].append(subject)
    deliveries = {(d.column_id, d.subject): d for d in Delivery.objects.filter(column__tie=tie)}
    running = Sitting.objects.filter(assignment__in=list(columns), finished_at=None)
    sitting = set(running.values_list("enrollment", "assignment"))
    book = Book(tie.course, now, assignment__in=list(columns))
    for row in book.rows(list(students_of(tie.course))):
        for score in row.scores:
            if (row.student.pk, score.assignment.pk) in sitting:  # Grades are closed to them.
                continue
            for column in columns[score.assignment.pk]:
                column.assignment = score.assignment
                for known_as in subjects.get(row.student.pk) or [None]:
                    delivery = deliveries.get((column.pk, known_as or ""))
                    yield Cell(row.student, known_as, column, grade_of(score), delivery)


def without_column(tie: Tie) -> list[Assignment]:
    published = tie.course.assignments.filter(is_published=True)
    return list(published.exclude(pk__in=tie.columns.values("assignment")))
