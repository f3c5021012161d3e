from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from fractions import Fraction
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast


class Part(NamedTuple):
    """An answer within an attempt, for staff to mark."""

    key: str  # Of its question or step.
    share: Fraction  # Of the attempt's points.
    digest: str  # The same answer in a later attempt keeps its mark.


class Attempt(NamedTuple):
    """What every activity tells the gradebook: a raw fraction and a time, with no policy in it."""

    enrollment: int
    item: int
    received_at: datetime
    earned: int | None  # None without a verdict, as after a fault of ours.
    out_of: int | None
    is_empty: bool = False  # It ended with nothing answered.
    parts: tuple[Part, ...] = ()  # What they earn is not in `earned` until marking adds it.
    source: UUID | None = None  # The id of the work, if it has parts.
    is_unmarked: bool = False  # It has no score only for want of marks that are released.


def read_attempts(rows: QuerySet[Any], *fields: str) -> list[Attempt]:
    """`fields` name the first five parts of an attempt, in order."""
    enrollment, item, received_at, earned, out_of = fields
    # As text, since Django's own reading of a time takes longer than all the rest of a row.
    zone = "+00:00" if connection.vendor == "sqlite" else ""
    values = rows.values_list(enrollment, item, Cast(received_at, TextField()), earned, out_of)
    with roomy_cache():
        return [
            Attempt(who, what, datetime.fromisoformat(at + zone), top, bottom)
            for who, what, at, top, bottom in values
        ]


@contextmanager
def roomy_cache() -> Iterator[None]:
    """A large class's index is read at random. Every thread has a cache, so it must not stay."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA cache_size = -32000")
        try:
            yield
        finally:
            cursor.execute("PRAGMA cache_size = -2000")
