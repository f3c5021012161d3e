from collections import Counter
from functools import partial
from typing import Any
from uuid import UUID

from django.core.exceptions import BadRequest
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from eigengrade.courses.access import for_instructors
from eigengrade.courses.models import CODE, EXERCISE, LAB, Enrollment
from eigengrade.courses.selectors import students_of
from eigengrade.gradebook.book import Book
from exercises import lab_scores, regrades, scores
from exercises.models import PENDING, Regrade
from exercises.selectors import student_exercise_of

_DECISIONS = {"apply": regrades.apply, "discard": regrades.discard, "undo": regrades.undo}


@for_instructors
def listing(request: HttpRequest, me: Enrollment) -> HttpResponse:
    if request.method == "POST":
        started = regrades.start(
            me, student_exercise_of(me, request.POST.get("exercise", "")).exercise
        )
        return redirect("regrade", me.course_id, started.id)
    exercises = me.course.problems
    context = {
        "tab": "gradebook",
        "exercises": [(exercises[key], n) for key, n in scores.freshness(me.course).items() if n],
        "regrades": me.course.regrades.order_by("-created_at"),
    }
    return TemplateResponse(request, "gradebook/regrades.html", context)


@for_instructors
def regrade(request: HttpRequest, me: Enrollment, regrade: UUID) -> HttpResponse:
    found = get_object_or_404(me.course.regrades, pk=regrade)
    if request.method == "POST":
        if not (decide := _DECISIONS.get(request.POST.get("do", ""))):
            raise BadRequest
        decide(me, found)
        return redirect(request.path)
    counts = Counter(dict(found.evaluations.values_list("status").annotate(Count("pk"))))
    context: dict[str, Any] = {
        "tab": "gradebook",
        "regrade": found,
        "all": counts.total(),
        "done": counts.total() - sum(counts[status] for status in PENDING),
        "errors": counts["system_error"],
        "turns": Counter(
            f"{old}_to_{new}"
            for old, new in found.with_verdicts().values_list("replaces__status", "status")
        ),
    }
    if found.is_switching:
        context["to_switch"] = found.with_verdicts().count()
        context["switched"] = context["to_switch"] - found.left_to_switch().count()
    if found.state == Regrade.State.OPEN and context["done"] == context["all"]:
        context |= _preview(found)
    return TemplateResponse(request, "gradebook/regrade.html", context)


def _preview(regrade: Regrade) -> dict[str, Any]:
    book = Book(regrade.course, timezone.now(), kind__in=CODE, key=regrade.exercise.key)
    students = list(students_of(regrade.course))
    instead = {EXERCISE: partial(scores.attempts, as_if=regrade)}
    instead[LAB] = partial(lab_scores.attempts, as_if=regrade)
    anew = book.rows(students, instead)
    pairs = [
        (before.student, old, new)
        for before, after in zip(book.rows(students), anew, strict=True)
        for old, new in zip(before.marks, after.marks, strict=True)
    ]
    moved = [(student, old, new) for student, old, new in pairs if old.points != new.points]
    gains = [(s, old, new) for s, old, new in moved if (new.points or 0) > (old.points or 0)]
    losses = [(s, old, new) for s, old, new in moved if (new.points or 0) <= (old.points or 0)]
    return {
        "is_ready": True,
        "sides": [(_("Gain"), gains), (_("Lose"), losses)],
        "overrides": sum(old.override is not None for _s, old, _new in pairs),
    }
