"""Grades follow the rules at once, so whoever changes a rule is told whose grades moved."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from eigengrade.courses.models import Course, Enrollment
from eigengrade.courses.selectors import students_of
from eigengrade.gradebook.book import Book

_MOST_NAMES = 10


@contextmanager
def telling_who_moved(
    request: HttpRequest, course: Course, assignment: UUID | None
) -> Iterator[None]:
    students, now = list(students_of(course)), timezone.now()
    before = _grades(course, assignment, students, now)
    yield
    after = _grades(course, assignment, students, now)
    if moved := [student.name for student in students if before[student] != after[student]]:
        names = ", ".join(moved[:_MOST_NAMES] + ["…"] * (len(moved) > _MOST_NAMES))
        message = _("Students whose grades this changed: %(count)d (%(names)s).")
        messages.warning(request, message % {"count": len(moved), "names": names})


def _grades(
    course: Course, assignment: UUID | None, students: list[Enrollment], now: datetime
) -> dict[Enrollment, object]:
    """All that the assignment, or each of them, puts into each student's total."""
    only = {"assignment": assignment} if assignment else {}
    return {
        row.student: {
            (mark.item.pk, mark.points, mark.item.points, mark.item.assignment.category_id)
            for mark in row.marks
            if mark.points is not None
        }
        for row in Book(course, now, **only).rows(students)
    }
