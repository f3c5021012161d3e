from decimal import Decimal
from fractions import Fraction
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from eigengrade.courses.models import Course, Item
from eigengrade.gradebook import policy
from eigengrade.gradebook.activities import ACTIVITIES
from eigengrade.gradebook.policy import Mark, State

register = template.Library()

_WORDS = {
    State.MISSING: _("Missing"),
    State.PENDING: _("Pending"),
    State.EXCUSED: _("Excused"),
    State.NOT_DRAWN: "·",
}


@register.filter
def number(value: Fraction | Decimal | None) -> str:
    """Rounded, and without zeros that say nothing."""
    return "–" if value is None else f"{policy.rounded(Fraction(value)).normalize():f}"


@register.filter
def percent(value: Fraction | None) -> str:
    return "–" if value is None else f"{policy.rounded(value)}%"


@register.filter
def shown(mark: Mark) -> SafeString:
    """Each state has its own word or sign as well as its own color."""
    kind, text = mark.state.value, _WORDS.get(mark.state) or number(mark.points)
    if mark.state == State.GRADED:
        kind = "zero" if not mark.points else "full" if mark.is_full else "part"
    signs = "✎" if mark.override else "◷" if mark.days_late else ""
    signs += "…" if mark.is_waiting and mark.state == State.GRADED else ""
    return format_html('<span class="mark {}">{}<small>{}</small></span>', kind, text, signs)


@register.filter
def title_in(item: Item, titles: dict[tuple[str, str], str]) -> str:
    return titles.get((item.kind, item.key), item.key)


@register.filter
def page_in(item: Item, course: Course) -> str:
    """Where a student does the item, for its assignment."""
    if item.is_review:
        return reverse(ACTIVITIES[item.kind].page, args=[course.id])
    query = {"assignment": str(item.assignment_id)}
    return reverse(ACTIVITIES[item.kind].page, args=[course.id, item.key], query=query)


@register.inclusion_tag("gradebook/working.html")
def working(mark: Mark) -> dict[str, Any]:
    """How the mark came about."""
    counted, penalty = mark.counted, mark.item.assignment.penalty(mark.days_late)
    share = Fraction(100 * (counted.earned or 0), counted.out_of or 1) if counted else None
    return {"mark": mark, "penalty": penalty, "share": share}


@register.filter
def descending(sort: object) -> str:
    return f"-{sort}"
