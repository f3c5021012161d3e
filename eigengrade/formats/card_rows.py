"""Cuts a text of cards into rows, and says which way it took where there was another."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from .containers import check_count
from .records import Broken, Place, Remark

WAYS = {
    "separator": ("tab", "comma", "semicolon", "pipe"),
    "quotes": ("csv", "text"),
    "extra": ("back", "columns"),
    "hash": ("card", "comment"),
}
_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " ", "colon": ":"}
_SETTING = re.compile(r'"?#(separator|html|tags|columns|notetype|deck|\w+ column):(.*)', re.I)
_MOST_SEPARATORS, _LONGEST_CELL = 2_000_000, 2**17


class Row(NamedTuple):
    line: int
    cells: list[str]
    has_stray_quote: bool = False


@dataclass
class Doubts:
    """Each is one of `WAYS`, and its remark has a key such as `quotes=text`."""

    chosen: Mapping[str, str]
    remarks: list[Remark] = field(default_factory=list)

    def settle(self, name: str, likely: str, line: int | None) -> str:
        """`line` is the first that could be read in another way."""
        way = self.chosen.get(name, likely)
        if line is not None or name in self.chosen:
            self.remarks.append(Remark(Place(line or 0), f"{name}={way}"))
        return way


def settings_and_body(text: str) -> tuple[dict[str, str], str]:
    """Anki's header lines, also as a spreadsheet saves them. They are left blank in the body."""
    lines, settings = text.split("\n"), {}
    for number, line in enumerate(lines):
        if found := _SETTING.match(line):
            value = found[2].partition('"')[0] if line[0] == '"' else found[2]
            settings[found[1].lower()] = value.strip(",;\t") or value[:1]
        if found or re.fullmatch(r'"?sep=.[",;\t]*', line):
            lines[number] = ""
        elif line.strip(' \t,;"') and not line.startswith(("#", '"#')):
            break
    return settings, "\n".join(lines)


def separator_of(body: str, stated: str, doubts: Doubts) -> str:
    """A tab if most rows have one. Otherwise the one that cuts the most rows."""
    if stated := _SEPARATORS.get(stated.strip().lower(), stated[:1]):
        return _SEPARATORS.get(doubts.chosen.get("separator", ""), stated)
    sample = [line[:10_000] for line in islice(filter(str.strip, io.StringIO(body)), 50)]
    if 2 * sum("\t" in line for line in sample) > len(sample):
        return _SEPARATORS[doubts.settle("separator", "tab", None)]
    fits = {name: _fit(sample, _SEPARATORS[name]) for name in WAYS["separator"]}
    best, second, *_ = sorted(fits, key=fits.__getitem__, reverse=True)
    is_close = 0 < fits[best][0] <= fits[second][0]
    return _SEPARATORS[doubts.settle("separator", best, 0 if is_close else None)]


def rows_of(body: str, separator: str, doubts: Doubts, *, is_ankis: bool) -> list[Row]:
    """Those that are not empty. Anki and spreadsheets put quotes around cells. Quizlet does not."""
    if separator in '"\n\0':
        raise Broken("no-cards")
    if body.count(separator) > _MOST_SEPARATORS:
        raise Broken("too-many-separators")
    lines = [line for line in body.split("\n") if line.strip()]
    is_even = len({line.count(separator) for line in lines}) == 1 and separator in lines[0]
    rows = list(_rows(body, separator, has_quotes=doubts.chosen.get("quotes") != "text"))
    opening = re.search(rf'(?:^|{re.escape(separator)}) *+"', body, re.M)
    is_stray = any(row.has_stray_quote for row in rows)
    is_fused = is_even and len(rows) < sum(bool(line.strip(f'{separator}" ')) for line in lines)
    is_doubtful = not is_ankis and (is_stray or is_fused or (is_even and separator == "\t"))
    line = body.count("\n", 0, opening.start()) + 1 if opening and is_doubtful else None
    likely = "text" if line and is_even and separator == "\t" and (is_stray or is_fused) else "csv"
    if doubts.settle("quotes", likely, line) == "text":
        return list(_rows(body, separator, has_quotes=False))
    return rows


def _fit(sample: list[str], separator: str) -> tuple[int, int]:
    """How many rows it cuts, and how many of those into as many cells."""
    try:
        widths = [len(row) for row in csv.reader(sample, delimiter=separator) if len(row) > 1]
    except csv.Error:
        return 0, 0
    return len(widths), max(map(widths.count, widths), default=0)


def _rows(body: str, separator: str, *, has_quotes: bool) -> Iterator[Row]:
    """Unlike in `csv`, a quote is text unless its partner ends a cell."""
    mark = re.escape(separator)
    quoted = r' *+"((?:[^"]++|"")*+)" *?' if has_quotes else "(?!)()"
    cell = re.compile(rf"(?:{quoted}|([^{mark}\n]*+))({mark}|\n|\Z)")
    line, count, cells, is_stray, breaks = 1, 0, [], False, 0
    for found in cell.finditer(body):
        cells.append(found[2] if found[1] is None else found[1].replace('""', '"'))
        breaks += found[0].count("\n")
        is_open = has_quotes and found[1] is None and found[2].lstrip().startswith('"')
        is_last = is_open and body.find('"', body.index('"', found.start()) + 1) < 0
        if (is_last and separator != "\t") or len(found[1] or "") > _LONGEST_CELL:
            raise Broken("unclosed-quote", place=Place(line))
        is_stray |= is_open
        if found[3] != separator:
            if "".join(cells).strip():
                check_count((count := count + 1) - 1)  # One may be a header.
                yield Row(line, cells, is_stray)
            line, cells, is_stray, breaks = line + breaks, [], False, 0
