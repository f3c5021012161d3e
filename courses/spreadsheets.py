"""Writes rows for a spreadsheet, such that no text can become a formula."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

Value = str | Decimal | None
Rows = Iterable[Sequence[Value]]

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(rows: Rows, name: str, suffix: str) -> HttpResponse:
    body = _as_csv(rows) if suffix == "csv" else _as_xlsx(rows)
    disposition = content_disposition_header(True, f"{name}.{suffix}")
    return HttpResponse(body, MEDIA_TYPES[suffix], headers={"Content-Disposition": disposition})


def _as_csv(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_defused, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles Chinese.


def _defused(value: Value) -> Value:
    if not isinstance(value, str):
        return value
    start = unicodedata.normalize("NFKC", value).lstrip()[:1]  # Excel takes ＝ for = too.
    return f"'{value}" if start and start in "=+-@" else value


def _as_xlsx(rows: Rows) -> bytes:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Eigengrade")
    sheet.freeze_panes = "C2"

    def cell(value: Value) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value).translate(_NOT_XML))
        text.data_type = "s"  # Or openpyxl would take a leading = for a formula.
        return text

    for row in rows:
        sheet.append([cell(value) for value in row])
    book.save(data := io.BytesIO())
    return data.getvalue()


_NOT_XML = dict.fromkeys([0xFFFE, 0xFFFF])
