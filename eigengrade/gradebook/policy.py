"""From attempts to marks, and from marks to a total. It reads no database and no clock.

Everything is an exact fraction until `rounded`, so thirds add up and a half is really a half.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple
from uuid import UUID

from eigengrade.courses.attempts import Attempt
from eigengrade.courses.deadlines import Terms
from eigengrade.courses.models import Assignment, Category, Item, Keep

from .models import Override

_ZERO = Fraction(0)
_Counting = tuple[int, int, int]  # What an assignment earned, what it could have, and its place.


class State(StrEnum):
    GRADED = "graded"
    MISSING = "missing"  # Nothing by the deadline. It counts as 0.
    PENDING = (
        "pending"  # Handed in, with no verdict or mark. It does not count, and nor do the rest.
    )
    EXCUSED = "excused"
    NOT_DUE = "not_due"
    NOT_DRAWN = "not_drawn"  # The student was given another item of its pool.


class Mark(NamedTuple):
    item: Item
    state: State
    points: Fraction | None = None  # None if it does not count.
    counted: Attempt | None = None
    days_late: int = 0
    attempts: int = 0  # With a verdict.
    is_waiting: bool = False  # Some attempt has none.
    is_unmarked: bool = False  # One waits for staff to mark it, or to release their marks.
    override: Override | None = None

    @property
    def is_overridden(self) -> bool:
        return self.override is not None

    @property
    def comment(self) -> str:
        return self.override.comment if self.override else ""

    @property
    def is_provisional(self) -> bool:
        """Whether a verdict that is still to come could change it."""
        cannot_rise = self.is_full and self.item.assignment.keep == Keep.BEST
        return self.is_waiting and not (self.override or cannot_rise)

    @property
    def is_full(self) -> bool:
        return self.points is not None and self.points >= self.item.points


@dataclass(frozen=True)
class Score:
    """One student's assignment. Only the marks that count are in its sums."""

    assignment: Assignment
    terms: Terms
    marks: list[Mark]
    earned: Fraction
    possible: Fraction
    is_dropped: bool = False

    @property
    def percent(self) -> Fraction | None:
        return percent(self.earned, self.possible)


@dataclass(frozen=True)
class Subtotal:
    category: Category
    scores: list[Score]
    earned: Fraction
    possible: Fraction

    @property
    def percent(self) -> Fraction | None:
        return percent(self.earned, self.possible)

    @property
    def dropped(self) -> list[UUID]:
        return [score.assignment.id for score in self.scores if score.is_dropped]


def mark(
    item: Item, terms: Terms, attempts: Sequence[Attempt], override: Override | None, now: datetime
) -> Mark:
    if not terms.asks(item):
        return Mark(item, State.NOT_DRAWN)
    computed = _computed(item, terms, attempts, now)
    if override is None:
        return computed
    if override.points is None:
        return computed._replace(state=State.EXCUSED, points=None, override=override)
    points = Fraction(item.points) * Fraction(override.points) / Fraction(override.out_of)
    return computed._replace(state=State.GRADED, points=points, override=override)


def score(assignment: Assignment, terms: Terms, marks: list[Mark]) -> Score:
    earned = _sum(m.points for m in marks if m.points is not None)
    possible = sum(m.item.points for m in marks if m.points is not None)
    return Score(assignment, terms, marks, earned, Fraction(possible))


def subtotal(category: Category, scores: Sequence[Score]) -> Subtotal:
    unit = lcm(*(part.denominator for s in scores for part in (s.earned, s.possible)))
    sums = [(in_units(score.earned, unit), in_units(score.possible, unit)) for score in scores]
    earned, possible, dropped = after_drops(category, sums)
    settled = [replace(s, is_dropped=True) if n in dropped else s for n, s in enumerate(scores)]
    return Subtotal(category, settled, Fraction(earned, unit), Fraction(possible, unit))


def after_drops(category: Category, sums: Sequence[tuple[int, int]]) -> tuple[int, int, list[int]]:
    """Drops the assignments that leave the best percent, and never the last one.

    From what each earned and could have, in any one unit, it gives the same of those that are
    kept, and the places of the others.
    """
    counting = [(earned, possible, n) for n, (earned, possible) in enumerate(sums) if possible]
    if drops := min(category.drop_lowest, max(0, len(counting) - 1)):
        counting = _worst_first(counting, drops)
    return *_added(counting[drops:]), [n for _, _, n in counting[:drops]]


