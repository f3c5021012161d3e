"""An instructor's pages: the marks that differ from the LMS, and its roster."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from eigengrade.courses.access import for_instructors
from eigengrade.courses.models import Enrollment
from eigengrade.lti import columns, grades, roster, sending, targets, ties
from eigengrade.lti.hosts import CallFailed
from eigengrade.lti.models import Tie


@for_instructors
def overview(request: HttpRequest, me: Enrollment) -> HttpResponse:
    tie = Tie.objects.filter(course=me.course).first()
    if tie and request.method == "POST":
        try:
            _do(request, me, tie)
        except CallFailed as failure:
            messages.error(request, str(failure))
        return redirect("lms", me.course_id)
    context: dict[str, object] = {"tie": tie, "tab": "settings"}
    if tie:
        differing = [cell for cell in grades.cells(tie, timezone.now()) if cell.difference]
        context["page"] = Paginator(differing, 100).get_page(request.GET.get("page"))
        context["without_column"] = grades.without_column(tie)
    return TemplateResponse(request, "lti/overview.html", context)


def _do(request: HttpRequest, me: Enrollment, tie: Tie) -> None:
    match request.POST.get("do", ""):
        case "roster":
            roster.apply(me, tie, roster.fetch(tie), request.POST.getlist("ticked"))
            messages.success(request, _("The roster is up to date."))
        case "compare":
            columns.compare(tie)
            messages.success(request, _("The LMS's grades were read."))
        case "send":
            sending.send_again(tie)
            messages.success(request, _("They will be sent in a moment."))
        case "untie":
            ties.untie(me, tie)
        case target if assignment := targets.assignment_in(me.course, target):
            columns.make(tie, assignment)
            messages.success(request, _("Saved."))


@for_instructors
@require_safe
def preview(request: HttpRequest, me: Enrollment) -> HttpResponse:
    tie = get_object_or_404(Tie, course=me.course)
    try:
        plan = roster.plan(me, tie, roster.fetch(tie))
    except CallFailed as failure:
        messages.error(request, str(failure))
        return redirect("lms", me.course_id)
    return TemplateResponse(request, "lti/roster.html", {"plan": plan, "tab": "people"})
