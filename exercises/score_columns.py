"""A whole class's verdicts as arrays. An object for each would cost five times the query."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Aggregate, QuerySet, TextField
from django.db.models.functions import Coalesce
from numpy.typing import NDArray

from eigengrade.courses.attempts import roomy_cache
from eigengrade.courses.models import Enrollment

from .models import Evaluation
from .scores import CURRENT, Whose, counting

TIME = np.dtype("datetime64[us]")  # In UTC.
NO_VERDICT = -1


class Verdicts(NamedTuple):
    """Each has one entry for each submission, in no order."""

    evaluation: NDArray[np.int64]
    enrollment: NDArray[np.int64]
    passed: NDArray[np.int64]
    total: NDArray[np.int64]  # Or NO_VERDICT.
    received_at: NDArray[np.datetime64]

    def where(self, is_kept: NDArray[np.bool_]) -> "Verdicts":
        return Verdicts._make(column[is_kept] for column in self)


class _Listed(Aggregate):
    """The values of a group, with commas between. Those of one query list them in one order."""

    function, output_field = "GROUP_CONCAT", TextField()
    on_postgresql = "STRING_AGG((%(expressions)s)::text, ',')"

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template=self.on_postgresql)


class _ListedTimes(_Listed):
    on_postgresql = "STRING_AGG((%(expressions)s AT TIME ZONE 'UTC')::text, ',')"


def by_item(items: Collection[int], enrollments: Whose) -> dict[int, Verdicts]:
    """An item with no submissions is left out."""
    return dict(_grouped(counting(items, enrollments, None), "submission__item"))


def practice(students: QuerySet[Enrollment]) -> Iterator[tuple[str, Verdicts]]:
    """By slug."""
    found = Evaluation.objects.filter(
        CURRENT, submission__item=None, submission__enrollment__in=students
    )
    for exercise, verdicts in _grouped(found, "submission__exercise"):
        yield exercise.partition("/")[2], verdicts


def _grouped(evaluations: QuerySet[Evaluation], by: str) -> Iterator[tuple[Any, Verdicts]]:
    groups = evaluations.values_list(by).annotate(
        ids=_Listed("pk"),
        students=_Listed("submission__enrollment"),
        passed=_Listed(Coalesce("cases_passed", 0)),
        totals=_Listed(Coalesce("cases_total", NO_VERDICT)),
        times=_ListedTimes("submission__received_at"),
    )
    with roomy_cache():
        rows = list(groups)
    for key, *numbers, times in rows:
        columns = [np.fromstring(text, np.int64, sep=",") for text in numbers]
        yield key, Verdicts._make([*columns, np.array(times.split(","), TIME)])