def total(categories: Iterable[tuple[Category, Fraction | int, Fraction | int]]) -> Fraction | None:
    """In percent, from what each earned and could have.

    A category in which nothing counts yet lends its weight to the others.
    """
    parts = [
        (Fraction(category.weight), share)
        for category, earned, possible in categories
        if (share := percent(earned, possible)) is not None
    ]
    weights = _sum(weight for weight, _ in parts)
    return _sum(weight * share for weight, share in parts) / weights if weights else None


def percent(earned: Fraction | int, possible: Fraction | int) -> Fraction | None:
    return Fraction(100 * earned, possible) if possible else None


def in_units(value: Fraction, unit: int) -> int:
    """Times `unit`, which must make it whole."""
    return value.numerator * unit // value.denominator


def sort_key(value: Fraction) -> tuple[float, Fraction]:
    """In the same order, but fractions are slow to compare, and the floats mostly decide."""
    return value.numerator / value.denominator, value


def rounded(value: Fraction) -> Decimal:
    """To two places, with a half going up."""
    top, bottom = value.as_integer_ratio()
    return Decimal((200 * top + bottom) // (2 * bottom)).scaleb(-2)


def _worst_first(counting: list[_Counting], drops: int) -> list[_Counting]:
    """In an order whose first `drops` are the best to drop. It is Dinkelbach's method.

    What an assignment adds to a ratio is what it earned above that ratio. Dropping those that add
    least raises the ratio, unless no other choice is better.
    """
    common = lcm(*(possible for _, possible, _ in counting))
    order = sorted(counting, key=lambda each: (each[0] * common // each[1], -each[1]))
    while True:
        earned, possible = _added(order[drops:])
        other = sorted(order, key=lambda each: each[0] * possible - earned * each[1])
        top, bottom = _added(other[drops:])
        if top * possible == earned * bottom:
            return order
        order = other


def _added(counting: list[_Counting]) -> tuple[int, int]:
    return sum(each[0] for each in counting), sum(each[1] for each in counting)


def _computed(item: Item, terms: Terms, attempts: Sequence[Attempt], now: datetime) -> Mark:
    graded = [attempt for attempt in attempts if attempt.out_of]
    is_unmarked = any(attempt.is_unmarked for attempt in attempts)
    if not graded:
        if attempts:
            return Mark(item, State.PENDING, is_waiting=True, is_unmarked=is_unmarked)
        return Mark(item, State.MISSING, _ZERO) if now > terms.due_at else Mark(item, State.NOT_DUE)
    graded.sort()  # By time.
    assignment, is_partial = item.assignment, item.gives_partial_credit
    best: tuple[Fraction, Attempt, int] | None = None
    top, bottom = -1, 1  # The largest share so far.
    answered = [attempt for attempt in graded if not attempt.is_empty] or graded
    for attempt in answered[-1:] if assignment.keep == Keep.LAST else answered:
        earned, out_of = attempt.earned or 0, attempt.out_of or 1
        earned *= is_partial or earned == out_of
        if earned * bottom > top * out_of:  # Else it is later and no better, and cannot win.
            top, bottom, days = earned, out_of, terms.days_late(attempt.received_at)
            points = _worth(item.points, earned, out_of, days and assignment.penalty(days))
            if best is None or points > best[0]:
                best = points, attempt, days
    assert best
    if item.is_review and top < bottom and now <= terms.due_at:  # The days are still to come.
        return Mark(item, State.NOT_DUE, counted=best[1])
    return Mark(item, State.GRADED, *best, len(graded), len(graded) < len(attempts), is_unmarked)


@lru_cache(maxsize=8192)  # A class has a great many attempts, and few different results.
def _worth(points: Decimal, earned: int, out_of: int, percent_lost: Decimal) -> Fraction:
    return Fraction(points) * Fraction(earned, out_of) * (1 - Fraction(percent_lost) / 100)


def _sum(values: Iterable[Fraction]) -> Fraction:
    """As `sum`, but reducing once, which is several times faster."""
    ratios = [value.as_integer_ratio() for value in values]
    common = lcm(*(bottom for _, bottom in ratios))
    return Fraction(sum(top * (common // bottom) for top, bottom in ratios), common)
