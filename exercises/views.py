"""Whole pages: the chapter, the workbench, and a past submission."""

from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import caller
from accounts.language import reader_language
from courses.selectors import enrollment_or_404, open_findings
from grader import intake
from grader.instances import examples
from grader.report import worked

from . import selectors, tasks
from .results import result_context

_HISTORY_PAGE = 10


@require_safe
@never_cache
def chapter(request: HttpRequest, course: UUID) -> HttpResponse:
    enrollment = enrollment_or_404(caller(request), course)
    content, progress = enrollment.course.content, selectors.progress(enrollment)
    topics = [topic for topic in (content.topics if content else []) if topic.problems]
    catalog = content.misconceptions if content else {}
    context = {
        "course": enrollment.course,
        "rows": [(topic, progress[p.key]) for topic in topics for p in topic.problems],
        "passed": sum(entry.passed for entry in progress.values()),
        "next": next((entry for entry in progress.values() if not entry.passed), None),
        "to_review": [
            (catalog[finding.misconception.key], progress.get(finding.item_key), finding.source)
            for finding in open_findings(enrollment)
            if finding.misconception.key in catalog
        ],
    }
    return render(request, "exercises/chapter.html", context)


@require_safe
@never_cache  # Or the Back button would bring an old draft back, to be saved over the new one.
def workbench(request: HttpRequest, course: UUID, slug: str) -> HttpResponse:
    desk = selectors.desk_or_404(caller(request), course, slug)
    tasks.draw_ahead(str(desk.exercise), desk.enrollment.seed_for(slug))
    page = Paginator(selectors.history(desk), _HISTORY_PAGE).get_page(1)
    context = {
        "course": desk.enrollment.course,
        "problem": desk.problem,
        "examples": [worked(example) for example in examples(desk.problem.exercise)],
        "editor": {
            "code": selectors.starting_code(desk),
            "starter": desk.problem.starter,
            "earlier": selectors.earlier_code(desk, request.GET.get("from", "")),
        },
        "source_limit": _limit(".py"),
        "notebook_limit": _limit(".ipynb"),
        "history": page,
        **(result_context(page[0], caller(request)) if page else {}),
    }
    return render(request, "exercises/workbench.html", context)


@require_safe
@never_cache
def history(request: HttpRequest, course: UUID, slug: str) -> HttpResponse:
    desk = selectors.desk_or_404(caller(request), course, slug)
    page = Paginator(selectors.history(desk), _HISTORY_PAGE).get_page(request.GET.get("page"))
    context = {"course": desk.enrollment.course, "problem": desk.problem, "history": page}
    return render(request, "exercises/history.html", context)


@require_safe
@never_cache
def submission(request: HttpRequest, id: UUID) -> HttpResponse:
    evaluation = selectors.evaluation_or_404(caller(request), id)
    lines = evaluation.submission.code.rstrip("\n").split("\n")
    context = {**result_context(evaluation, caller(request)), "lines": lines}
    return render(request, "exercises/submission.html", context)


def _limit(suffix: str) -> dict[str, object]:
    message = intake.too_large(suffix).message(reader_language())
    return {"bytes": intake.size_limit(suffix), "message": message}
