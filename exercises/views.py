"""Whole pages: the chapter, the workbench, and a past submission."""

from functools import partial
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from eigengrade.accounts.authentication import caller
from eigengrade.chapters.chapter import LabContent
from eigengrade.courses.access import for_members
from eigengrade.courses.destinations import destinations
from eigengrade.courses.models import LAB, Enrollment, Keep
from eigengrade.courses.selectors import enrollments_of, set_items
from eigengrade.courses.visibility import is_hidden_from
from eigengrade.web.arrival import arrived_at
from eigengrade.web.language import reader_language
from grader import intake
from grader.labs.author import LIMITS
from grader.sandbox.labs.figures import MOST_FOR_A_STEP
from grader.sandbox.labs.running import CODE_SECONDS

from . import selectors, services, tasks
from .models import KIND, Status
from .results import result_context

_HISTORY_PAGE = 10
_LAB_LIMITS = {"cpu": CODE_SECONDS, "memory": LIMITS.memory_mb, "figures": MOST_FOR_A_STEP}


@for_members
@require_safe
@never_cache
def chapter(request: HttpRequest, me: Enrollment) -> HttpResponse:
    progress = selectors.progress(me)
    topics = [(topic, selectors.in_topic(topic, progress)) for topic in me.course.topics.values()]
    placed = {entry.content.key for _topic, entries in topics for entry in entries}
    loose = [entry for key, entry in progress.items() if key not in placed]
    context = {
        "tab": "exercises",
        "topics": [(topic, entries) for topic, entries in [(None, loose), *topics] if entries],
        "total": len(progress),
        "passed": sum(entry.passed for entry in progress.values()),
        "next": selectors.next_to_do(progress.values()),
        "earlier": () if me.is_staff else selectors.work_not_listed(me),
    }
    return TemplateResponse(request, "exercises/chapter.html", context)


@for_members
@require_safe
@never_cache
def labs(request: HttpRequest, me: Enrollment) -> HttpResponse:
    context = {"tab": "labs", "entries": selectors.progress(me, LAB).values()}
    return TemplateResponse(request, "exercises/labs.html", context)


@for_members
@require_safe
@never_cache  # Or the Back button would bring an old draft back, to be saved over the new one.
def workbench(request: HttpRequest, me: Enrollment, slug: str) -> HttpResponse:
    student_exercise = selectors.student_exercise_of(me, slug)
    tasks.draw_ahead(student_exercise.content.id, me.seed_for(student_exercise.content))
    page = Paginator(selectors.history(student_exercise), _HISTORY_PAGE).get_page(1)
    if page:
        services.ask_for_explanation(page[0])
    draft = selectors.draft_of(student_exercise)
    is_lab = isinstance(student_exercise.content, LabContent)
    context = {
        "tab": "labs" if is_lab else "exercises",
        "content": student_exercise.content,
        "slug": slug,
        "lab_limits": _LAB_LIMITS,
        "editor": {
            "code": draft.code,
            "version": draft.version,
            "starter": student_exercise.content.starter,
            "earlier": selectors.earlier_code(student_exercise, request.GET.get("from", "")),
        },
        "source_limit": _limit(".py"),
        "notebook_limit": _limit(".ipynb"),
        "history": page,
        "past_drafts": selectors.past_drafts(student_exercise),
        **_destinations(request, student_exercise),
        **(result_context(page[0], caller(request)) if page else {}),
    }
    return TemplateResponse(request, f"exercises/{student_exercise.content.kind}.html", context)


@for_members
@require_safe
@never_cache
def history(request: HttpRequest, me: Enrollment, slug: str) -> HttpResponse:
    student_exercise = selectors.student_exercise_of(me, slug)
    page = Paginator(selectors.history(student_exercise), _HISTORY_PAGE).get_page(
        request.GET.get("page")
    )
    context = {
        "slug": slug,
        "history": page,
        "past_drafts": selectors.past_drafts(student_exercise),
    }
    return TemplateResponse(request, "exercises/history.html", context)


@for_members
@require_safe
@never_cache
def choices(request: HttpRequest, me: Enrollment, slug: str) -> HttpResponse:
    context = _destinations(request, selectors.student_exercise_of(me, slug))
    return TemplateResponse(request, "exercises/destinations.html", context)


@require_safe
@never_cache
def submission(request: HttpRequest, id: UUID) -> HttpResponse:
    evaluation = selectors.evaluation_or_404(caller(request), id)
    services.ask_for_explanation(evaluation)
    context = result_context(evaluation, caller(request))
    context["me"] = enrollments_of(caller(request)).filter(course=context["course"]).first()
    slug = evaluation.submission.slug
    context["is_offered"] = (
        context["me"]
        and slug in context["course"].problems
        and not is_hidden_from(context["me"], KIND, slug, arrived_at())
    )
    with timezone.override(context["course"].zone):
        return render(request, "exercises/submission.html", context)


def _destinations(
    request: HttpRequest, student_exercise: selectors.StudentExercise
) -> dict[str, Any]:
    places = set_items(
        student_exercise.enrollment, student_exercise.content.kind, student_exercise.content.key
    )
    used = partial(selectors.attempts_used, student_exercise.enrollment)
    context = destinations(places, used, arrived_at(), request.GET.get("assignment"))
    if "assignment" not in request.GET and context["may_practice"] and context["destinations"]:
        item = context["destinations"][0].item
        last = (
            selectors.work_on(student_exercise.enrollment, item)
            .order_by("submission__received_at")
            .last()
        )
        if item.assignment.keep == Keep.LAST and last and last.status == Status.PASSED:
            context["chosen"] = ""  # Or an experiment would replace the pass.
    return context


def _limit(suffix: str) -> dict[str, object]:
    message = intake.too_large(suffix).message(reader_language())
    return {"bytes": intake.size_limit(suffix), "message": message}
