"""The text of the cells of an XLSX, XLS or ODS file. Call it through `isolated`."""

import io
import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import openpyxl
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from .containers import Archive, is_archive
from .records import Broken

MOST_CELLS = 500_000
_IMAGES = "/media/|^Pictures/|^Thumbnails/"
_MOST_UNPACKED, _MOST_TAGS, _MOST_CHARACTERS, _MOST_SHEETS = 50 * 2**20, 400_000, 10_000_000, 20

Rows = list[tuple[int, list[str]]]  # Numbered, and none that is empty.
Sheets = dict[str, Rows]  # By title.


def kind_of(data: bytes) -> str:
    """One of xlsx, xls and ods, or blank."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return "xls"
    with suppress(Broken):
        names = Archive(data).names if is_archive(data) else {}
        return "xlsx" if "[Content_Types].xml" in names else "ods" * ("content.xml" in names)
    return ""


def read_sheets(data: bytes) -> Sheets:
    """Those that are visible and not empty. A cell merged downwards is in each of its rows."""
    if (kind := kind_of(data)) != "xls":
        _check(Archive(data))
    try:
        # Only openpyxl knows a number's format, and only calamine reads the other kinds.
        sheets = _filled(_xlsx_rows(data) if kind == "xlsx" else _other_rows(data))
        if kind != "ods":  # calamine does not tell of its merged cells.
            _fill_merged(sheets, CalamineWorkbook.from_filelike(io.BytesIO(data)))
        return _filled((title, *row) for title, rows in sheets.items() for row in rows)
    except (Broken, MemoryError, KeyboardInterrupt):
        raise
    except BaseException:  # Neither has one kind of error, and a panic in Rust is no Exception.
        raise Broken("damaged") from None


def _check(archive: Archive) -> None:
    if sum(member.file_size for member in archive.names.values()) > _MOST_UNPACKED:
        raise Broken("unpacks-too-large")
    # An image may hold any bytes, and is never parsed.
    parts = (archive.read(name) for name in archive.names if not re.search(_IMAGES, name))
    if sum(part.count(b"<") - part.count(b"</") for part in parts) > _MOST_TAGS:
        raise Broken("too-many-cells")


def _xlsx_rows(data: bytes) -> Iterator[tuple[str, int, list[str]]]:
    with warnings.catch_warnings(action="ignore"):  # About styles, which do not matter here.
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        visible: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in visible[:_MOST_SHEETS]:
            sheet.reset_dimensions()  # Some programs write the wrong ones.
            for line, cells in enumerate(sheet.iter_rows(), 1):
                yield sheet.title, line, [_as_shown(c.value, c.number_format) for c in cells]


def _other_rows(data: bytes) -> Iterator[tuple[str, int, list[str]]]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    wanted = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
    titles = [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == wanted]
    for title in titles[:_MOST_SHEETS]:
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MOST_CELLS:
            raise Broken("too-many-cells")
        for line, values in enumerate(sheet.to_python(skip_empty_area=False), 1):
            yield title, line, [_as_shown(value, "") for value in values]


def _fill_merged(sheets: Sheets, book: CalamineWorkbook) -> None:
    for title, rows in sheets.items():
        ranges = book.get_sheet_by_name(title, load_merged_cells=True).merged_cell_ranges
        for (top, column), (bottom, _right) in ranges or ():
            _fill_down(rows, column, top + 1, bottom + 1)


def _fill_down(rows: Rows, column: int, first: int, last: int) -> None:
    start = bisect_left(rows, first, key=lambda row: row[0])
    merged = rows[start : bisect_right(rows, last, key=lambda row: row[0])]
    if merged and merged[0][0] == first and column < len(merged[0][1]):
        for _line, cells in merged[1:]:
            cells += [""] * (column + 1 - len(cells))
            cells[column] = merged[0][1][column]


def _filled(rows: Iterator[tuple[str, int, list[str]]]) -> Sheets:
    """A cell's address makes all those before it, and one string can fill any number of cells."""
    sheets: Sheets = {}
    count = characters = 0
    for title, line, cells in rows:
        count, characters = count + len(cells) + 1, characters + sum(map(len, cells))
        if count > MOST_CELLS or characters > _MOST_CHARACTERS:
            raise Broken("too-many-cells")
        if "".join(cells).strip():
            sheets.setdefault(title, []).append((line, cells))
    return sheets


def _as_shown(value: Any, number_format: str | None) -> str:
    """A number keeps the leading zeros that its format shows."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and value == int(value):
        zeros = re.fullmatch("0+", number_format or "")
        return str(int(value)).zfill(len(zeros[0]) if zeros else 0)
    return "" if value is None else str(value)
