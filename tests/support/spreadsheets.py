"""Small spreadsheets. `merged.xls` holds `MERGED`, with its title and its sections merged."""

import io
from pathlib import Path

import openpyxl

from .material import zipped

MERGED = [
    ["Sample roster"],
    ["班級", "學號", "姓名"],
    ["甲", 101, "A"],
    [None, 102, "B"],
    ["乙", 103, "C"],
    [None, 104, "D"],
]
MERGED_XLS = Path(__file__).with_name("merged.xls").read_bytes()
_ODF = "urn:oasis:names:tc:opendocument:xmlns"


def xlsx(rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(data := io.BytesIO())
    return data.getvalue()


def ods(rows, repeated=1):
    def cell(value):
        if value is None:
            return "<table:table-cell/>"
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        return (
            f'<table:table-cell table:number-columns-repeated="{repeated}" '
            f"office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"
        )

    opening = f'<table:table-row table:number-rows-repeated="{repeated}">'
    body = "".join(f"{opening}{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(f'xmlns:{name}="{_ODF}:{name}:1.0"' for name in ("office", "table", "text"))
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="One">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": content,
        }
    )
