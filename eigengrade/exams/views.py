"""A student's page for an exam, and the live page of its staff."""

from collections import Counter
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from eigengrade.accounts import audit
from eigengrade.courses.access import for_instructors, for_members, for_staff
from eigengrade.courses.deadlines import terms_for
from eigengrade.courses.models import Enrollment
from eigengrade.courses.selectors import terms_of
from eigengrade.courses.services.assignments import remove_section_times, set_section_times
from eigengrade.gradebook.activities import titles
from eigengrade.web.arrival import arrived_at
from eigengrade.web.forms import posted

from . import services
from .forms import MinutesForm, SectionTimesForm
from .selectors import candidates, exam_or_404, parts_of


@for_members
@never_cache
def exam(request: HttpRequest, me: Enrollment, assignment: UUID) -> HttpResponse:
    found, now = exam_or_404(me, assignment), arrived_at()
    if request.method == "POST":
        services.start(me, found, request.POST.get("code", ""), now)
        return redirect(request.path)
    terms = terms_of(me, found)
    if is_running := bool(terms.sitting and not terms.sitting.finished_at and terms.is_open(now)):
        services.open_quizzes(me, now)
    context = {
        "tab": "home",
        "exam": found,
        "terms": terms,
        "now": now,
        "is_running": is_running,
        "may_start": terms.may_start(now),
        "parts": parts_of(me) if is_running else (),
        "titles": titles(me.course) if is_running else {},
    }
    return TemplateResponse(request, "exams/exam.html", context)


@for_members
@require_POST
def finish(request: HttpRequest, me: Enrollment, assignment: UUID) -> HttpResponse:
    found = exam_or_404(me, assignment)
    if me.sitting and me.sitting.assignment == found:
        services.finish(me, arrived_at())
    return redirect("exam", me.course_id, assignment)


@for_members
@require_safe
@never_cache
def clock(request: HttpRequest, me: Enrollment, assignment: UUID) -> HttpResponse:
    """Asking is also what tells staff that the student is there."""
    exam_or_404(me, assignment)
    running = getattr(request, "exam", None)
    return JsonResponse({"seconds": running.seconds_left if running else None})


@for_staff
@never_cache
def live(request: HttpRequest, me: Enrollment, assignment: UUID) -> HttpResponse:
    found, now = exam_or_404(me, assignment), arrived_at()
    form = MinutesForm(posted(request), me.course)
    if form.is_valid():
        services.give_minutes(
            me, found, form.cleaned_data["student"], form.cleaned_data["minutes"], now
        )
        messages.success(request, _("Saved."))
        return redirect(request.path)
    listed = candidates(found, now)
    context = {
        "tab": "assignments",
        "assignment": found,
        "terms": terms_for(found, None),
        "form": form,
        "candidates": listed,
        "counts": Counter(each.state for each in listed),
    }
    template = "exams/candidates.html" if "part" in request.GET else "exams/live.html"
    return TemplateResponse(request, template, context)


@for_instructors
def sections(request: HttpRequest, me: Enrollment, assignment: UUID) -> HttpResponse:
    found = exam_or_404(me, assignment)
    if "remove" in request.POST:
        remove_section_times(
            me, get_object_or_404(found.section_times, section=request.POST["remove"])
        )
        return redirect(request.path)
    form = SectionTimesForm(posted(request), found)
    if form.is_valid():
        set_section_times(me, form.instance, audit.changes_in(form, is_new=True))
        return redirect(request.path)
    context = {
        "tab": "assignments",
        "title": _("Sections with their own times"),
        "lead": _("Any other student sits it at the exam's own time."),
        "form": form,
        "exam": found,
    }
    return TemplateResponse(request, "exams/sections.html", context)
