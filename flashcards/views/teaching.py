"""The class's reviewing, as its staff see it, and the topics that are open."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from eigengrade.accounts import audit
from eigengrade.courses.access import for_instructors, for_staff, in_turn
from eigengrade.courses.models import Enrollment
from eigengrade.courses.selectors import students_of
from eigengrade.web.conflicts import versioned
from eigengrade.web.forms import posted
from flashcards import authoring, participation
from flashcards.conditions import Conditions
from flashcards.forms import TopicsForm


@for_staff
@require_safe
def deck(request: HttpRequest, me: Enrollment) -> HttpResponse:
    course = me.course
    today = Conditions(course.time_zone).study_day(timezone.now())
    students = participation.with_their_days(students_of(course), today)
    context = {
        "tab": "deck",
        "open_topics": len(course.topics.keys() - set(course.topics_locked_today)),
        "recent": participation.RECENT_DAYS,
        "by_day": participation.students_by_day(me, today),
        "forgotten": participation.most_forgotten(me),
        "page": Paginator(students, 50).get_page(request.GET.get("page")),
    }
    return TemplateResponse(request, "flashcards/deck.html", context)


@for_instructors
@in_turn
def topics(request: HttpRequest, me: Enrollment) -> HttpResponse:
    form = versioned(TopicsForm(posted(request), me.course))
    if form.is_valid():
        ticked = [key for key, is_open in form.cleaned_data.items() if is_open]
        authoring.open_topics(me, ticked, audit.changes_in(form))
        messages.success(request, _("Saved."))
        return redirect("deck", me.course_id)
    lead = _("New cards come from the ticked topics. A card that was begun stays in review.")
    context = {"tab": "deck", "title": _("Open topics"), "lead": lead, "form": form}
    return TemplateResponse(request, "form.html", context)
