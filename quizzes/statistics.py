"""Classical item analysis, with sample moments, as Moodle defines it."""

from collections.abc import Sequence
from fractions import Fraction
from math import sqrt
from statistics import mean, variance

Marks = Sequence[Fraction]


def facility(marks: Marks) -> float:
    """The mean mark, of 1."""
    return float(mean(marks))


def discrimination(marks: Marks, totals: Marks) -> float | None:
    """The correlation of an item's marks with the rest of the quiz. None if either is constant."""
    if len(marks) < 2:
        return None
    rest = [total - mark for mark, total in zip(marks, totals, strict=True)]
    own, other = variance(marks), variance(rest)
    covariance = (variance(totals) - own - other) / 2
    return float(covariance) / sqrt(own * other) if own and other else None


def alpha(attempts: Sequence[Marks]) -> float | None:
    """Cronbach's, from each attempt's marks by place in the quiz."""
    places = list(zip(*attempts, strict=True))
    if len(attempts) < 2 or len(places) < 2:
        return None
    whole = variance([sum(marks, Fraction(0)) for marks in attempts])
    parts = sum(map(variance, places))
    return float((1 - parts / whole) * len(places) / (len(places) - 1)) if whole else None
