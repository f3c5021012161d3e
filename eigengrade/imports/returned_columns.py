"""Remembers which marks went into which of their columns, for the next file."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.db import transaction

from eigengrade.courses.models import Course
from eigengrade.courses.services.courses import lock

from .lms_gradebook import Column
from .models import ReturnedColumns

_MOST_KEPT = 1000


def remembered(course: Course, columns: list[Column], sources: Collection[str]) -> dict[str, str]:
    """Initial values for `ColumnsForm`. If the file's own points have changed, they win."""
    kept, initial = _kept(course), {}
    for name, column in _named(columns):
        if (last := kept.get(name)) and last["source"] in sources:
            initial[f"from{column.place}"] = last["source"]
            if last["possible"] == _possible(column):
                initial[f"most{column.place}"] = last["out_of"]
    return initial


@transaction.atomic
def remember(course: Course, columns: list[Column], chosen: Mapping[str, Any]) -> None:
    """`chosen` is from `ColumnsForm`. The columns of other files stay."""
    lock(course)
    kept = _kept(course)
    for name, column in _named(columns):
        kept.pop(name, None)
        if source := chosen[f"from{column.place}"]:
            out_of = str(chosen[f"most{column.place}"] or "")
            kept[name] = {"source": source, "out_of": out_of, "possible": _possible(column)}
    latest = [*kept.items()][-_MOST_KEPT:]
    ReturnedColumns.objects.update_or_create(course=course, defaults={"columns": latest})


def _kept(course: Course) -> dict[str, dict[str, Any]]:
    found = ReturnedColumns.objects.filter(course=course).first()
    return dict(found.columns) if found else {}


def _named(columns: list[Column]) -> Iterator[tuple[str, Column]]:
    """Moodle lets two have one heading."""
    seen = Counter[str]()
    for column in columns:
        seen[column.heading] += 1
        yield f"{seen[column.heading]}:{column.heading}", column


def _possible(column: Column) -> float:
    return float(column.possible or 0)
