"""A gradebook that Canvas or Moodle exported: its columns, and who each row is."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from eigengrade.courses.models import Enrollment
from eigengrade.courses.roster.columns import HEADER_WITHIN, Columns, plain_id, recognize, spaced
from eigengrade.formats import sheets
from eigengrade.formats.containers import check_size, decoded, is_archive, is_web_page
from eigengrade.formats.records import Broken
from eigengrade.formats.sheets import Row

_KEYS = ("student_id", "login", "email")
_NAMES = ("name", "first_name", "last_name")
_NOT_MARKS = re.compile(
    r"(?:id|sis .* id|integration id|root account|institution|department|username|groups?|"
    r"suspended|last downloaded.*|feedback:.*|.*\(feedback\)|機構|科系|部門|.*最[後近].*下載.*)",
    re.I,
)
_TEST_STUDENTS = ("student, test", "test student")
_MOST_COLUMNS = 400
_LONGEST = 300  # Of a heading, a name or a key. No ID or email is so long.


@dataclass(frozen=True)
class Column:
    place: int
    heading: str
    possible: Decimal | None  # Only Canvas says.


class Person(NamedTuple):
    line: int
    start: int  # Of the row, in the text.
    name: str
    keys: list[str]


class Match(NamedTuple):
    row: Person
    student: Enrollment | None
    reason: str = ""


def outline_of(data: bytes, encoding: str) -> dict[str, Any]:
    """All that takes a reading of the whole file, in a form that JSON can hold."""
    check_size(data)
    if is_archive(data) or data.startswith(b"\xd0\xcf\x11\xe0") or is_web_page(data):
        raise Broken("not-csv")
    text = decoded(data, _exactly(encoding))
    separator = max(",\t;", key=lambda candidate: _fit(text, candidate))
    rows = list(sheets.rows_of(text, separator))
    header = max(rows[:HEADER_WITHIN], key=lambda row: len(recognize(row.cells)), default=None)
    fields = recognize(header.cells) if header else {}
    if not (header and fields.keys() & set(_KEYS)):
        raise Broken("no-students")
    rows = rows[rows.index(header) + 1 :]
    points = next(filter(_gives_points, rows[:3]), None)
    columns = _columns(header, points, fields)
    has_commas = _has_decimal_commas(rows, [place for place, *_rest in columns], separator)
    if points:
        rows = rows[rows.index(points) + 1 :]
    is_canvas = "login" in fields or bool(points)
    if is_canvas and cell_of(header, fields.get("student_id")).upper() == "ID":
        del fields["student_id"]  # Canvas's own number, and never the school's.
    people = (_person(row, fields) for row in rows)
    return {
        "separator": separator,
        "is_canvas": is_canvas,
        "has_decimal_commas": has_commas,
        "columns": columns,
        "people": [p for p in people if not (is_canvas and p.name.casefold() in _TEST_STUDENTS)],
    }


def cell_of(row: Row, place: int | None) -> str:
    return spaced(row.cells[place]) if place is not None and place < len(row.cells) else ""


class TheirGradebook:
    """Parses only the rows that it is asked for."""

    def __init__(self, data: bytes, encoding: str, outline: dict[str, Any]) -> None:
        self._data, self._encoding, self._outline = data, _exactly(encoding), outline
        self.is_canvas: bool = outline["is_canvas"]
        self.decimal_mark = "," if outline["has_decimal_commas"] else "."
        self.columns = [
            Column(place, heading, Decimal(most) if most else None)
            for place, heading, most in outline["columns"]
        ]

    @cached_property
    def _text(self) -> str:
        return decoded(self._data, self._encoding)

    def row(self, person: Person) -> Row:
        return next(sheets.rows_of(self._text, self._outline["separator"], person.start))

    def matches(self, students: Iterable[Enrollment]) -> list[Match]:
        """By ID, login or email. Never by name, and never by a guess."""
        known: dict[str, set[Enrollment]] = {}
        for student in students:
            for key in filter(None, (student.student_id, student.email)):
                known.setdefault(plain_id(key).casefold(), set()).add(student)
        found = [
            (person, {student for key in person.keys for student in known.get(key, ())})
            for person in map(Person._make, self._outline["people"])
        ]
        times = Counter(student for _person, students in found for student in students)
        return [_match(person, students, times) for person, students in found]

    def filled(self, changes: list[tuple[Row, dict[int, str]]]) -> bytes:
        text = sheets.filled(self._text, self._outline["separator"], list(changes))
        return text.encode(self._encoding)


def _exactly(encoding: str) -> str:
    """So that a byte order mark stays as it is."""
    return encoding.removesuffix("-sig")


def _fit(text: str, separator: str) -> int:
    best = 0
    with suppress(Broken):
        for row in islice(sheets.rows_of(text[:100_000], separator), HEADER_WITHIN):
            best = max(best, len(recognize(row.cells)))
    return best


def _gives_points(row: Row) -> bool:
    return any(spaced(cell).lower() == "points possible" for cell in row.cells)


def _has_decimal_commas(rows: list[Row], places: list[int], separator: str) -> bool:
    """By most of its marks. Both systems write two decimals, and a spreadsheet may drop one."""
    decimals = "{2}" if separator == "," else "{1,2}"
    mark = re.compile(rf"-?\d+(?:(,)\d{decimals}|\.\d+) ?%?")
    cells = (row.cells[n].strip() for row in rows for n in places if n < len(row.cells))
    counts = Counter(found[1] for found in map(mark.fullmatch, cells) if found)
    return counts[","] > counts[None]


def _columns(header: Row, points: Row | None, fields: Columns) -> list[tuple[int, str, str]]:
    """Those that can take marks."""
    found = []
    for place, heading in enumerate(map(spaced, header.cells)):
        most = cell_of(points, place).replace(",", ".") if points else ""
        is_theirs = place in fields.values() or _NOT_MARKS.fullmatch(heading)
        if heading and not is_theirs and re.fullmatch(r"([0-9]{1,6}(\.[0-9]{1,6})?)?", most):
            found.append((place, heading[:_LONGEST], most))
    return found[:_MOST_COLUMNS]


def _person(row: Row, fields: Columns) -> Person:
    name = spaced(" ".join(cell_of(row, fields.get(field)) for field in _NAMES))
    keys = (plain_id(cell_of(row, fields.get(field))).casefold()[:_LONGEST] for field in _KEYS)
    return Person(row.line, row.starts[0], name[:_LONGEST], list(filter(None, keys)))


def _match(row: Person, students: set[Enrollment], times: Counter[Enrollment]) -> Match:
    if not students:
        reason = _("Nobody here has this ID or email: %(keys)s")
        return Match(row, None, reason % {"keys": ", ".join(row.keys) or "—"})
    if len(students) > 1:
        return Match(row, None, _("Its ID and email belong to different students here."))
    if times[student := next(iter(students))] > 1:
        return Match(row, None, _("Another row is the same student."))
    return Match(row, student)
