"""Queries that are turned into SQL once. Building a small query costs ten times its running.

    @prepared
    def _drafts(student: Enrollment, exercise: str) -> QuerySet[Draft]:
        return Draft.objects.filter(enrollment=student, exercise=exercise)

A call returns the rows as a list, always from the database. The function itself runs once, with a
placeholder for each argument, so it can compare them with columns, and never branch on one. They
may be rows, ids, text, numbers and times, or lists of those for `__in`.

`insert` and `update` write plain values as cheaply. Use all this only where a benchmark gains.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from datetime import datetime
from functools import lru_cache, wraps
from itertools import count
from typing import Any, NamedTuple, ParamSpec, TypeVar
from uuid import UUID

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL
from django.http import Http404

P = ParamSpec("P")
Row = TypeVar("Row")


class _Place(NamedTuple):
    number: int


def prepared(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    @lru_cache(maxsize=32)
    def statement(*sizes: int) -> _Statement | None:
        numbers: Iterator[int] = count()
        places = ([_Place(next(numbers)) for _ in range(size)] for size in sizes)
        arguments: list[Any] = [p and RawSQL(", ".join(["%s"] * len(p)), p) for p in places]
        try:
            return _Statement(build(*arguments))  # type: ignore[call-arg]
        except EmptyResultSet:
            return None

    @wraps(build)
    def rows(*arguments: Any) -> list[Row]:
        lists = [each if isinstance(each, list | tuple) else [each] for each in arguments]
        ready = statement(*map(len, lists))
        return ready.run([value for each in lists for value in each]) if ready else []

    return rows  # type: ignore[return-value]


def first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None


def first_or_404(rows: list[Row]) -> Row:
    if not rows:
        raise Http404
    return rows[0]


def insert(rows: Sequence[Model]) -> None:
    """New rows of one model, with no signal sent. One that is alone learns its automatic id."""
    if not rows:
        return
    connection, meta = connections[DEFAULT_DB_ALIAS], rows[0]._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    places = ", ".join(["%s"] * len(fields))
    sql = f"INSERT INTO {meta.db_table} ({', '.join(map(_column, fields))}) VALUES ({places})"
    values = [
        [field.get_db_prep_save(field.pre_save(row, True), connection) for field in fields]
        for row in rows
    ]
    with connection.cursor() as cursor:
        if meta.auto_field and len(rows) == 1:
            cursor.execute(f"{sql} RETURNING {_column(meta.auto_field)}", values[0])
            [(rows[0].pk,)] = cursor.fetchall()
        else:
            cursor.executemany(sql, values)
    for row in rows:
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(model: type[Model], where: dict[str, Any], changes: dict[str, Any]) -> int:
    """Of the rows whose fields equal `where`. Returns how many there were."""
    connection, meta = connections[DEFAULT_DB_ALIAS], model._meta
    given = [(meta.get_field(name), value) for name, value in [*changes.items(), *where.items()]]
    equals = [f"{_column(field)} = %s" for field, _ in given]
    setting, test = ", ".join(equals[: len(changes)]), " AND ".join(equals[len(changes) :])
    values = [field.get_db_prep_save(value, connection) for field, value in given]  # type: ignore[union-attr]
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE {meta.db_table} SET {setting} WHERE {test}", values)
        return int(cursor.rowcount)


def _column(field: Any) -> str:
    return f'"{field.column}"'


class _Statement:
    """Django still makes the rows. It is only handed a compiler that has done its work."""

    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self._queryset = queryset
        self._compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._params = self._compiler.as_sql()
        converters = self._compiler.get_converters([column for column, *_ in self._compiler.select])
        vars(self._compiler)["get_converters"] = lambda _columns: converters

    def run(self, values: list[Any]) -> list[Any]:
        compiler, queryset = copy(self._compiler), self._queryset.all()
        connection = compiler.connection = connections[DEFAULT_DB_ALIAS]  # This thread's.
        params = [
            _as_stored(values[param.number], connection) if type(param) is _Place else param
            for param in self._params
        ]
        vars(compiler)["as_sql"] = lambda: (self._sql, params)
        vars(queryset.query)["get_compiler"] = lambda *_, **__: compiler
        return list(queryset)


def _as_stored(value: Any, connection: Any) -> Any:
    if isinstance(value, Model):
        value = value.pk
    if isinstance(value, UUID) and not connection.features.has_native_uuid_field:
        return value.hex
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value
