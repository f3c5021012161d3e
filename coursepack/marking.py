"""Marks a response: the keys of the chosen options, or what was typed."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from .questions import Option, Posed
from .typed import gist, is_within, read_number

Response = list[str] | str | None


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
    if isinstance(response, str):
        matched = [option for option in posed.options if _matches(posed, option, response)]
        best = sorted(matched, key=lambda option: not option.right)[:1]
        return Marked(Fraction(any(option.right for option in best)), best)
    chosen = [option for option in posed.options if option.key in response]
    if posed.kind == "single":
        return Marked(Fraction(any(option.right for option in chosen)), chosen)
    # The share of right options chosen, less the share of wrong ones: choosing all earns nothing.
    right, wrong = (_share(chosen, posed.options, right=side) for side in (True, False))
    return Marked(max(right - wrong, Fraction(0)), chosen)


def _share(chosen: list[Option], options: list[Option], *, right: bool) -> Fraction:
    offered = sum(option.right == right for option in options)
    return Fraction(sum(option.right == right for option in chosen), offered or 1)


def _matches(posed: Posed, option: Option, typed: str) -> bool:
    if posed.kind == "numeric":
        return is_within(read_number(typed), Decimal(option.value), posed.margin)
    return gist(typed) in map(gist, option.accepts)
