"""Rows to students. A row that is not one is named by its line, and never dropped in silence."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from .columns import HEADER_WITHIN, Columns, plain_id, recognize, repeats, spaced, tidy
from .tables import MAX_ROWS, Row, Table, too_large

_LONGEST = {"student_id": 64, "name": 150, "email": 254, "section": 200}
_HAN = r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
_CANVAS_FILLERS = ("points possible", "student, test", "test student", "")
_STAFF = re.compile(
    r"instructor|professor|lecturer|teacher|\bta\b|assistant|tutor|reader|grader|designer|observer"
    r"|manager|教師|老師|教授|講師|助教|管理員",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    header: Row | None
    columns: Columns
    otherwise: Collection[str] = ()  # Of `forms.OTHER_READINGS`.

    @property
    def is_complete(self) -> bool:
        has = self.columns.keys()
        is_named = "name" in has or {"first_name", "last_name"} <= has
        return is_named and bool({"student_id", "login", "email"} & has)


@dataclass(frozen=True)
class Student:
    line: int = field(compare=False)
    student_id: str
    name: str
    email: str
    section: str


@dataclass(frozen=True)
class Skipped:
    where: str
    reason: str
    is_bad: bool = True  # Else it is no student's row, and holds nothing up.


@dataclass(frozen=True)
class Notice:
    text: str
    otherwise: str = ""  # The other reading that is on offer.


@dataclass
class Roster:
    students: list[Student] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def reads_otherwise(self, name: str, layout: Layout, notice: str) -> bool:
        """For a file that has two readings. `notice` tells of the usual one."""
        if name not in layout.otherwise:
            self.notices.append(Notice(notice, name))
        return name in layout.otherwise

    def skip(self, line: int, reason: str, *, is_bad: bool = True) -> None:
        self.skipped.append(Skipped(_("line %(line)d") % {"line": line}, reason, is_bad))


def find_layout(table: Table) -> Layout:
    """The row that is most like a header, with what can be told from it. It may be incomplete."""
    top = table.rows[:HEADER_WITHIN]
    best = max((Layout(row, recognize(row.cells)) for row in top), key=_merit)
    if best.columns:
        return best
    [(width, _count)] = Counter(map(_width, top)).most_common(1)
    return Layout(next(row for row in top if _width(row) >= width), {})


def read_roster(table: Table, layout: Layout, sections: Iterable[str] = ()) -> Roster:
    """`sections` are those that the course has."""
    roster, header = Roster(), layout.header
    rows = [row for row in table.rows if not header or row.line > header.line]
    entries = _entries(rows, layout, roster)
    is_canvas = "login" in layout.columns or any(map(_gives_points, rows[:3]))
    students = [_student(row, columns) for row, columns in entries]
    if "fill-sections" in layout.otherwise:
        students = list(_with_sections_above(students, entries))
    staff = _staff(entries, layout, roster)
    # Moodle leaves the ID blank for anyone who has none. Elsewhere, a gap is a slip.
    needs_id = "last_name" not in layout.columns and any(s.student_id for s in students)
    seen: dict[str, Student] = {}
    for place, ((row, columns), student) in enumerate(zip(entries, students, strict=True)):
        keys = [key.casefold() for key in (student.student_id, student.email) if key]
        earlier = next((seen[key] for key in keys if key in seen), None)
        if (is_canvas and _is_filler(student)) or _repeats_header(row, columns, header):
            roster.skip(row.line, _("This row is not a student."), is_bad=False)
        elif place in staff:
            reason = _("The role of %(name)s is %(role)s.")
            details = {"name": student.name[:80], "role": staff[place]}
            roster.skip(row.line, reason % details, is_bad=False)
        elif fault := _fault(row, student, layout, needs_id=needs_id):
            roster.skip(row.line, fault)
        elif earlier:
            is_copy = earlier == student
            reason = _("It repeats line %(line)d.")
            if not is_copy:
                reason = _("Line %(line)d has the same ID or email, with other details.")
            roster.skip(row.line, reason % {"line": earlier.line}, is_bad=not is_copy)
        else:
            roster.students.append(student)
            seen |= dict.fromkeys(keys, student)
    for name in table.other_sheets:
        roster.skipped.append(Skipped(name, _("Only one sheet is read."), is_bad=False))
    _check_ids(roster, table, layout, is_canvas=is_canvas)
    _check_sections(roster, layout)
    _unite_sections(roster, layout, sections)
    return roster


def _entries(rows: list[Row], layout: Layout, roster: Roster) -> list[tuple[Row, Columns]]:
    """A row has one for each list that it goes through."""
    lists = [layout.columns]
    if others := repeats(layout.header.cells, layout.columns) if layout.header else []:
        notice = _("The file has %(count)d lists side by side, and all are read.")
        if not roster.reads_otherwise("first-list", layout, notice % {"count": len(others) + 1}):
            lists += others
    if len(rows) * len(lists) > MAX_ROWS:
        raise too_large()

    def filled(row: Row) -> list[Columns]:
        return [c for c in lists if any(_cell(row, c, name) for name in c.keys() - {"section"})]

    return [(row, columns) for row in rows for columns in filled(row) or lists[:1]]


def _staff(entries: list[tuple[Row, Columns]], layout: Layout, roster: Roster) -> dict[int, str]:
    """The roles of the entries to leave out, by their places."""
    roles = (_cell(row, columns, "role")[:80] for row, columns in entries)
    staff = {place: role for place, role in enumerate(roles) if _STAFF.search(role)}
    notice = _("Rows with a role on the staff are left out. Add staff under People.")
    return {} if staff and roster.reads_otherwise("with-staff", layout, notice) else staff


def _check_ids(roster: Roster, table: Table, layout: Layout, *, is_canvas: bool) -> None:
    heading = _cell(layout.header, layout.columns, "student_id") if layout.header else ""
    if is_canvas and heading.upper() == "ID":
        notice = _("The ID column holds Canvas's own numbers, which are not the school's IDs.")
        roster.notices.append(Notice(notice))
    if table.may_lack_zeros and any(
        re.fullmatch(r"[1-9]\d*", s.student_id) for s in roster.students
    ):
        notice = _("If IDs here lack their leading zeros, save the file as XLSX.")
        roster.notices.append(Notice(notice))


def _check_sections(roster: Roster, layout: Layout) -> None:
    """Merged cells look like gaps in CSV and ODS."""
    sections = [student.section for student in roster.students]
    if sections and sections[0] and not all(sections):
        notice = _("Some rows have no section, and are given none.")
        roster.reads_otherwise("fill-sections", layout, notice)


def _with_sections_above(
    students: list[Student], entries: list[tuple[Row, Columns]]
) -> Iterator[Student]:
    above: dict[int | None, str] = {}  # By column.
    for student, (_row, columns) in zip(students, entries, strict=True):
        place = columns.get("section")
        above[place] = student.section or above.get(place, "")
        yield replace(student, section=above[place])


def _unite_sections(roster: Roster, layout: Layout, existing: Iterable[str]) -> None:
    """Spellings that differ in case or width become the course's, or else the file's first."""
    known, given = sorted(set(existing)), [student.section for student in roster.students]
    first = {tidy(name).casefold(): name for name in reversed([*known, *given])}
    united = {name: first[tidy(name).casefold()] for name in given} | {name: name for name in known}
    if changes := [f"{old[:40]} → {new[:40]}" for old, new in united.items() if old != new]:
        notice = _("These spellings are taken for one section: %(names)s")
        if not roster.reads_otherwise(
            "exact-sections", layout, notice % {"names": ", ".join(changes[:10])}
        ):
            roster.students = [replace(s, section=united[s.section]) for s in roster.students]


def _merit(layout: Layout) -> tuple[bool, int]:
    return layout.is_complete, len(layout.columns)


def _width(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _cell(row: Row, columns: Columns, name: str) -> str:
    place = columns.get(name, len(row.cells))
    return spaced(row.cells[place]) if place < len(row.cells) else ""


def _student(row: Row, columns: Columns) -> Student:
    cell = partial(_cell, row, columns)
    first, last, login = cell("first_name"), cell("last_name"), tidy(cell("login"))
    both = last + first if re.fullmatch(f"{_HAN}+", last + first) else f"{first} {last}".strip()
    return Student(
        line=row.line,
        student_id=plain_id(cell("student_id")) or login,
        name=cell("name") or both,
        email=tidy(cell("email")) or (login if "@" in login else ""),
        section=cell("section"),
    )


def _gives_points(row: Row) -> bool:
    return any(spaced(cell).casefold() == "points possible" for cell in row.cells)


def _is_filler(student: Student) -> bool:
    is_named_so = student.name.casefold() in _CANVAS_FILLERS
    return is_named_so and (bool(student.name) or not student.student_id)


def _repeats_header(row: Row, columns: Columns, header: Row | None) -> bool:
    """As on each printed page, or under a heading that is two rows high."""
    return header is not None and all(
        _cell(row, columns, name) == _cell(header, columns, name) for name in columns
    )


def _fault(row: Row, student: Student, layout: Layout, *, needs_id: bool) -> str | None:
    values = [getattr(student, name) for name in _LONGEST]
    if layout.header and "".join(row.cells[len(layout.header.cells) :]).strip():
        return _("It has more cells than the header. Put quotes around a name with a comma.")
    if not student.name:
        return _("The name is missing.")
    if not (student.student_id or (student.email and not needs_id)):
        return _("The student ID is missing.")
    if any(len(value) > most for value, most in zip(values, _LONGEST.values(), strict=True)):
        return _("A cell is too long.")
    if any(unicodedata.category(c) in ("Cc", "Cs") or c == "\ufffd" for c in "".join(values)):
        return _("It has garbled characters. Check the encoding.")
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", student.student_id, re.IGNORECASE):
        message = _("A spreadsheet has rounded the ID to %(id)s. Format that column as text.")
        return message % {"id": student.student_id}
    try:
        if student.email:
            validate_email(student.email)
    except ValidationError:
        return _("%(email)s is not an email address.") % {"email": student.email}
    return None
