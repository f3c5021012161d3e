"""A job's verdict as the page shows it, and the pictures in it."""

import json
from collections.abc import Callable
from typing import Any
from uuid import UUID
from zlib import crc32

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from eigengrade.accounts.authentication import caller
from eigengrade.accounts.models import User
from eigengrade.chapters.chapter import ExerciseContent
from eigengrade.courses.models import Enrollment
from eigengrade.courses.visibility import content_for
from grader.reports.report import Json, is_drawable

from . import guidance, services
from .models import Evaluation, Job, Lane, Run
from .queue.waiting import wait_for
from .reports import Reports

_WAIT_SECONDS = 2  # Short, so that the place in the queue stays fresh.
_PICTURE_HEADERS = {
    "Cache-Control": "private, max-age=600",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
}

Finder = Callable[[User, UUID], Job]


def result_context(job: Job, reader: User) -> dict[str, Any]:
    reports = Reports(reader, job.work, timezone.now())
    work, report = job.work, reports.of(job)
    content, is_run = job.content, isinstance(job, Run)
    has_pictures = isinstance(content, ExerciseContent) and bool(content.caption)
    for case in report["shown"]:
        case["has_picture"] = has_pictures and is_drawable(case, "output")
        case["version"] = _version(case)
    lead = next((case for case in report["shown"] if case["outcome"] != "passed"), None)
    is_mine = work.enrollment.user_id == reader.pk
    return {
        "course": work.enrollment.course,
        "judged_by": content and work.enrollment.course.worded(content),
        "work": work,
        "lines": work.code.rstrip("\n").split("\n"),
        "is_run": is_run,
        "is_slow": job.lane == Lane.SLOW,
        "blanks": sum(step["outcome"] == "blank" for step in report.get("steps", ())),
        "is_mine": is_mine,
        "report": report,
        "cases_passed": sum(case["outcome"] == "passed" for case in report["cases"]),
        "has_card": is_mine
        and not (is_run or reader.is_sitting)
        and _has_card(work.enrollment, report),
        "lead": lead,
        "ending": _ending(report, lead),
        "result_url": reverse("run-result" if is_run else "submission-result", args=[work.pk]),
        "suspects": report["suspects"],
        **(_guidance(job, report, reports) if is_mine and isinstance(job, Evaluation) else {}),
    }


def _guidance(evaluation: Evaluation, report: Json, reports: Reports) -> dict[str, Any]:
    """For its author. Help with a named mistake grows each time that the mistake returns."""
    work = evaluation.submission
    if "steps" in report or not report["mistakes"] or reports.hides(evaluation, "hides_hints"):
        return {}
    made = guidance.times_made(evaluation)
    lasting = [key for key in report["mistakes"] if made[key] >= guidance.LESSON_FROM]
    has_returned = any(made[key] >= guidance.LINE_FROM for key in report["mistakes"])
    is_first_hint = not has_returned and any(mistake["hint"] for mistake in report["feedback"])
    is_held = report["suspects"] and is_first_hint and not reports.shows_fixes(evaluation)
    held = {"suspects": [], "is_line_held": True} if is_held else {}
    return guidance.further_help(work, lasting) | held


def _version(case: Json) -> str:
    """Pictures are cached, and an explanation or a regrade may change what a case shows."""
    return str(crc32(json.dumps([case["inputs"], case["output"]], sort_keys=True).encode()))


def _has_card(student: Enrollment, report: Json) -> bool:
    shown = {mistake["misconception"] for mistake in report["feedback"]}
    notes = content_for(student).notes.values() if shown else ()
    return any(shown.intersection(note.misconceptions) for note in notes)


def _ending(report: Json, lead: Json | None) -> Json | None:
    """The error to lead with. A shown case's own has the traceback, so it is the better telling."""
    overall: Json | None = report["error"]
    own: Json | None = lead["error"] if lead else None
    if own and (own["outcome"] == overall["outcome"] if overall else not report["feedback"]):
        return own
    return overall


def render_result(request: HttpRequest, job: Job, wait: float, **more: Any) -> HttpResponse:
    wait_for(job, wait)
    return render(request, "exercises/result.html", result_context(job, caller(request)) | more)


@require_safe
@never_cache
def result(request: HttpRequest, find: Finder, id: UUID) -> HttpResponse:
    """With `?explained`, there is no content until the explanation is in."""
    job = find(caller(request), id)
    services.ask_for_explanation(job)
    if "explained" in request.GET and isinstance(job, Evaluation) and job.awaits_explanation:
        return HttpResponse(status=204)
    return render_result(request, job, _WAIT_SECONDS)


@require_safe
def picture(request: HttpRequest, find: Finder, id: UUID, case: str, side: str) -> HttpResponse:
    from grader.reports import drawing  # noqa: PLC0415 (matplotlib is large, and most requests need none)

    job = find(caller(request), id)
    content, report = job.content, job.report or {}
    known = [c for name in ("shown", "replaced") for c in report.get(name, ()) if c["key"] == case]
    if not (isinstance(content, ExerciseContent) and known):
        raise Http404
    asked = next((each for each in known if _version(each) == request.GET.get("v")), known[0])
    svg = drawing.picture(content.exercise, asked, side)
    return HttpResponse(svg, "image/svg+xml", headers=_PICTURE_HEADERS)
