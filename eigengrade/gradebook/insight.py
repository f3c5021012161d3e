"""What the class has understood, and who needs a word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from statistics import median, median_low
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from eigengrade.chapters.chapter import Misconception, MistakeText, Problem
from eigengrade.courses.histogram import Histogram
from eigengrade.courses.models import Assignment, Course, Enrollment, Finding
from eigengrade.courses.selectors import still_open, students_of
from exercises import scores
from exercises.course_mistakes import Names, names_in
from exercises.models import KIND, Evaluation, OwnMistake, Submission

from .book import Book, Row
from .groups import groups
from .policy import State

STUCK_AFTER = 3  # Failed submissions, with no pass.
_MOST_STUCK = 500
_EXAMPLES = 2
_MOST_ATTEMPTS = 6  # The last bar is for this many or more.


@dataclass(frozen=True)
class Shown:
    misconception: Misconception
    findings: list[Finding]  # One for each student who still shows it, the latest first.
    examples: list[Submission]


@dataclass(frozen=True)
class Uptake:
    content: Problem
    passed: int
    trying: int
    attempts: Histogram

    @property
    def tried(self) -> int:
        return self.passed + self.trying


def insight(course: Course, section: str, now: datetime) -> dict[str, Any]:
    enrolled = students_of(course).filter(section=section) if section else students_of(course)
    students = {student.pk: student for student in enrolled}
    book, efforts = Book(course, now), scores.efforts(enrolled)
    rows = list(book.rows(list(students.values())))
    exercises, names = course.problems, names_in(course)
    opened = [(n, a) for n, a in enumerate(book.assignments) if a.opens_at <= now]
    return {
        "size": len(students),
        "misconceptions": _misconceptions(course, Finding.objects.filter(enrollment__in=enrolled)),
        "groups": groups(enrolled, names),
        "uptake": [_uptake(p, efforts[key]) for key, p in exercises.items()],
        "stuck": _stuck(exercises, efforts, students, names),
        "stuck_after": STUCK_AFTER,
        "not_started": _not_started(rows, opened, now),
        "totals": _spread(row.total for row in rows),
        "spreads": [(a, _spread(row.scores[n].percent for row in rows)) for n, a in opened],
    }


def _misconceptions(course: Course, findings: QuerySet[Finding]) -> list[Shown]:
    by_key = defaultdict(list)
    for finding in still_open(findings).select_related("enrollment"):
        by_key[finding.key].append(finding)
    catalog = course.misconceptions
    sources = [finding.source for found in by_key.values() for finding in _in_code(found)]
    work = Submission.objects.select_related("enrollment").in_bulk(sources)
    shown = [
        Shown(catalog[key], found, [work[f.source] for f in _in_code(found) if f.source in work])
        for key, found in by_key.items()
        if key in catalog
    ]
    return sorted(shown, key=lambda entry: -len(entry.findings))


def _in_code(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.item_kind == KIND][:_EXAMPLES]


def _stuck(
    exercises: dict[str, Problem],
    efforts: dict[str, scores.Effort],
    students: dict[int, Enrollment],
    names: Names,
) -> list[tuple[int, Enrollment, Problem, list[MistakeText], OwnMistake | None, UUID]]:
    """Those with the most failures, each with their latest submission and its mistakes."""
    stuck = [
        (count, students[student], content, efforts[key].latest[student])
        for key, content in exercises.items()
        for student, count in efforts[key].in_vain.items()
        if count >= STUCK_AFTER and student in students
    ]
    stuck.sort(key=lambda entry: -entry[0])
    latest = Evaluation.objects.filter(pk__in=[entry[-1] for entry in stuck[:_MOST_STUCK]])
    rows = latest.values_list(
        "pk", "report__mistakes", "submission__exercise", "behavior", "submission"
    )
    told = {pk: (keys, names.get((key, behavior)), work) for pk, keys, key, behavior, work in rows}
    return [
        (count, student, content, [t for m in keys if (t := content.mistakes.get(m))], own, work)
        for count, student, content, evaluation in stuck[:_MOST_STUCK]
        for keys, own, work in [told[evaluation]]
    ]


def _uptake(content: Problem, effort: scores.Effort) -> Uptake:
    needed = list(effort.to_pass.values())
    counts = Counter(min(n, _MOST_ATTEMPTS) for n in needed)
    bars = [(f"{n}{'+' * (n == _MOST_ATTEMPTS)}", counts[n]) for n in range(1, _MOST_ATTEMPTS + 1)]
    attempts = Histogram(bars, median_low(needed) if needed else None)
    return Uptake(content, len(needed), len(effort.in_vain), attempts)


def _spread(percents: Iterable[Fraction | None]) -> Histogram:
    known = [percent for percent in percents if percent is not None]
    counts = Counter(min(percent // 10, 9) for percent in known)
    bars = [(str(10 * n), counts[n]) for n in range(10)]
    return Histogram(bars, median(known) if known else None)


def _not_started(
    rows: Sequence[Row], opened: list[tuple[int, Assignment]], now: datetime
) -> list[tuple[Assignment, list[Enrollment]]]:
    """Who has handed in nothing of an assignment that is still open to them. The latest first."""

    def is_idle(row: Row, n: int) -> bool:
        states = {mark.state for mark in row.scores[n].marks} - {State.EXCUSED}
        is_open = row.scores[n].terms.is_open(now)
        return is_open and bool(states) and states <= {State.MISSING, State.NOT_DUE}

    idle = [(a, [row.student for row in rows if is_idle(row, n)]) for n, a in reversed(opened)]
    return [(assignment, students) for assignment, students in idle if students]
