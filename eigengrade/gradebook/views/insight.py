from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from eigengrade.accounts.audit import changes_in
from eigengrade.courses import spreadsheets
from eigengrade.courses.access import for_instructors, for_staff, in_turn
from eigengrade.courses.models import Enrollment
from eigengrade.courses.selectors import sections_of
from eigengrade.gradebook.forms import OwnMistakeForm
from eigengrade.gradebook.insight import insight
from eigengrade.gradebook.insight_export import rows_of
from eigengrade.web.conflicts import versioned
from eigengrade.web.forms import posted
from exercises import course_mistakes
from exercises.models import OwnMistake, Submission
from exercises.selectors import student_exercise_of


@for_staff
@require_safe
def class_insight(request: HttpRequest, me: Enrollment) -> HttpResponse:
    return TemplateResponse(
        request, "gradebook/insight.html", {"tab": "insight", **_asked(request, me)}
    )


@for_staff
@require_safe
def download(request: HttpRequest, me: Enrollment, suffix: str) -> HttpResponse:
    name = f"insight-{timezone.localdate()}"
    return spreadsheets.download(rows_of(_asked(request, me)), name, suffix)


def _asked(request: HttpRequest, me: Enrollment) -> dict[str, Any]:
    sections, asked = sections_of(me.course), request.GET.get("section", "")
    found = insight(me.course, asked if asked in sections else "", timezone.now())
    return found | {"sections": sections}


@for_instructors
@in_turn
def own_mistake(request: HttpRequest, me: Enrollment, slug: str, behavior: str) -> HttpResponse:
    student_exercise = student_exercise_of(me, slug)
    alike = Submission.objects.filter(
        enrollment__course=me.course,
        exercise=student_exercise.exercise,
        evaluations__behavior=behavior,
    )
    example, which = alike.first(), {"exercise": student_exercise.exercise, "behavior": behavior}
    own = me.course.own_mistakes.filter(**which).first()
    if not (own or example):
        raise Http404
    form = versioned(OwnMistakeForm(posted(request), instance=own or OwnMistake(**which)))
    if "remove" in request.POST:
        course_mistakes.delete(me, form.instance)
    elif form.is_valid():
        course_mistakes.save(me, form.instance, changes_in(form, is_new=not own))
    else:
        context = {
            "tab": "insight",
            "title": _("Name this mistake"),
            "content": student_exercise.content,
        }
        context |= {"form": form, "example": example}
        return TemplateResponse(request, "gradebook/own_mistake.html", context)
    messages.success(request, _("Saved."))
    return redirect(reverse("insight", args=[me.course_id], fragment="alike"))
