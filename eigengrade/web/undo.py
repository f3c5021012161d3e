"""What an action did to some rows, as JSON, and how to put them back."""

import json
from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, IntegrityError, connection, models, transaction
from django.db.models.deletion import Collector
from django.utils.translation import gettext as _

from .refusals import Refused

Row = dict[str, Any]  # By column.
# A model's label, a primary key, and the columns that differ before and after. None is no row.
RowChange = tuple[str, Any, Row | None, Row | None]


class Snapshot:
    """Of every row that an action may touch, parents first. Take it in the same transaction."""

    def __init__(self, *querysets: models.QuerySet[Any]) -> None:
        self._querysets = querysets
        self._before = self._rows()

    def changes(self) -> list[RowChange]:
        before, after = self._before, self._rows()
        found: list[RowChange] = []
        for key in before | after:
            old, new = before.get(key), after.get(key)
            if old and new:
                differing = [name for name in old if old[name] != new[name]]
                old, new = ({name: row[name] for name in differing} for row in (old, new))
            if old != new:
                found.append((*key, old, new))
        return _as_json(found)  # type: ignore[no-any-return]

    def _rows(self) -> dict[tuple[str, Any], Row]:
        return {
            (rows.model._meta.label, row[rows.model._meta.pk.attname]): row
            for rows in self._querysets
            for row in rows.values(*_columns(rows.model))
        }


def deleted_with(instance: models.Model) -> list[models.QuerySet[Any]]:
    """Its row, and all that its deletion takes along. Raises ProtectedError as that would."""
    collector = Collector(DEFAULT_DB_ALIAS)
    collector.collect([instance])
    found = collector.data.items()
    rows: list[Any] = [
        models.QuerySet(model).filter(pk__in=[o.pk for o in some]) for model, some in found
    ]
    return [*rows, *collector.fast_deletes]


def row_of(instance: models.Model) -> models.QuerySet[Any]:
    """No row for a new one. Making something loses nothing, so that is not undone."""
    rows: models.QuerySet[Any] = models.QuerySet(type(instance))
    return rows.none() if instance._state.adding else rows.filter(pk=instance.pk)


@transaction.atomic
def restore(changes: list[RowChange]) -> list[RowChange]:
    """All of them or none. Returns what that did, which can be restored in its turn."""
    # Updates, then deletions, then insertions, so that each frees what a later one needs.
    children_first = changes[::-1]
    ordered = sorted(children_first, key=lambda change: (change[3] is None, change[2] is None))
    try:
        done = [inverse for change in ordered for inverse in _restore(*change)]
        tables = {apps.get_model(change[0])._meta.db_table for change in changes}
        connection.check_constraints(list(tables))
    except (IntegrityError, LookupError):
        raise _overtaken() from None
    return done


def _restore(label: str, pk: Any, before: Row | None, after: Row | None) -> Iterator[RowChange]:
    model = apps.get_model(label)
    # Whatever the model's own managers forbid.
    rows: models.QuerySet[Any] = models.QuerySet(model).filter(pk=pk)
    columns = {field.attname: field for field in model._meta.concrete_fields}
    fields = [columns[name] for name in before or after or ()]
    now = _as_json(rows.select_for_update().values(*(field.attname for field in fields)).first())
    if now == before:
        return
    if now != after:
        raise _overtaken()
    if before is None:
        if rows.delete()[0] > 1:  # Something made since then depends on it.
            raise _overtaken()
    else:
        values = {f.attname: f.to_python(before[f.attname]) for f in fields}
        if after is None:
            model(**values).save_base(raw=True, force_insert=True)
        else:
            rows.update(**values)
    yield label, pk, after, before


def _columns(model: type[models.Model]) -> list[str]:
    fields = model._meta.concrete_fields
    return [field.attname for field in fields if not isinstance(field, models.BinaryField)]


def _as_json(value: Any) -> Any:
    return json.loads(json.dumps(value, default=str))


def _overtaken() -> Refused:
    message = _("This cannot be undone, because of what has happened since. Undo that first.")
    return Refused("changed_since", message)
