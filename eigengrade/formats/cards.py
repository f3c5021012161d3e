"""Cards from text and spreadsheets, and what a note's fields mean in any format."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from eigengrade.chapters import cloze

from .card_rows import Doubts, Row, rows_of, separator_of, settings_and_body
from .entries import Entry, Fetch, entry_in
from .records import Card, Place, Reading, Remark, Skip
from .workbooks import Sheets

_HEADERS = {
    "front": ("front", "question", "term", "text", "正面", "問題", "題目", "詞彙"),
    "back": ("back", "answer", "definition", "back extra", "背面", "答案", "定義"),
    "tags": ("tags", "tag", "標籤"),
}
_ROLES = {name: role for role, names in _HEADERS.items() for name in names}
_HEADER_WITHIN, _MOST_DELETIONS = 10, 20
_LATEX = re.compile(r"\[latex\]((?:(?!\[latex\]).)*?)\[/latex\]", re.I | re.S)
_MATH_IN_LATEX = re.compile(
    r"\\begin\{(?:displaymath|equation\*?|math)\}(.+?)\\end\{(?:displaymath|equation\*?|math)\}"
    r"|\$\$([^$]+)\$\$|\\\[(.+?)\\\]|\\\((.+?)\\\)|(?<!\\)\$([^$]+)\$",
    re.S,
)
_LONGEST_LATEX = 4000


def card_of(entry: Entry, fields: Sequence[str], syntax: str, fetch: Fetch) -> tuple[str, str]:
    """The first field is the front, and all the others are the back."""
    if "image-occlusion:" in fields[0]:
        raise Skip("kind", "image occlusion")
    if len(fields) > 100:
        raise Skip("too-long")
    if syntax != "plain":
        fields = [re.sub(r'\[sound:([^\[\]"]+)\]', r'<a href="\1">\1</a>', f) for f in fields]
    fields = [_LATEX.sub(lambda found: _as_mathjax(found[1], entry), f) for f in fields]
    front, *others = (entry.prose(field, syntax, fetch) for field in fields)
    back = "\n\n".join(filter(None, others))
    if not front:
        raise Skip("no-front")
    try:
        numbers = cloze.numbers(front)
    except cloze.BadCloze:
        raise Skip("cloze") from None
    if len(numbers) > _MOST_DELETIONS:
        raise Skip("too-long")
    if not (numbers or back):
        entry.warn("no-back")
    return front, back


def read_text(text: str, ways: Mapping[str, str]) -> Reading[Card]:
    (settings, body), doubts = settings_and_body(text), Doubts(ways)
    separator = separator_of(body, settings.get("separator", ""), doubts)
    rows = rows_of(body, separator, doubts, is_ankis=bool(settings))
    comments = _comments(rows, doubts)
    rows = [row for row in rows if row.line not in comments]
    if separator != "\t" and not settings:
        rows = _with_whole_backs(rows, separator, doubts)
    reading = _read(rows, settings)
    reading.skipped[:0] = [Remark(Place(line), "comment") for line in sorted(comments)]
    reading.warnings[:0] = doubts.remarks
    return reading


def read_sheets(sheets: Sheets) -> Reading[Card]:
    """The first that has a header, or else the first."""
    tables = {title: [Row(*row) for row in rows] for title, rows in sheets.items()}
    read = max(tables, key=lambda title: _header(tables[title]) >= 0, default="")
    reading = _read(tables.pop(read, []), {})
    reading.skipped += [Remark(Place(member=title), "other-sheet") for title in tables]
    return reading


def _read(rows: list[Row], settings: Mapping[str, str]) -> Reading[Card]:
    reading, header = Reading[Card](), _header(rows)
    roles = {
        int(place) - 1: name.removesuffix(" column")
        for name, place in settings.items()
        if name.endswith(" column") and re.fullmatch(r"\s*[0-9]{1,3}\s*", place)
    }
    if header >= 0:
        line, names, _ = rows[header]
        roles |= _roles(names)
        others = (name.strip() for n, name in enumerate(names) if n not in roles)
        reading.warnings += [Remark(Place(line), "not-kept", name[:120]) for name in others if name]
    syntax = {"true": "html", "false": "plain"}.get(settings.get("html", "").strip().lower(), "any")
    for number, (line, cells, has_stray_quote) in enumerate(rows):
        if number == header:
            continue
        with entry_in(reading, Place(line)) as entry:
            if number < header:
                raise Skip("above-header")
            if has_stray_quote:
                entry.warn("stray-quote")
            named = {roles[n]: cell for n, cell in enumerate(cells) if n in roles}
            fields = [cell for n, cell in enumerate(cells) if n not in roles]
            if header >= 0:
                fields = [named.get("front", ""), named.get("back", ""), *cells[len(names) :]]
            front, back = card_of(entry, fields or [""], syntax, lambda name: None)
            tags = f"{settings.get('tags', '')} {named.get('tags', '')}".split()
            reading.items.append(Card(front, back, named.get("guid", "").strip(), tuple(tags)))
    return reading


def _comments(rows: list[Row], doubts: Doubts) -> set[int]:
    """The lines of those at the top. One that has a back is more likely a card."""
    marked = list(takewhile(lambda row: row.cells[0].startswith("#"), rows))
    headers = {row.line for row in marked if _roles(row.cells)}
    cards = {row.line for row in marked if _filled(row.cells[1:]) or "{{" in row.cells[0]} - headers
    kept = cards if doubts.settle("hash", "card", min(cards, default=None)) == "card" else set()
    return {row.line for row in marked} - kept - headers


def _with_whole_backs(rows: list[Row], separator: str, doubts: Doubts) -> list[Row]:
    """A spreadsheet gives each row as many cells. If they differ, the back has separators in it."""
    header = _header(rows)
    width = len(rows[header].cells) if header >= 0 else 2
    if header >= 0 and _roles(rows[header].cells).get(width - 1) != "back":
        return rows
    line = next((row.line for row in rows[header + 1 :] if _filled(row.cells[width:])), None)
    is_ragged = header >= 0 or len({len(row.cells) for row in rows}) > 1
    if doubts.settle("extra", "back" if is_ragged else "columns", line) == "columns":
        return rows

    def joined(cells: list[str]) -> list[str]:
        last = max((n for n, cell in enumerate(cells) if cell.strip()), default=0)
        return [*cells[: width - 1], separator.join(cells[width - 1 : last + 1])]

    return [row._replace(cells=joined(row.cells)) for row in rows]


def _as_mathjax(latex: str, entry: Entry) -> str:
    """Anki's `[latex]` holds a piece of a document, of which only the formulas can be shown."""

    def marked(found: re.Match[str]) -> str:
        group = found.lastindex or 0
        return rf"\[{found[group]}\]" if group <= 3 else rf"\({found[group]}\)"

    if len(latex) > _LONGEST_LATEX:
        raise Skip("too-long")
    if not _MATH_IN_LATEX.search(latex):
        return rf"\({latex}\)" if re.search(r"[\\^_]", latex) else latex
    if command := re.search(r"\\[a-zA-Z]+", _MATH_IN_LATEX.sub("", latex)):
        entry.warn("latex-command", command[0])
    return _MATH_IN_LATEX.sub(marked, latex)


def _filled(cells: list[str]) -> bool:
    return bool("".join(cells).strip())


def _header(rows: list[Row]) -> int:
    return next((n for n, row in enumerate(rows[:_HEADER_WITHIN]) if _roles(row.cells)), -1)


def _roles(cells: list[str]) -> dict[int, str]:
    """Empty unless this is a header."""
    roles = {
        n: _ROLES[name] for n, cell in enumerate(cells) if (name := cell.strip().lower()) in _ROLES
    }
    return roles if {"front", "back"} <= set(roles.values()) else {}
