from fractions import Fraction

from django import template

from coursepack.markup import PLACEHOLDER

register = template.Library()


@register.filter
def share(value: Fraction | float) -> str:
    """To the nearest percent, and never 100% or 0% unless it is."""
    rounded = int(100 * value + Fraction(1, 2))
    return f"{min(max(rounded, value > 0), 100 - (value < 1)):d}%"


@register.filter
def opening(prompt: str) -> str:
    """Enough of a question to know it by."""
    return PLACEHOLDER.sub("n", prompt.strip().partition("\n\n")[0])
