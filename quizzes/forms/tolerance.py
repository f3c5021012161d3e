"""An imported number has a range of its own. The form's one tolerance shows and sets it."""

from dataclasses import replace
from decimal import Decimal

from eigengrade.chapters.questions import Option, Posed
from eigengrade.chapters.typed_answers import ANY_NUMBER, EXACT, ends_of
from eigengrade.formats.answers import around, plain


def tolerance_of(posed: Posed) -> str:
    """That of the first right answer."""
    key = next((option for option in posed.options if option.right), None)
    return (key and half_range(key)) or posed.tolerance


def with_tolerance(posed: Posed, old: Posed, tolerance: str) -> Posed:
    """The ranges that had the old tolerance follow the new one, unless they were edited too."""
    before, ranges = tolerance_of(old), {option.key: option.interval for option in old.options}
    if Decimal(tolerance) == Decimal(before):
        is_used = not all(option.interval for option in posed.options)
        return replace(posed, tolerance=tolerance) if is_used else posed
    options = [
        replace(option, interval=around(Decimal(option.value), Decimal(tolerance)))
        if option.interval == ranges.get(option.key) and half_range(option) == before
        else option
        for option in posed.options
    ]
    return replace(posed, tolerance=tolerance, options=options)


def half_range(option: Option) -> str | None:
    if option.interval in ("", ANY_NUMBER):
        return None
    low, high = ends_of(option.interval)
    half = EXACT.divide(EXACT.subtract(high, low), 2)
    return plain(half) if half.is_finite() else None
