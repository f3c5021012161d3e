"""What work that a student does now could count for."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.core.exceptions import BadRequest
from django.http import HttpRequest

from .deadlines import Terms
from .models import Item
from .selectors import SetItem
from .visibility import bars_practice


@dataclass(frozen=True)
class Destination:
    item: Item
    terms: Terms
    attempts_used: int
    now: datetime

    @property
    def attempts_left(self) -> int | None:
        most = self.terms.max_attempts
        return None if most is None else max(0, most - self.attempts_used)

    @property
    def days_late(self) -> int:
        return self.terms.days_late(self.now)


def destinations(
    places: list[SetItem], used: Callable[[Item], int], now: datetime, wanted: str | None
) -> dict[str, Any]:
    """`wanted`, and the choice that is made, are an assignment's id, or "" for practice."""
    offered = [
        Destination(place.item, place.terms, used(place.item), now)
        for place in places
        if place.terms.is_open(now)
    ]
    offered = [place for place in offered if place.terms.is_exam] or offered
    offered.sort(key=lambda place: (place.attempts_left == 0, place.days_late > 0))
    may_practice = not bars_practice((place.terms for place in places), now)
    choices = [str(place.item.assignment_id) for place in offered] + [""] * may_practice
    chosen = wanted if wanted in choices else choices[0]
    return {"destinations": offered, "may_practice": may_practice, "chosen": chosen}


def posted_assignment(request: HttpRequest) -> UUID | None:
    try:
        return UUID(chosen) if (chosen := request.POST.get("assignment")) else None
    except ValueError:
        raise BadRequest from None
