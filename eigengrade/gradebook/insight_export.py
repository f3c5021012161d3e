"""Insight as one long table, with a row for each student in each of its lists."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from eigengrade.courses.models import Enrollment
from eigengrade.courses.spreadsheets import Value
from eigengrade.web.language import reader_language


def rows_of(found: dict[str, Any]) -> Iterator[list[Value]]:
    """The words in `list` are fixed, so that a program can read them."""
    language = reader_language()

    def row(kind: str, key: str, about: str, who: Enrollment | None, count: int = 1) -> list[Value]:
        person = [who.student_id, who.name, who.email, who.section] if who else [""] * 4
        return [kind, key, about, *person, Decimal(count)]

    yield ["list", "key", "about", "student_id", "name", "email", "section", "count"]
    for entry in found["misconceptions"]:
        idea = entry.misconception
        yield from (
            row("misconception", idea.key, idea.belief[language], f.enrollment)
            for f in entry.findings
        )
    for stuck in found["stuck"]:
        for each in stuck.struggles:
            yield row(
                "stuck",
                each.content.key,
                each.content.title[language],
                stuck.student,
                each.failures,
            )
    for assignment, students in found["not_started"]:
        yield from (row("not_started", str(assignment.pk), assignment.title, s) for s in students)
    for entry in (entry for entry in found["uptake"] if entry.tried):
        key, title = entry.content.key, entry.content.title[language]
        yield row("tried", key, title, None, entry.tried)
        yield row("passed", key, title, None, entry.passed)
