"""A course's grades, worked out on reading, in a number of queries that no class size changes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from typing import Any

from eigengrade.courses.attempts import Attempt
from eigengrade.courses.deadlines import Timetable
from eigengrade.courses.models import Assignment, Course, Enrollment, Item
from eigengrade.courses.selectors import items_of
from eigengrade.courses.visibility import names_its_items
from eigengrade.marking.scoring import released_shares, with_marks

from . import policy
from .activities import ACTIVITIES, Attempts
from .models import Override
from .policy import Mark, Score, State, Subtotal

_FEW = 200  # Up to this many students are asked for by id. For more, the whole course is read.


@dataclass(frozen=True)
class Row:
    student: Enrollment
    scores: list[Score]  # In the book's order.
    subtotals: list[Subtotal]
    total: Fraction | None

    @cached_property
    def marks(self) -> list[Mark]:
        return [mark for score in self.scores for mark in score.marks]

    @property
    def is_provisional(self) -> bool:
        return any(mark.is_provisional for mark in self.marks)


class Book:
    def __init__(self, course: Course, now: datetime, **only: Any) -> None:
        """`only` filters the items, for a reader who wants no totals."""
        self.course, self.now = course, now
        self.categories = list(course.categories.all())
        self.items = list(items_of(course).filter(**only))
        self.assignments: dict[Assignment, list[Item]] = {}
        for item in self.items:
            item.assignment.course = course
            self.assignments.setdefault(item.assignment, []).append(item)
        if not only:  # Terms depend on all of an assignment's kinds.
            for assignment, items in self.assignments.items():
                assignment.kinds = {item.kind for item in items}  # Which spares a query each.

    def row(self, student: Enrollment) -> Row:
        return next(self.rows([student]))

    def own_row(self, student: Enrollment) -> Row:
        """As its student may know it. Of a coming assignment, it has only what they handed in."""
        row = self.row(student)
        scores = [
            replace(score, marks=[m for m in score.marks if m.state != State.NOT_DRAWN])
            if names_its_items(score.terms, self.now)
            else replace(score, marks=[m for m in score.marks if m.attempts or m.is_waiting])
            for score in row.scores
        ]
        return replace(row, scores=scores)

    def rows(
        self, students: Sequence[Enrollment], instead: Mapping[str, Attempts] | None = None
    ) -> Iterator[Row]:
        """`instead` gives another source of attempts, by kind."""
        return map(self._summed, students, self.scores(students, instead))

    def scores(
        self, students: Sequence[Enrollment], instead: Mapping[str, Attempts] | None = None
    ) -> Iterator[list[Score]]:
        """Before any is dropped."""
        ids = ids_of(students)
        attempts = self._attempts(ids, instead or {})
        shares = released_shares([item.pk for item in self.items if item.are_marks_released], ids)
        timetable = Timetable(self.course, ids, self.assignments)
        overrides = self.overrides(ids)
        for student in students:
            scores, who = [], student.pk
            for assignment, items in self.assignments.items():
                terms = timetable.of(assignment, student)
                marks = [
                    policy.mark(item, terms, made, overrides.get(cell), self.now)
                    for item in items
                    for cell in [(who, item.pk)]
                    for made in [with_marks(attempts.get(cell, ()), item, terms, shares)]
                ]
                scores.append(policy.score(assignment, terms, marks))
            yield scores

    def overrides(self, ids: list[int] | None) -> dict[tuple[int, int], Override]:
        """By enrollment and item."""
        found = Override.objects.filter(enrollment__course=self.course)
        found = found if ids is None else found.filter(enrollment__in=ids)
        return {(each.enrollment_id, each.item_id): each for each in found}

    def _attempts(
        self, ids: list[int] | None, instead: Mapping[str, Attempts]
    ) -> dict[tuple[int, int], list[Attempt]]:
        by_cell = defaultdict(list)
        for kind, activity in ACTIVITIES.items():
            items = [item.pk for item in self.items if item.kind == kind]
            for attempt in instead.get(kind, activity.attempts)(items, ids):
                by_cell[attempt[:2]].append(attempt)
        return by_cell

    def _summed(self, student: Enrollment, scores: list[Score]) -> Row:
        subtotals = [
            policy.subtotal(
                category, [s for s in scores if s.assignment.category_id == category.pk]
            )
            for category in self.categories
        ]
        settled = {s.assignment: s for subtotal in subtotals for s in subtotal.scores}
        in_order = [settled[score.assignment] for score in scores]
        total = policy.total((each.category, each.earned, each.possible) for each in subtotals)
        return Row(student, in_order, subtotals, total)


def ids_of(students: Sequence[Enrollment]) -> list[int] | None:
    return [student.pk for student in students] if len(students) <= _FEW else None
