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
from eigengrade.courses.models import Course, Enrollment, Finding
from eigengrade.courses.selectors import still_open, students_of
from exercises.course_mistakes import Names, names_in
from exercises.efforts import Effort, efforts_in
from exercises.models import KIND, Evaluation, OwnMistake, Submission

from .book import Book
from .groups import groups
from .overview import Overview
from .policy import sort_key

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
    grades = Overview(Book(course, now), list(enrolled))
    efforts = efforts_in(course, enrolled, grades.verdicts)
    exercises, names = course.problems, names_in(course)
    opened = [each for each in grades.book.assignments if each.opens_at <= now]
    return {
        "size": len(grades.students),
        "misconceptions": _misconceptions(course, Finding.objects.filter(enrollment__in=enrolled)),
        "groups": groups(enrolled, names),
        "uptake": [_uptake(p, efforts[key]) for key, p in exercises.items()],
        "stuck": _stuck(exercises, efforts, grades, names),
        "listed": {"people": f":{MOST_STUCK}", "exercises": f":{MOST_EACH}"},
        "stuck_after": STUCK_AFTER,
        "not_started": [(a, idle) for a in reversed(opened) if (idle := grades.idle(a))],
        "totals": _spread(grades.totals),
        "spreads": [(a, _spread(grades.percents(a))) for a in opened],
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
    exercises: dict[str, Problem], efforts: dict[str, Effort], grades: Overview, names: Names
) -> list[Stuck]:
    """Those who are most behind come first: by exercises and missing items, then by their total."""
    struggles = defaultdict(list)
    for key, content in exercises.items():
        for student, count in efforts[key].in_vain.items():
            if count >= STUCK_AFTER:
                struggles[student].append(Struggle(content, count, efforts[key].latest[student]))
    stuck = [
        Stuck(student, found, missing, total)
        for student, missing, total in zip(
            grades.students, grades.missing, grades.totals, strict=True
        )
        if (found := sorted(struggles[student.pk], key=lambda each: -each.failures))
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


def _uptake(content: Problem, effort: Effort) -> Uptake:
    needed = list(effort.to_pass.values())
    counts = Counter(min(n, _MOST_ATTEMPTS) for n in needed)
    bars = [(f"{n}{'+' * (n == _MOST_ATTEMPTS)}", counts[n]) for n in range(1, _MOST_ATTEMPTS + 1)]
    attempts = Histogram(bars, median_low(needed) if needed else None)
    stuck = sum(count >= STUCK_AFTER for count in effort.in_vain.values())
    return Uptake(content, len(needed), len(effort.in_vain), stuck, attempts)


def _spread(percents: Iterable[Fraction | None]) -> Histogram:
    known = sorted((percent for percent in percents if percent is not None), key=sort_key)
    counts = Counter(min(percent // 10, 9) for percent in known)
    bars = [(str(10 * n), counts[n]) for n in range(10)]
    middle = known[(len(known) - 1) // 2 : len(known) // 2 + 1]
    return Histogram(bars, median(middle) if known else None)
