"""Our marks, as they go into another system's columns."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from eigengrade.courses.models import Enrollment
from eigengrade.courses.naming import told_apart
from eigengrade.courses.selectors import students_of
from eigengrade.formats import sheets
from eigengrade.gradebook.activities import titles
from eigengrade.gradebook.book import Book, Row
from eigengrade.gradebook.policy import Mark, State, rounded
from eigengrade.web.refusals import Refused

from .lms_gradebook import Column, Match, Person, TheirGradebook, cell_of
from .models import State as UploadState

EXCUSED = "EX"

Share = Fraction | str | None  # Of the full marks. None is not settled yet.


@dataclass(frozen=True)
class Source:
    title: str
    possible: Decimal
    share: Callable[[Row], Share]


@dataclass(frozen=True)
class Choice:
    column: Column
    key: str  # Of its source.
    source: Source
    out_of: Decimal


def sources(book: Book) -> dict[str, Source]:
    found = {"total": Source(_("Total"), Decimal(100), lambda row: _of_100(row.total))}
    for place, category in enumerate(book.categories):
        found[f"c{category.pk}"] = Source(category.name, Decimal(100), partial(_subtotal, place))
    named = titles(book.course)
    for assignment, items in book.assignments.items():
        possible = sum({item.pool or item.pk: item.points for item in items}.values(), Decimal(0))
        share = partial(_share, {item.pk for item in items})
        found[f"a{assignment.pk}"] = Source(assignment.title, possible, share)
        for item in items if len(items) > 1 else ():
            title = f"{assignment.title}: {named.get((item.kind, item.key), item.key)}"
            found[f"i{item.pk}"] = Source(title, item.points, partial(_share, {item.pk}))
    names = zip(found, told_apart(source.title for source in found.values()), strict=True)
    return {key: replace(found[key], title=title) for key, title in names}


def new_cells(
    theirs: TheirGradebook,
    matches: list[Match],
    book: Book,
    choices: list[Choice],
    decimal_mark: str,
) -> list[tuple[Person, sheets.Row, dict[int, str]]]:
    """For each student who matched. A cell is left out if it must stay as it is."""
    matched = [match for match in matches if match.student]
    rows, found = book.rows([match.student for match in matched if match.student]), []
    for match, row in zip(matched, rows, strict=True):
        cells, old = {}, theirs.row(match.row)
        for choice in choices:
            share, place = choice.source.share(row), choice.column.place
            if cell_of(old, place).upper() == EXCUSED:
                continue
            if isinstance(share, Fraction):
                cells[place] = str(rounded(share * Fraction(choice.out_of))).replace(
                    ".", decimal_mark
                )
            elif share and theirs.is_canvas:  # Moodle's file has no word for it.
                cells[place] = share
        found.append((match.row, old, cells))
    return found


def export_grades(
    me: Enrollment, now: datetime, upload: str, chosen: list[list[Any]], decimal_mark: str = ""
) -> bytes:
    """`chosen` has a column's place, the key of its source, and what it is out of."""
    kept, book = me.uploads.filter(pk=upload, state=UploadState.READY).first(), Book(me.course, now)
    offered = sources(book)
    if not kept or any(key not in offered for _place, key, _most in chosen):
        raise Refused("changed", _("The file or the gradebook has changed. Upload the file again."))
    theirs = TheirGradebook(bytes(kept.data), kept.encoding, kept.summary)
    columns = {column.place: column for column in theirs.columns}
    choices = [Choice(columns[n], key, offered[key], Decimal(most)) for n, key, most in chosen]
    matches = theirs.matches(students_of(me.course))
    changes = new_cells(theirs, matches, book, choices, decimal_mark or theirs.decimal_mark)
    return theirs.filled([(row, cells) for _person, row, cells in changes])


def _of_100(percent: Fraction | None) -> Share:
    return None if percent is None else percent / 100


def _subtotal(place: int, row: Row) -> Share:
    return _of_100(row.subtotals[place].percent)


def _share(items: set[int], row: Row) -> Share:
    left_out = State.EXCUSED, State.NOT_DRAWN
    marks: list[Mark] = [m for m in row.marks if m.item.pk in items and m.state not in left_out]
    if not marks:
        return EXCUSED
    possible = sum(Fraction(mark.item.points) for mark in marks)
    if not possible or any(mark.points is None for mark in marks):
        return None
    return sum((mark.points or 0 for mark in marks), Fraction(0)) / possible
