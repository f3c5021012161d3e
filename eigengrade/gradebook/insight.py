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
from .policy import Score, State

STUCK_AFTER = 3  # Failed submissions, with no pass.
MOST_STUCK, MOST_EACH = 200, 3  # People that the page lists, and exercises for each.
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
    stuck: int
    attempts: Histogram

    @property
    def tried(self) -> int:
        return self.passed + self.trying


@dataclass
class Struggle:
    content: Problem
    failures: int
    evaluation: int  # The last. The rest is of that, and only for those that the page lists.
    submission: UUID | None = None
    mistakes: Sequence[MistakeText] = ()
    own: OwnMistake | None = None


@dataclass(frozen=True)
class Stuck:
    student: Enrollment
    struggles: list[Struggle]
    missing: int
    total: Fraction | None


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
        "stuck": _stuck(exercises, efforts, rows, names),
        "listed": {"people": f":{MOST_STUCK}", "exercises": f":{MOST_EACH}"},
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
    exercises: dict[str, Problem], efforts: dict[str, scores.Effort], rows: list[Row], names: Names
) -> list[Stuck]:
    """Those who are most behind come first: by exercises and missing items, then by their total."""
    struggles = defaultdict(list)
    for key, content in exercises.items():
        for student, count in efforts[key].in_vain.items():
            if count >= STUCK_AFTER:
                struggles[student].append(Struggle(content, count, efforts[key].latest[student]))
    stuck = [
        Stuck(row.student, found, sum(m.state == State.MISSING for m in row.marks), row.total)
        for row in rows
        if (found := sorted(struggles[row.student.pk], key=lambda each: -each.failures))
    ]
    stuck.sort(key=lambda each: (-len(each.struggles) - each.missing, each.total or 0))
    listed = {s.evaluation: s for each in stuck[:MOST_STUCK] for s in each.struggles[:MOST_EACH]}
    columns = "pk", "report__mistakes", "submission__exercise", "behavior", "submission"
    for pk, keys, key, behavior, work in Evaluation.objects.filter(pk__in=listed).values_list(
        *columns
    ):
        struggle = listed[pk]
        struggle.mistakes = [*filter(None, map(struggle.content.mistakes.get, keys))]
        struggle.own, struggle.submission = names.get((key, behavior)), work
    return stuck


def _uptake(content: Problem, effort: scores.Effort) -> Uptake:
    needed = list(effort.to_pass.values())
    counts = Counter(min(n, _MOST_ATTEMPTS) for n in needed)
    bars = [(f"{n}{'+' * (n == _MOST_ATTEMPTS)}", counts[n]) for n in range(1, _MOST_ATTEMPTS + 1)]
    attempts = Histogram(bars, median_low(needed) if needed else None)
    stuck = sum(count >= STUCK_AFTER for count in effort.in_vain.values())
    return Uptake(content, len(needed), len(effort.in_vain), stuck, attempts)


def _spread(percents: Iterable[Fraction | None]) -> Histogram:
    known = [percent for percent in percents if percent is not None]
    counts = Counter(min(percent // 10, 9) for percent in known)
    bars = [(str(10 * n), counts[n]) for n in range(10)]
    return Histogram(bars, median(known) if known else None)


def _not_started(
    rows: Sequence[Row], opened: list[tuple[int, Assignment]], now: datetime
) -> list[tuple[Assignment, list[Enrollment]]]:
    """Who has handed in nothing of an assignment that is still open to them. The latest first."""
    idle = [
        (a, [row.student for row in rows if is_idle(row.scores[n], now)])
        for n, a in reversed(opened)
    ]
    return [(assignment, students) for assignment, students in idle if students]


def is_idle(score: Score, now: datetime) -> bool:
    states = {mark.state for mark in score.marks} - {State.EXCUSED, State.NOT_DRAWN}
    is_open = score.terms.may_start(now) and not score.terms.sitting
    return is_open and bool(states) and states <= {State.MISSING, State.NOT_DUE}
