"""A whole class's marks for an exercise, from one call of the policy for each different result.

All that is decided here is which attempt counts. tests/web/test_overview.py holds it to the book.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigengrade.courses.attempts import Attempt
from eigengrade.courses.deadlines import Terms, days_later
from eigengrade.courses.models import Item, Keep
from exercises.score_columns import TIME, Verdicts

from . import policy
from .models import Override
from .policy import Mark, State

Places = NDArray[np.intp]


@dataclass(frozen=True)
class Column:
    """Students share a mark, so only its state and points are theirs."""

    marks: list[Mark]
    which: Places  # For each student, a place in `marks`.

    def each(self, values: Sequence[Any], dtype: type = object) -> NDArray[Any]:
        """From a value for each mark, one for each student."""
        found: NDArray[Any] = np.array(values, dtype)[self.which]
        return found


class ClassTerms:
    """Each student's terms for one assignment. Most share theirs."""

    def __init__(self, terms: Sequence[Terms]) -> None:
        self.each = terms
        _, first, self.which = np.unique(
            [id(each) for each in terms], return_index=True, return_inverse=True
        )
        self.different = [terms[place] for place in first]
        self._due_at = _times([each.due_at for each in self.different])

    def days_late(self, students: Places, at: NDArray[np.datetime64]) -> NDArray[np.int64]:
        days, which = np.zeros(len(at), np.int64), self.which[students]
        late = np.flatnonzero(at > self._due_at[which])
        for place in np.unique(which[late]):
            terms, theirs = self.different[place], late[which[late] == place]
            most = terms.days_late(_moment(at[theirs].max()))
            ends = [days_later(terms.due_at, n, terms.zone) for n in range(1, most)]
            days[theirs] = 1 + np.searchsorted(_times(ends), at[theirs])
        return days


def exercise_column(
    item: Item,
    terms: ClassTerms,
    work: tuple[Places, Verdicts] | None,
    overrides: Mapping[int, Override],
    now: datetime,
) -> Column:
    """`work` and `overrides` name students by their places in `terms`."""
    marks = [policy.mark(item, each, (), None, now) for each in terms.different]
    which = terms.which.copy()
    if work:
        is_asked = np.array([mark.state != State.NOT_DRAWN for mark in marks])[which[work[0]]]
        students, verdicts = work[0][is_asked], work[1].where(is_asked)
        alone = _each_alone(item, terms, students, verdicts, now)
        counted = _counted(item, students, verdicts, alone)
        which[students[counted]] = len(marks) + alone.which[counted]
        marks += alone.marks
    for student, override in overrides.items():
        which[student] = len(marks)
        marks.append(policy.mark(item, terms.each[student], (), override, now))
    return Column(marks, which)


def _each_alone(
    item: Item, terms: ClassTerms, students: Places, verdicts: Verdicts, now: datetime
) -> Column:
    """For each attempt, the mark if it were its student's only one."""

    def mark(n: int) -> Mark:
        at, out_of = _moment(verdicts.received_at[n]), max(int(verdicts.total[n]), 0)
        attempt = Attempt(int(verdicts.enrollment[n]), item.pk, at, int(verdicts.passed[n]), out_of)
        return policy.mark(item, terms.each[students[n]], [attempt], None, now)

    days = terms.days_late(students, verdicts.received_at)
    results = days << 32 | verdicts.passed << 16 | verdicts.total.clip(0)
    _, first, which = np.unique(results, return_index=True, return_inverse=True)
    return Column([mark(n) for n in first.tolist()], which)


def _counted(item: Item, students: Places, verdicts: Verdicts, alone: Column) -> Places:
    """The attempt that counts, for each student who made one."""
    if item.assignment.keep == Keep.LAST:
        keys = verdicts.total, verdicts.passed, verdicts.received_at, verdicts.total > 0
        rising = np.lexsort(keys)
    else:
        points = [-1 if mark.points is None else mark.points for mark in alone.marks]
        _, ranks = np.unique(np.array(points, object), return_inverse=True)
        rising = np.argsort(ranks[alone.which])
    falling = rising[::-1]
    return falling[np.unique(students[falling], return_index=True)[1]]


def _times(moments: Sequence[datetime]) -> NDArray[np.datetime64]:
    return np.array([moment.astimezone(UTC).replace(tzinfo=None) for moment in moments], TIME)


def _moment(time: np.datetime64) -> datetime:
    moment: datetime = time.astype(datetime)
    return moment.replace(tzinfo=UTC)
