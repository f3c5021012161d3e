"""Marks a response: the keys of the chosen options, what was typed, or one for each part."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from .questions import Option, Posed
from .typed_answers import EXACT, fits, gist, in_interval, is_percentage, is_within, read_number

Response = list[str] | str | dict[str, "Response"] | None  # Parts go by their number, from 1.


@dataclass(frozen=True)
class Marked:
    credit: Fraction
    chosen: list[Option]  # Or, of a typed answer, the option that it matched.

    @property
    def misconceptions(self) -> set[str]:
        return {o.misconception for o in self.chosen if o.misconception and not o.right}


def mark(posed: Posed, response: Response) -> Marked:
    """Raises `typed.Unreadable` for a number that cannot be read."""
    if not response:
        return Marked(Fraction(0), [])
    if isinstance(response, dict):
        return _by_parts(posed, response)
    if not isinstance(response, str):
        return _marked(posed, [option for option in posed.options if option.key in response])
    readings = _numbers(response) if posed.kind == "numeric" else [response]
    marks = (_marked(posed, _first_match(posed, reading)) for reading in readings)
    return max(marks, key=lambda marked: (marked.credit, len(marked.chosen)))


def _by_parts(posed: Posed, responses: dict[str, Response]) -> Marked:
    earned = sum(
        mark(part, responses.get(str(number))).credit * Fraction(part.points)
        for number, part in enumerate(posed.parts, 1)
    )
    points = sum((Fraction(part.points) for part in posed.parts), Fraction(0))
    return Marked(_bounded(posed, earned / (points or Fraction(1))), [])


def _numbers(typed: str) -> list[Decimal]:
    """62% is 0.62, or 62 where a percentage is wanted. But 0.62% must not pass for 0.62."""
    number = read_number(typed)
    as_written = number.scaleb(2, EXACT)
    return [number, as_written] if is_percentage(typed) and abs(as_written) > 1 else [number]


def _first_match(posed: Posed, reading: Decimal | str) -> list[Option]:
    """Weighted answers are tried in order, as in Moodle. Otherwise a right one comes first."""
    matched = [option for option in posed.options if _matches(posed, option, reading)]
    return sorted(matched, key=lambda option: not (posed.is_weighted or option.right))[:1]


def _marked(posed: Posed, chosen: list[Option]) -> Marked:
    credit = sum(map(posed.weight_of, chosen), Fraction(0))
    return Marked(_bounded(posed, credit), chosen)


def _bounded(posed: Posed, credit: Fraction) -> Fraction:
    if posed.is_all_or_nothing:
        return Fraction(credit >= 1)
    return min(max(credit, Fraction(0)), Fraction(1))


def _matches(posed: Posed, option: Option, typed: Decimal | str) -> bool:
    if isinstance(typed, Decimal):
        if option.interval:
            return in_interval(typed, option.interval)
        return is_within(typed, Decimal(option.value), posed.margin)
    if posed.matching:
        return any(fits(typed, a, minds_case=posed.matching == "same-case") for a in option.accepts)
    return gist(typed) in map(gist, option.accepts)
