"""The gradebook as rows of a spreadsheet. Its words are fixed, so that a program can read them."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from django.http import HttpResponse
from django.utils import timezone, translation

from eigengrade.courses import spreadsheets
from eigengrade.courses.models import FILE, QUIZ, Course, Enrollment, Item
from eigengrade.courses.naming import told_apart
from eigengrade.courses.selectors import students_of
from eigengrade.courses.spreadsheets import Value

from .activities import titles
from .book import Book, Row
from .policy import Mark, State, rounded


def download(course: Course, suffix: str) -> HttpResponse:
    now = timezone.now()
    name = f"gradebook-{now.astimezone(course.zone):%Y-%m-%d}"
    rows = rows_of(Book(course, now), list(students_of(course)))
    return spreadsheets.download(rows, name, suffix)


def rows_of(book: Book, students: list[Enrollment]) -> Iterator[list[Value]]:
    return _table(book, book.items, book.rows(students))


def own_rows(book: Book, student: Enrollment) -> Iterator[list[Value]]:
    row = book.own_row(student)
    return _table(book, [mark.item for mark in row.marks], [row])


def _table(book: Book, items: list[Item], rows: Iterable[Row]) -> Iterator[list[Value]]:
    with translation.override("en"):
        named = titles(book.course)
    headings = [
        *("student_id", "name", "email", "section"),
        *(_heading(item, named) for item in items),
        *(f"{category} [%]" for category in book.categories),
        "total [%]",
        "provisional",
    ]
    yield [*told_apart(headings)]
    for row in rows:
        yield [
            *(row.student.student_id, row.student.name, row.student.email, row.student.section),
            *map(_cell, row.marks),
            *(_number(subtotal.percent) for subtotal in row.subtotals),
            _number(row.total),
            "yes" if row.is_provisional else "no",
        ]


def _heading(item: Item, named: dict[tuple[str, str], str]) -> str:
    name = named.get((item.kind, item.key), item.key) if item.kind in (QUIZ, FILE) else item.key
    return f"{item.assignment}: {name} [{item.points}]"


def _cell(mark: Mark) -> Value:
    return _number(mark.points) if mark.state in (State.GRADED, State.NOT_DUE) else mark.state.value


def _number(value: Fraction | None) -> Value:
    return None if value is None else rounded(value)
