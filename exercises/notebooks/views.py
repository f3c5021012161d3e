"""Downloading a starter, approving a notebook's code, and one upload for a whole assignment."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from eigengrade.accounts import device_codes
from eigengrade.accounts.authentication import caller
from eigengrade.chapters.chapter import Problem
from eigengrade.courses.access import for_members
from eigengrade.courses.destinations import Destination
from eigengrade.courses.models import Enrollment
from eigengrade.courses.selectors import enrollments_of, set_items, terms_of
from eigengrade.web.arrival import arrived_at
from eigengrade.web.forms import posted, refusals_on
from eigengrade.web.language import reader_language
from eigengrade.web.refusals import Invalid
from exercises.selectors import attempts_used, student_exercise_of, work_on
from exercises.uploads import source_from_upload
from grader.intake import Refusal

from . import services
from .starter import starter_notebook


class CodeForm(forms.Form):
    code = forms.CharField(
        label=gettext_lazy("The code that your notebook shows"),
        max_length=30,
        widget=forms.TextInput({"autofocus": "", "autocomplete": "off", "spellcheck": "false"}),
    )


@for_members
@require_safe
def starter(request: HttpRequest, me: Enrollment, slug: str) -> HttpResponse:
    problem, now = student_exercise_of(me, slug).content, arrived_at()
    places = (p for p in set_items(me, problem.kind, problem.key) if p.terms.is_open(now))
    offered = {str(place.item.assignment_id): place.item.assignment for place in places}
    chosen = offered.get(request.GET.get("assignment", ""))
    return starter_notebook(request, me, [problem], chosen, problem.key)


@for_members
@require_safe
def assignment_starter(request: HttpRequest, me: Enrollment, assignment: UUID) -> HttpResponse:
    found, problems = services.set_in(me, assignment, arrived_at())
    return starter_notebook(request, me, [*problems.values()], found, found.title)


@for_members
@never_cache
def upload(request: HttpRequest, me: Enrollment, assignment: UUID) -> HttpResponse:
    now = arrived_at()
    found, problems = services.set_in(me, assignment, now)
    if request.method == "POST":
        ticked = request.POST.getlist("problems")
        _hand_in(request, me, assignment, [p for p in problems.values() if p.key in ticked])
        return redirect(request.path)
    terms = terms_of(me, found)
    rows = [
        (
            problem,
            Destination(item, terms.for_item(item), attempts_used(me, item), now),
            work_on(me, item).order_by("submission__received_at").defer("report").last(),
        )
        for item, problem in problems.items()
    ]
    context = {
        "tab": "home",
        "assignment": found,
        "terms": terms,
        "is_open": terms.is_open(now),
        "rows": rows,
        "is_grading": any(latest and latest.is_pending for *_rest, latest in rows),
    }
    return TemplateResponse(request, "exercises/notebooks/upload.html", context)


def _hand_in(request: HttpRequest, me: Enrollment, assignment: UUID, chosen: list[Problem]) -> None:
    if not ((files := request.FILES.getlist("file")) and chosen):
        raise Invalid("invalid", _("Choose a file, and tick what it is for."))
    try:
        source = source_from_upload(files[0])
    except Refusal as refusal:
        raise Invalid(refusal.key, refusal.message(reader_language())) from None
    outcomes = services.submit_all(me, chosen, source, assignment, files[0])
    if count := sum(not outcome.remark for outcome in outcomes):
        messages.success(request, _("Handed in: %(count)d.") % {"count": count})
    for problem, _job, remark in (outcome for outcome in outcomes if outcome.remark):
        messages.warning(request, f"{problem.title[reader_language()]}{_(': ')}{remark}")


@never_cache
def connect(request: HttpRequest) -> HttpResponse:
    """The code is always typed, so that a link from someone else cannot approve theirs."""
    user, form, now = caller(request), CodeForm(posted(request)), arrived_at()
    with refusals_on(form):
        if form.is_valid():
            code = device_codes.find_code(user, form.cleaned_data["code"], now)
            if code and (me := enrollments_of(user).filter(course=code.course).first()):
                device_codes.approve(user, code, f"{_('Notebook')} · {me.course.title}", now)
                message = _("Connected to %(course)s for eight hours. Go back to your notebook.")
                messages.success(request, message % {"course": me.course.title})
                return redirect("account")
            form.add_error("code", _("No notebook of your courses is waiting with that code."))
    lead = _(
        "Type a code only if your own notebook shows it. That notebook can then check and submit "
        "work as you, in one course, for eight hours."
    )
    context = {"title": _("Connect a notebook"), "lead": lead, "button": _("Approve"), "form": form}
    return render(request, "form.html", context)
