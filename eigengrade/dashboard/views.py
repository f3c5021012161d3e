from datetime import timedelta
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from eigengrade.accounts.authentication import caller
from eigengrade.courses.access import for_instructors, for_members, for_staff
from eigengrade.courses.models import CARDS, Enrollment
from eigengrade.courses.selectors import open_findings
from eigengrade.courses.visibility import content_for
from eigengrade.gradebook.book import Book
from eigengrade.web.arrival import arrived_at
from eigengrade.web.forms import posted
from flashcards.sync import learner_of
from flashcards.today import Today

from .chapter import standings
from .forms import CopyForm
from .home import home_of
from .path import current, following, path_of
from .searching import LONGEST_QUERY, results_for
from .services import copy_course, first_day


@for_members
@require_safe
@never_cache
def home(request: HttpRequest, me: Enrollment) -> HttpResponse:
    now = arrived_at()
    today = Today(learner_of(me, now), now)
    context = home_of(me, today.findings, now) | {"tab": "home", "today": today}
    return TemplateResponse(request, "dashboard/home.html", context)


@for_members
@require_safe
@never_cache
def next_step(request: HttpRequest, me: Enrollment) -> HttpResponse:
    """Leads on from the step that `after` names: along the path, to the cards, and then home."""
    now, after = arrived_at(), request.GET.get("after", "")
    scores = current(Book(me.course, now).own_row(me), now)
    steps = path_of(me, scores, now)
    if after and not (scores and after in (step.name for step in steps)):  # They are reading ahead.
        steps = path_of(me, [], now, after.partition(":")[2])
    has_cards = bool(Today(learner_of(me, now), now).total_left)
    if step := following([each for each in steps if has_cards or each.kind != CARDS], after):
        return redirect(step.address)
    return redirect("review" if has_cards else "course", me.course_id)


@for_members
@require_safe
@never_cache
def chapter(request: HttpRequest, me: Enrollment) -> HttpResponse:
    query = request.GET.get("q", "").strip()[:LONGEST_QUERY]
    context: dict[str, object] = {"tab": "lessons", "query": query, "content": content_for(me)}
    if query:
        context["found"] = results_for(me, query)
    else:
        context["standings"] = standings(me, arrived_at())
    return TemplateResponse(request, "dashboard/chapter.html", context)


@for_staff
@require_safe
def students_home(request: HttpRequest, me: Enrollment, person: UUID) -> HttpResponse:
    student = get_object_or_404(me.course.enrollments, public_id=person)
    now = arrived_at()
    context = home_of(student, open_findings(student, now), now) | {"tab": "gradebook"}
    return TemplateResponse(request, "dashboard/home.html", context)


@for_instructors
def copy(request: HttpRequest, me: Enrollment) -> HttpResponse:
    if not caller(request).is_teacher:
        raise PermissionDenied
    start = (first_day(me.course) or timezone.localdate()) + timedelta(weeks=52)
    form = CopyForm(posted(request), initial={"title": me.course.title, "starts_on": start})
    if form.is_valid():
        new = copy_course(caller(request), me.course, **form.cleaned_data)
        return redirect("assignments", new.id)
    context = {
        "tab": "settings",
        "title": _("Copy for next term"),
        "lead": _("Assignments, quizzes and cards are copied. People and their work are not."),
        "button": _("Copy"),
        "form": form,
    }
    return TemplateResponse(request, "form.html", context)
