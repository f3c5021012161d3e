"""Bytes to numbered rows of text, from CSV, TSV or a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from django.utils.translation import gettext as _

from eigengrade.formats.containers import decoded, is_archive, is_web_page
from eigengrade.formats.isolation import isolated
from eigengrade.formats.records import Broken
from eigengrade.formats.workbooks import MOST_CELLS, kind_of, read_sheets

from .columns import HEADER_WITHIN, recognize

MAX_BYTES, MAX_ROWS, MAX_COLUMNS = 10 * 2**20, 20_000, 1000
_WORKBOOK_SECONDS = 10
_END = "\0"  # A line that no text has. If it is not read as a row, a quote has swallowed it.


class Unreadable(Exception):
    """The whole file is refused. The message names the cause and the way out."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    rows: list[Row]  # None that is empty.
    other_sheets: list[str] = field(default_factory=list)
    may_lack_zeros: bool = False  # Those that a number's format puts before it.


def read_table(data: bytes, encoding: str) -> Table:
    if len(data) > MAX_BYTES:
        raise too_large()
    if is_web_page(data) or data.lstrip()[:6].lower() == b"<table":
        raise Unreadable(_("This is a web page. Open it in a spreadsheet, and save it as XLSX."))
    table = _workbook(data) if is_archive(data) or kind_of(data) else _text(data, encoding)
    if not table.rows:
        raise Unreadable(_("The file is empty."))
    return table


def too_large() -> Unreadable:
    return Unreadable(_("A roster may have up to 20,000 rows, 1,000 columns and 10 MB."))


def _text(data: bytes, encoding: str) -> Table:
    try:
        text = decoded(data, encoding)
    except Broken as broken:
        details = {"name": broken.remark.detail, "line": broken.remark.place.number}
        messages = {
            "no-such-encoding": _("There is no encoding named %(name)s."),
            "nul": _("Line %(line)d has a NUL character. Delete it, or save the file again."),
            "encoding": _(
                "The file's encoding is not %(name)s. Choose the one that it was saved in (Excel "
                "in Taiwan uses cp950, and its Unicode Text is utf-16), or save it as XLSX."
            ),
        }
        raise Unreadable(messages[broken.remark.key] % details) from None
    delimiter = max(",\t;|", key=lambda candidate: _fit(text, candidate))
    if text.count(delimiter) + max(text.count("\n"), text.count("\r")) > MOST_CELLS:
        raise _unreadable("too-many-cells")
    return Table(_kept(_split(text, delimiter)))


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How many headers this delimiter brings out, and then how many of the first rows it splits."""
    lines = filter(str.strip, io.StringIO(text[:100_000], newline=None))
    rows = [next(csv.reader([line], delimiter=delimiter)) for line in islice(lines, HEADER_WITHIN)]
    headers = max((len(recognize(cells)) for cells in rows), default=0)
    return headers, sum(len(cells) > 1 for cells in rows)


def _split(text: str, delimiter: str) -> Iterator[Row]:
    stream = io.StringIO(f"{text}\n{_END}", newline=None)
    reader, line = csv.reader(stream, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and _END in cells[-1]:
                break
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        pass
    message = _("Line %(line)d has a quote that is never closed, or a cell that is far too long.")
    raise Unreadable(message % {"line": line})


def _unreadable(cause: str) -> Unreadable:
    messages = {
        "unpacks-too-large": _("An XLSX file may unpack to 50 MB. Save the roster's sheet as CSV."),
        "too-many-cells": _(
            "The file has too many cells: CSV may have 500,000, and XLSX about 100,000, empty ones "
            "included. Delete the columns of grades."
        ),
        "too-costly": _(
            "Reading this file takes over 10 seconds or 500 MB. Save the roster's sheet as CSV."
        ),
    }
    other = _("This is not an XLSX, XLS or ODS file, or it is damaged or locked.")
    return Unreadable(messages.get(cause, other))


def _workbook(data: bytes) -> Table:
    try:
        sheets = isolated(read_sheets, data, seconds=_WORKBOOK_SECONDS)
    except Broken as broken:
        raise _unreadable(broken.remark.key) from None
    filled = [(title, _kept(Row(*row) for row in rows)) for title, rows in sheets.items()]
    if not filled:
        return Table([])
    name, rows = max(filled, key=lambda sheet: _has_header(sheet[1]))
    return Table(rows, [other for other, _rows in filled if other != name], kind_of(data) != "xlsx")


def _has_header(rows: list[Row]) -> bool:
    return any(len(recognize(row.cells)) > 1 for row in rows[:HEADER_WITHIN])


def _kept(rows: Iterable[Row]) -> list[Row]:
    kept = []
    for row in rows:
        if "".join(row.cells).strip():
            kept.append(row)
            if len(kept) > MAX_ROWS + HEADER_WITHIN or "".join(row.cells[MAX_COLUMNS:]):
                raise too_large()
    return kept
