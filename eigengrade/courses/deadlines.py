"""One student's terms for one assignment. Handing in, grades and pages all get them from here."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from math import ceil
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet

from eigengrade.web.prepared import prepared

from .models import QUIZ, Assignment, Course, Enrollment, Extension, Item, SectionTimes, Sitting


@dataclass(frozen=True)
class Terms:
    """Times are in UTC, and each bound is inclusive."""

    opens_at: datetime
    due_at: datetime
    closes_at: datetime | None
    max_attempts: int | None
    minutes: int | None  # For an exam, or else for one attempt at a quiz.
    zone: ZoneInfo
    is_extended: bool
    extra_attempts: int = 0
    overtime: timedelta = timedelta(0)  # What has begun may run on for so long past the closing.
    is_exam: bool = False
    sitting: Sitting | None = None

    def is_open(self, now: datetime) -> bool:
        """Whether work is taken. In an exam, that is from its student's own start."""
        if self.is_exam:
            return bool(self.sitting and self.sitting.started_at <= now <= self.due_at)
        return self.may_start(now)

    def may_start(self, now: datetime) -> bool:
        return self.opens_at <= now and (self.closes_at is None or now <= self.closes_at)

    @property
    def last_moment(self) -> datetime | None:
        if self.is_exam and self.sitting:
            return self.due_at
        return self.closes_at and self.closes_at + self.overtime

    def end_of_attempt(self, started_at: datetime) -> datetime | None:
        is_timed = self.minutes and not self.sitting
        limit = started_at + timedelta(minutes=self.minutes or 0) if is_timed else None
        return min(filter(None, (limit, self.last_moment)), default=None)

    def for_item(self, item: Item) -> "Terms":
        if self.is_exam and item.is_quiz:  # Or its score would tell which answers to change.
            return replace(self, max_attempts=1)
        if item.max_attempts:
            return replace(self, max_attempts=item.max_attempts + self.extra_attempts)
        return self

    def asks(self, item: Item) -> bool:
        """For someone who never sat it, the item that leads a pool stands for that pool."""
        if not item.pool:
            return True
        return item.pk in (self.sitting.drawn if self.sitting else item.assignment.pool_leaders)

    def days_late(self, received_at: datetime) -> int:
        """Days begun since the deadline. A day ends at the deadline's time on the local clock."""
        if received_at <= self.due_at:
            return 0
        days = max(1, (received_at - self.due_at).days - 1)
        while received_at > days_later(self.due_at, days, self.zone):
            days += 1
        return days


def terms_for(
    assignment: Assignment,
    extension: Extension | None,
    time_factor: Decimal = Decimal(1),
    section: SectionTimes | None = None,
    sitting: Sitting | None = None,
) -> Terms:
    """An extension only ever gives more, even if the assignment has since been moved past it."""
    opens_at, due_at, closes_at = assignment.opens_at, assignment.due_at, assignment.closes_at
    if section:
        opens_at, due_at, closes_at = section.opens_at, section.closes_at, section.closes_at
    usual = max(assignment.minutes or 0, sitting.minutes if sitting else 0)
    minutes, attempts = ceil(usual * time_factor), assignment.max_attempts
    overtime = timedelta(minutes=minutes - usual)
    if overtime and (assignment.is_exam or QUIZ in assignment.kinds):
        due_at += overtime
    if extension:
        minutes = minutes and minutes + extension.extra_minutes
        overtime += timedelta(minutes=extension.extra_minutes * assignment.is_exam)
        due_at = max(due_at, extension.due_at or due_at)
        granted = filter(None, (closes_at, extension.due_at, extension.closes_at))
        closes_at = closes_at and max(granted)
        attempts = attempts and attempts + extension.extra_attempts
    if assignment.is_exam and closes_at:
        due_at = closes_at
    if sitting:
        ends = sitting.started_at + timedelta(minutes=minutes), due_at + overtime
        due_at = sitting.finished_at or min(ends)
    return Terms(
        opens_at=opens_at.astimezone(UTC),
        due_at=due_at.astimezone(UTC),
        closes_at=closes_at and closes_at.astimezone(UTC),
        max_attempts=attempts,
        minutes=minutes or None,
        zone=assignment.zone,
        is_extended=extension is not None,
        extra_attempts=extension.extra_attempts if extension else 0,
        overtime=overtime,
        is_exam=assignment.is_exam,
        sitting=sitting,
    )


class Timetable:
    """The terms of some students, or of all, in a number of queries that no class size changes."""

    def __init__(
        self,
        course: Course,
        enrollments: Collection[int] | None,
        assignments: Collection[Assignment],
    ) -> None:
        def by_student(rows: list[Any]) -> dict[tuple[UUID, int], Any]:
            return {(row.assignment_id, row.enrollment_id): row for row in rows}

        exams = [assignment.pk for assignment in assignments if assignment.is_exam]
        self._course, self._usual = course, dict[object, Terms]()
        if enrollments is None:
            self._extensions = by_student(list(_extensions_in(course)))
            self._sittings = by_student(list(Sitting.objects.filter(assignment__in=exams)))
        else:
            self._extensions = by_student(_extensions_of(course, [*enrollments]))
            self._sittings = by_student(_sittings_of(exams, [*enrollments]))
        self._sections = {(t.assignment_id, t.section): t for t in _section_times(exams)}

    def of(self, assignment: Assignment, student: Enrollment) -> Terms:
        own = assignment.pk, student.pk
        extension, sitting = self._extensions.get(own), self._sittings.get(own)
        section = self._sections.get((assignment.pk, student.section))
        key = (
            assignment.pk,
            student.time_factor,
            section and section.pk,
            (extension or sitting) and own,
        )
        if key not in self._usual:
            assignment.course = self._course
            self._usual[key] = terms_for(
                assignment, extension, student.time_factor, section, sitting
            )
        return self._usual[key]

    def for_item(self, item: Item, student: Enrollment) -> Terms:
        return self.of(item.assignment, student).for_item(item)


def _extensions_in(course: Course) -> QuerySet[Extension]:
    return Extension.objects.filter(assignment__course=course)


@prepared
def _extensions_of(course: Course, enrollments: list[int]) -> QuerySet[Extension]:
    return _extensions_in(course).filter(enrollment__in=enrollments)


@prepared
def _sittings_of(exams: list[UUID], enrollments: list[int]) -> QuerySet[Sitting]:
    return Sitting.objects.filter(assignment__in=exams, enrollment__in=enrollments)


@prepared
def _section_times(exams: list[UUID]) -> QuerySet[SectionTimes]:
    return SectionTimes.objects.filter(assignment__in=exams)


def not_closed_for_all(now: datetime, path: str = "") -> Q:
    """Filters assignments, or what has one at `path`, by `terms_for` of the last to finish."""
    still_open = (
        Extension.objects.filter(Q(due_at__gte=now) | Q(closes_at__gte=now)),
        SectionTimes.objects.filter(closes_at__gte=now),
        Sitting.objects.filter(finished_at=None),
    )
    for_some = [(f"{path}pk__in", rows.values("assignment")) for rows in still_open]
    for_all = [(f"{path}closes_at__gte", now), (f"{path}closes_at", None)]
    return Q(*for_all, *for_some, _connector=Q.OR)


@lru_cache(maxsize=4096)  # A whole class asks about the same few days.
def days_later(moment: datetime, days: int, zone: ZoneInfo) -> datetime:
    """The same time on the local clock, so a day may have 23 or 25 hours.

    Where the clocks skip or repeat that time, it is the later of the two readings.
    """
    local = moment.astimezone(zone) + timedelta(days=days)
    return max(local.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
