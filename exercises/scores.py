"""What the gradebook reads, in a number of queries that no class size changes."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Count, F, Q, QuerySet
from django.http import HttpRequest

from eigengrade.accounts.authentication import caller
from eigengrade.courses.attempts import Attempt, read_attempts
from eigengrade.courses.models import Course, Enrollment, Item, Role
from eigengrade.web.language import reader_language

from .models import Evaluation, Regrade, Status
from .results import result_context
from .selectors import countable, work_on
from .services import ask_for_explanation

# Said this way, SQLite reads the index that holds the scores. Given `is_current=True` it takes the
# unique one, and then every row with its long report.
CURRENT = Q(is_current__gt=False)
_MOST_PRACTICE = 20

Whose = Collection[int] | QuerySet[Enrollment] | None  # None is for everyone.

ATTEMPT_FIELDS = (
    *("submission__enrollment", "submission__item", "submission__received_at"),
    *("cases_passed", "cases_total"),
)


def attempts(
    items: Collection[int], enrollments: Collection[int] | None, as_if: Regrade | None = None
) -> list[Attempt]:
    return read_attempts(counting(items, enrollments, as_if), *ATTEMPT_FIELDS)


def counting(
    items: Collection[int], enrollments: Whose, as_if: Regrade | None
) -> QuerySet[Evaluation]:
    """`as_if` gives them as they would be with an open regrade applied."""
    counted = CURRENT
    if as_if:
        anew = as_if.with_verdicts()
        counted = (counted & ~Q(pk__in=anew.values("replaces"))) | Q(pk__in=anew)
    found = Evaluation.objects.filter(counted, submission__item__in=items)
    return found if enrollments is None else found.filter(submission__enrollment__in=enrollments)


def titles(course: Course) -> dict[str, str]:
    """The course's own come first."""
    found = sorted(course.exercises.values(), key=lambda content: not content.version)
    return {content.key: content.title[reader_language()] for content in found}


def work(
    request: HttpRequest, student: Enrollment, item: Item, counted_at: datetime | None
) -> dict[str, Any]:
    """Every attempt, and one in full: the one asked for, or else the one that counts."""
    made = work_on(student, item)
    listed = list(made.select_related("submission").order_by("-submission__received_at"))
    counted = [e for e in listed if e.submission.received_at == counted_at]
    asked = [e for e in listed if str(e.submission_id) == request.GET.get("attempt")]
    opened = next(iter([*asked, *counted, *listed]), None)
    if opened:
        ask_for_explanation(opened)
    in_full = result_context(opened, caller(request)) if opened else {}
    context = {"attempts": listed, "counted": counted, "opened": opened}
    return {**in_full, **context, "practice": _practice(student, item)}


def _practice(student: Enrollment, item: Item) -> list[Evaluation]:
    """The best first, and of those the earliest, which loses least for lateness."""
    practice = countable(student, item).filter(item=None)
    found = Evaluation.objects.filter(is_current=True, submission__in=practice)
    in_order = found.order_by(F("cases_passed").desc(nulls_last=True), "submission__received_at")
    return list(in_order.select_related("submission")[:_MOST_PRACTICE])


def ungraded(items: Collection[Item]) -> int:
    """How many students' submissions to these items we failed to grade."""
    failed = Evaluation.objects.filter(status=Status.SYSTEM_ERROR, is_current=True)
    return failed.filter(
        submission__item__in=items, submission__enrollment__role=Role.STUDENT
    ).count()


def unnamed(students: QuerySet[Enrollment]) -> list[tuple[str, str, int, UUID]]:
    """Exercise, behavior, student and id of each wrong submission with no name, newest first."""
    found = Evaluation.objects.filter(CURRENT, behavior__gt="", submission__enrollment__in=students)
    columns = ("submission__exercise", "behavior", "submission__enrollment", "submission")
    return list(found.order_by("-submission__received_at").values_list(*columns))


def freshness(course: Course) -> dict[str, Counter[str]]:
    """By slug: how many submissions there are in `all`, `ungraded`, and `stale` (by older code)."""
    current = Evaluation.objects.filter(is_current=True, submission__enrollment__course=course)
    groups = current.values_list("submission__exercise__key", "grader_digest", "status")
    exercises = course.problems
    counts: dict[str, Counter[str]] = {key: Counter() for key in exercises}
    for key, digest, status, count in groups.annotate(count=Count("pk")):
        if key in exercises:
            counts[key]["all"] += count
            counts[key]["ungraded"] += count * (status == Status.SYSTEM_ERROR)
            counts[key]["stale"] += count * (digest not in ("", exercises[key].digest))
    return counts
