"""Bytes to numbered rows of text, from CSV, TSV or XLSX."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import openpyxl
from django.utils.translation import gettext as _

from .columns import HEADER_WITHIN, recognize

MAX_BYTES, MAX_ROWS, MAX_COLUMNS = 10 * 2**20, 20_000, 1000
_MAX_UNPACKED, _MAX_CELLS = 50 * 2**20, 2_000_000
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


def read_table(data: bytes, encoding: str) -> Table:
    if len(data) > MAX_BYTES:
        raise too_large()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable(_("This is an old or locked Excel file. Save it as plain XLSX or CSV."))
    table = _workbook(data) if data.startswith(b"PK\x03\x04") else _text(data, encoding)
    if not table.rows:
        raise Unreadable(_("The file is empty."))
    return table


def too_large() -> Unreadable:
    return Unreadable(_("A roster may have up to 20,000 rows, 1,000 columns and 10 MB."))


def _text(data: bytes, encoding: str) -> Table:
    try:
        text = data.decode(encoding)
    except LookupError:
        raise Unreadable(_("There is no encoding named %(name)s.") % {"name": encoding}) from None
    except UnicodeError:
        text = _END
    if _END in text:
        message = _(
            "The file's encoding is not %(name)s. Choose the one that it was saved in (Excel in "
            "Taiwan uses cp950, and its Unicode Text is utf-16), or save it as XLSX."
        )
        raise Unreadable(message % {"name": encoding.removesuffix("-sig")})
    delimiter = max(",\t;|", key=lambda candidate: _fit(text, candidate))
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


def _workbook(data: bytes) -> Table:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > _MAX_UNPACKED:
            raise too_large()
        with warnings.catch_warnings(action="ignore"):  # About styles, which do not matter here.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        filled = [(sheet.title, rows) for sheet in sheets[:20] if (rows := _kept(_cells(sheet)))]
    except Unreadable:
        raise
    except Exception:  # openpyxl has no one kind of error for a broken file.
        raise Unreadable(_("This is not an XLSX file, or it is damaged.")) from None
    if not filled:
        return Table([])
    name, rows = max(filled, key=lambda sheet: _has_header(sheet[1]))
    return Table(rows, [other for other, _rows in filled if other != name])


def _has_header(rows: list[Row]) -> bool:
    return any(len(recognize(row.cells)) > 1 for row in rows[:HEADER_WITHIN])


def _cells(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs write the wrong ones.
    for line, cells in enumerate(sheet.iter_rows(), 1):
        yield Row(line, [_as_shown(cell) for cell in cells])


def _as_shown(cell: Any) -> str:
    """A number keeps the leading zeros that its format shows."""
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        zeros = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(zeros[0]) if zeros else 0)
    return "" if value is None else str(value)


def _kept(rows: Iterable[Row]) -> list[Row]:
    kept, cells = [], 0
    for row in rows:
        cells += len(row.cells) + 1
        if "".join(row.cells).strip():
            kept.append(row)
            if len(kept) > MAX_ROWS + HEADER_WITHIN or "".join(row.cells[MAX_COLUMNS:]):
                raise too_large()
        if cells > _MAX_CELLS:
            raise Unreadable(_("The file has too many cells. Delete the columns of grades."))
    return kept
