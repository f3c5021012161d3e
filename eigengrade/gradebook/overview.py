"""What a whole class's grades come to, for a page that shows no single mark of theirs."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import lcm

import numpy as np
from django.utils.functional import cached_property

from eigengrade.courses.deadlines import Timetable
from eigengrade.courses.models import EXERCISE, Assignment, Enrollment, Item
from exercises.score_columns import Verdicts, by_item

from . import policy
from .book import Book, ids_of
from .columns import ClassTerms, Column, Places, exercise_column
from .models import Override
from .policy import State


class Overview:
    """It gives the figures of `book.rows(students)`, as lists in the order of `students`."""

    def __init__(self, book: Book, students: Sequence[Enrollment]) -> None:
        self.book, self.students, ids = book, students, ids_of(students)
        timetable = Timetable(book.course, ids, book.assignments)
        self._terms = {
            assignment: ClassTerms([timetable.of(assignment, student) for student in students])
            for assignment in book.assignments
        }
        self.verdicts = by_item([item.pk for item in book.items if item.kind == EXERCISE], ids)
        self._columns = self._exercises() | self._other_items()

    def points(self, item: Item) -> list[Fraction | None]:
        column = self._columns[item]
        return list(column.each([mark.points for mark in column.marks]))

    def percents(self, assignment: Assignment) -> list[Fraction | None]:
        percent = cache(policy.percent)
        return [percent(*sums) for sums in self._sums[assignment]]

    @cached_property
    def totals(self) -> list[Fraction | None]:
        by_category = [
            (category, [sums for a, sums in self._sums.items() if a.category_id == category.pk])
            for category in self.book.categories
        ]
        return [
            policy.total(
                (category, *policy.after_drops(category, [sums[n] for sums in assignments])[:2])
                for category, assignments in by_category
            )
            for n in range(len(self.students))
        ]

    @property
    def missing(self) -> list[int]:
        return self._count(self.book.items, {State.MISSING})

    def idle(self, assignment: Assignment) -> list[Enrollment]:
        """Who has handed in nothing of it, though it is still open to them."""
        items, terms = self.book.assignments[assignment], self._terms[assignment].each
        undone = self._count(items, {State.MISSING, State.NOT_DUE})
        done = self._count(items, {State.GRADED, State.PENDING})
        return [
            student
            for n, student in enumerate(self.students)
            if undone[n] and not done[n] and terms[n].may_start(self.book.now)
            if not terms[n].sitting
        ]

    def _count(self, items: Sequence[Item], states: set[State]) -> list[int]:
        counts = np.zeros(len(self.students), int)
        for column in (self._columns[item] for item in items):
            counts += column.each([mark.state in states for mark in column.marks], int)
        return list(counts.tolist())

    @cached_property
    def _sums(self) -> dict[Assignment, list[tuple[int, int]]]:
        """What each student earned and could have, in a unit that makes all of those whole."""
        marks = (mark for column in self._columns.values() for mark in column.marks)
        bottoms = {mark.points.denominator for mark in marks if mark.points}
        unit = lcm(*bottoms, *(Fraction(item.points).denominator for item in self.book.items))
        sums = {}
        for assignment, items in self.book.assignments.items():
            earned, possible = np.zeros((2, len(self.students)), object)
            for item in items:
                column, worth = self._columns[item], int(Fraction(item.points) * unit)
                points = [mark.points for mark in column.marks]
                earned += column.each([policy.in_units(p, unit) if p else 0 for p in points])
                possible += column.each([0 if p is None else worth for p in points])
            sums[assignment] = list(zip(earned, possible, strict=True))
        return sums

    def _exercises(self) -> dict[Item, Column]:
        places = {student.pk: n for n, student in enumerate(self.students)}
        overrides: dict[int, dict[int, Override]] = defaultdict(dict)
        for (student, id), override in self.book.overrides(ids_of(self.students)).items():
            if student in places:
                overrides[id][places[student]] = override
        ids = np.array(list(places), np.int64)
        return {
            item: exercise_column(
                item,
                self._terms[item.assignment],
                _placed(self.verdicts[item.pk], ids) if item.pk in self.verdicts else None,
                overrides[item.pk],
                self.book.now,
            )
            for item in self.book.items
            if item.kind == EXERCISE
        }

    def _other_items(self) -> dict[Item, Column]:
        """These have few attempts, and parts that staff mark. The book goes through them."""
        if not (items := [item for item in self.book.items if item.kind != EXERCISE]):
            return {}
        marks: dict[int, list[policy.Mark]] = {item.pk: [] for item in items}
        for scores in Book(self.book.course, self.book.now, pk__in=marks).scores(self.students):
            for mark in (mark for score in scores for mark in score.marks):
                marks[mark.item.pk].append(mark)
        return {item: Column(marks[item.pk], np.arange(len(self.students))) for item in items}


def _placed(verdicts: Verdicts, ids: Places) -> tuple[Places, Verdicts]:
    """Those of these enrollments, each with the place of its own among them."""
    theirs, rising = verdicts.where(np.isin(verdicts.enrollment, ids)), np.argsort(ids)
    return rising[np.searchsorted(ids[rising], theirs.enrollment)], theirs
