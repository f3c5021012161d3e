"""A verdict for a notebook's cell, which has none of our styles and cannot fetch from our pages."""

import base64
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from eigengrade.accounts.authentication import caller
from eigengrade.chapters.chapter import ExerciseContent
from eigengrade.chapters.plaintext import report_lines
from eigengrade.web.language import reader_language
from exercises.models import Evaluation, Job
from exercises.results import result_context

from .services import Outcome


def in_a_cell(request: HttpRequest, outcome: Outcome) -> dict[str, Any]:
    problem, job, remark = outcome
    title = problem.title[reader_language()]
    context: dict[str, Any] = {
        "title": title,
        "remark": remark,
        "is_pending": bool(job and job.is_pending),
    }
    lines = [f"{title}: {remark or _('Grading…')}"]
    if job:
        context |= result_context(job, caller(request))
        context["pictures"] = _pictures(job, context["lead"])
    if isinstance(job, Evaluation):
        context["address"] = request.build_absolute_uri(reverse("submission", args=[job.work.pk]))
        remark = " · ".join(filter(None, (job.work.counts_for, remark)))
    if job and job.report:
        lines = [*report_lines(title, context["report"], reader_language()), remark]
    elif job and not job.is_pending:
        lines = [f"{title}: {_('We could not grade this')}"]
    return {
        "slug": problem.key,
        "id": job.work.pk if job else None,
        "is_pending": context["is_pending"],
        "text": "\n".join(lines).strip(),
        "html": render_to_string("exercises/notebooks/verdict.html", context),
    }


def _pictures(job: Job, case: dict[str, Any] | None) -> list[str]:
    """Of the student's output, and of a valid one."""
    if not (case and case["has_picture"] and isinstance(content := job.content, ExerciseContent)):
        return []
    from grader.reports import drawing  # noqa: PLC0415 (matplotlib is large, and most requests need none)

    drawn = (drawing.picture(content.exercise, case, side) for side in ("output", "valid"))
    return [f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}" for svg in drawn]
