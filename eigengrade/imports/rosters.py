"""A roster file, read with the encoding and the columns that its preview's address names."""

from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from eigengrade.courses.models import Course, Enrollment
from eigengrade.courses.roster.forms import ColumnsForm, EncodingForm
from eigengrade.courses.roster.importing import apply_import, plan_import, sections_of
from eigengrade.courses.roster.reading import Layout, Roster, find_layout, read_roster
from eigengrade.courses.roster.tables import MAX_COLUMNS, Row, Unreadable, read_table
from eigengrade.web.refusals import Invalid

_SHOWN = 200


def encoding_form(query: str) -> EncodingForm:
    return EncodingForm({"encoding": QueryDict(query).get("encoding", "utf-8-sig")})


def columns_form(query: str, found: Layout, offered: Collection[str] = ()) -> ColumnsForm:
    chosen = QueryDict(query)
    return ColumnsForm(chosen if "name" in chosen else None, found, offered)


def layout_in(summary: dict[str, Any]) -> Layout | None:
    found = summary.get("layout")
    return Layout(Row(found["line"], found["cells"]), found["columns"]) if found else None


def summary_of(course: Course, data: bytes, query: str) -> dict[str, Any]:
    """As far as the file can be read."""
    try:
        found, roster = _read(course, data, query)
    except Unreadable as error:
        return {"problem": str(error)}
    if not (found and found.header):
        return {}
    cells = [cell[:_SHOWN].replace("\0", "") for cell in found.header.cells[:MAX_COLUMNS]]
    summary = {"layout": {"line": found.header.line, "cells": cells, "columns": found.columns}}
    return summary | {"plan": _plan_of(course, roster)} if roster else summary


def import_roster(me: Enrollment, data: bytes, query: str, *, skip_bad: bool) -> int:
    """Says how many students were new or changed."""
    _found, roster = _read(me.course, data, query)
    if not roster:
        raise Invalid(
            "no_columns", _("Say which columns hold the name, and the student ID or the email.")
        )
    plan = apply_import(me.user, me.course, roster, skip_bad=skip_bad)
    return len(plan.new) + len(plan.changed)


def _read(course: Course, data: bytes, query: str) -> tuple[Layout | None, Roster | None]:
    if not (encoding := encoding_form(query)).is_valid():
        return None, None
    found = find_layout(table := read_table(data, encoding.cleaned_data["encoding"]))
    layout = columns_form(query, found).layout()
    return found, read_roster(table, layout, sections_of(course)) if layout.is_complete else None


def _plan_of(course: Course, roster: Roster) -> dict[str, Any]:
    plan = plan_import(course, roster)
    skipped = sorted(plan.skipped, key=lambda row: not row.is_bad)
    return {
        "new": len(plan.new),
        "changed": len(plan.changed),
        "unchanged": plan.unchanged,
        "students": len(plan.students),
        "left_out": len(skipped),
        "is_blocked": plan.is_blocked,
        "notices": [asdict(notice) for notice in plan.notices],
        "rows": list(zip(map(asdict, plan.students[:_SHOWN]), plan.outcomes, strict=False)),
        "skipped": [asdict(row) for row in skipped[:_SHOWN]],
    }
