"""Staff write to the students in a row of Insight, and later see who has recovered."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from eigengrade.courses.access import for_staff
from eigengrade.courses.models import EXERCISE, Course, Enrollment
from eigengrade.courses.selectors import sections_of, students_of
from eigengrade.courses.visibility import content_for_students, hidden_from_students
from eigengrade.web.forms import posted
from eigengrade.web.language import reader_language

from . import services
from .models import Outreach
from .selectors import About, recovered, students_in_row


class OutreachForm(forms.Form):
    text = forms.CharField(
        label=gettext_lazy("Message"), max_length=4000, widget=forms.Textarea({"rows": 5})
    )
    lesson = forms.ChoiceField(label=gettext_lazy("Link this lesson"), required=False)
    exercise = forms.ChoiceField(label=gettext_lazy("Link this exercise"), required=False)

    def __init__(
        self, data: Any, course: Course, about: str, key: str, row: list[Enrollment]
    ) -> None:
        hidden, language = hidden_from_students(course, EXERCISE, timezone.now()), reader_language()
        problems = {key: each for key, each in course.problems.items() if key not in hidden}
        taught = content_for_students(course)
        fitting = [
            p
            for p in problems.values()
            if key in (p.misconceptions if about == About.MISCONCEPTION else [p.key])
        ]
        exercise = (
            min(fitting, key=lambda p: (p.kind, p.is_extension, p.difficulty)).key
            if fitting
            else ""
        )
        lesson = taught.cleared_up_in.get(key, [course.content.topic_of(exercise)])[0]
        super().__init__(data, initial={"lesson": lesson, "exercise": exercise, "students": row})
        for name, offered in (
            ("lesson", [t for t in taught.topics if t.lesson]),
            ("exercise", problems.values()),
        ):
            choices = [(each.key, each.title[language]) for each in offered]
            self.fields[name].choices = [("", "—"), *choices]  # type: ignore[attr-defined]
        # Someone who has left the row since the page was opened is no reason to refuse it.
        students = (
            students_of(course) if data else course.enrollments.filter(pk__in=[s.pk for s in row])
        )
        self.fields["students"] = forms.ModelMultipleChoiceField(
            students, label=_("To"), to_field_name="public_id", widget=forms.CheckboxSelectMultiple
        )


def subject_of(course: Course, about: str, key: str) -> str:
    """In Markdown. Blank if the course has no such thing."""
    if about == About.ASSIGNMENT:
        return next((each.title for each in course.assignments.all() if str(each.pk) == key), "")
    if about == About.EXERCISE and (problem := course.problems.get(key)):
        return problem.title[reader_language()]
    entry = course.misconceptions.get(key) if about == About.MISCONCEPTION else None
    return entry.belief[reader_language()] if entry else ""


@for_staff
def compose(request: HttpRequest, me: Enrollment, about: str, key: str) -> HttpResponse:
    course, section = me.course, request.GET.get("section", "")
    if not (subject := subject_of(course, about, key)):
        raise Http404
    section = section if section in sections_of(course) else ""
    row = students_in_row(course, about, key, section, timezone.now())
    form = OutreachForm(posted(request), course, about, key, row)
    if form.is_valid():
        given = form.cleaned_data
        outreach = Outreach(
            course=course, about=about, key=key, lesson=given["lesson"], exercise=given["exercise"]
        )
        services.reach_out(
            me, outreach, given["students"], given["text"], request.build_absolute_uri
        )
        messages.success(request, _("Sent. Each student sees only their own message."))
        return redirect("outreach", course.pk, outreach.pk)
    context = {"tab": "insight", "title": _("Write to these students"), "subject": subject}
    return TemplateResponse(
        request, "threads/compose.html", context | {"form": form, "button": _("Send")}
    )


@for_staff
@require_safe
def sent(request: HttpRequest, me: Enrollment, outreach: UUID) -> HttpResponse:
    found = get_object_or_404(me.course.outreach, pk=outreach)
    better = recovered(found, timezone.now())
    said = list(found.messages.select_related("enrollment"))
    context = {
        "tab": "insight",
        "outreach": found,
        "subject": subject_of(me.course, found.about, found.key),
        "rows": sorted(((m, m.enrollment_id in better) for m in said), key=lambda row: row[1]),
        "recovered": len(better),
    }
    return TemplateResponse(request, "threads/sent.html", context)


@for_staff
@require_safe
def listing(request: HttpRequest, me: Enrollment) -> HttpResponse:
    page = Paginator(
        me.course.outreach.annotate(count=Count("messages")).order_by("-at"), 10
    ).get_page(request.GET.get("page"))
    now = timezone.now()
    rows = [
        (each, subject_of(me.course, each.about, each.key), len(recovered(each, now)))
        for each in page
    ]
    return TemplateResponse(
        request, "threads/outreach.html", {"tab": "insight", "page": page, "rows": rows}
    )
