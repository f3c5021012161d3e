"""A thread with the work that it is about, and the list of threads."""

from typing import Any
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from eigengrade.accounts.authentication import caller
from eigengrade.courses.access import for_members
from eigengrade.courses.models import CODE, FILE, QUIZ, Enrollment
from eigengrade.gradebook.activities import titles, titles_for
from eigengrade.web.arrival import arrived_at
from eigengrade.web.forms import posted, refusals_on
from exercises.models import Evaluation
from exercises.results import result_context

from . import services
from .models import GENERAL, Message
from .selectors import threads_in

_PAGE = 50


class MessageForm(forms.Form):
    text = forms.CharField(
        label=gettext_lazy("Message"), max_length=4000, widget=forms.Textarea({"rows": 4})
    )
    asks_for_regrade = forms.BooleanField(
        label=gettext_lazy("I am asking for a regrade"), required=False
    )


@for_members
@never_cache
def thread(request: HttpRequest, me: Enrollment, person: UUID, kind: str, key: str) -> HttpResponse:
    student = get_object_or_404(me.course.enrollments, public_id=person)
    if student.is_staff or not (student == me or me.is_staff):
        raise Http404
    said, work = list(services.thread_of(student, kind, key)), _work(student, kind, key)
    title = title_of(titles_for(me, arrived_at()), kind, key)
    if not (title or said or work.exists()):
        raise Http404
    asked = [request.GET.get("work"), *(str(message.work) for message in said[::-1])]
    by_id = {str(id): id for id in work.values_list("pk", flat=True)}
    shown = next((by_id[id] for id in [*asked, *by_id] if id in by_id), None)
    form = MessageForm(posted(request))
    if me.is_staff or not shown:
        del form.fields["asks_for_regrade"]
    with refusals_on(form):
        if "settle" in request.POST and me.is_staff:
            services.settle(student, kind, key)
            return redirect("inbox", me.course_id)
        if form.is_valid():
            about = {"kind": kind, "key": key, "work": shown}
            services.write(me, student, request.build_absolute_uri, **about, **form.cleaned_data)
            return redirect(f"{request.path}#reply")
    if student == me:
        Message.objects.filter(pk__in=[m.pk for m in said], is_from_staff=True).update(
            is_open=False
        )
    context = {
        **_shown(request, kind, work, shown),
        "tab": "inbox",
        "title": title or title_of(titles(me.course), kind, key) or key,
        "student": student,
        "said": said,
        "is_waiting": any(message.is_open and not message.is_from_staff for message in said),
        "form": form,
    }
    return TemplateResponse(request, "threads/thread.html", context)


@for_members
@require_safe
@never_cache
def inbox(request: HttpRequest, me: Enrollment) -> HttpResponse:
    """For staff, a thread that is only their own mailing is left out."""
    messages = me.messages.all()
    if me.is_staff:
        messages = Message.objects.filter(enrollment__course=me.course, outreach=None)
    page = Paginator(threads_in(messages), _PAGE).get_page(request.GET.get("page"))
    last = Message.objects.select_related("enrollment", "author").in_bulk([t["last"] for t in page])
    named = titles(me.course)
    rows = [(t, last[t["last"]], title_of(named, t["kind"], t["key"]) or t["key"]) for t in page]
    context = {"tab": "inbox", "page": page, "rows": rows, "general": GENERAL}
    return TemplateResponse(request, "threads/inbox.html", context)


def title_of(named: dict[tuple[str, str], str], kind: str, key: str) -> str:
    return _("About the course") if (kind, key) == GENERAL else named.get((kind, key), "")


def _work(student: Enrollment, kind: str, key: str) -> QuerySet[Any]:
    """Newest first."""
    if kind in CODE:
        return student.submissions.filter(exercise__key=key).order_by("-received_at")
    if kind == QUIZ:
        return student.quiz_attempts.filter(quiz=key).order_by("-started_at")
    return student.hand_ins.filter(item__kind=kind, item__key=key).order_by("-received_at")


def _shown(request: HttpRequest, kind: str, work: QuerySet[Any], id: UUID | None) -> dict[str, Any]:
    if not id:
        return {}
    if kind in CODE:
        evaluation = Evaluation.objects.get(submission=id, is_current=True)
        context = result_context(evaluation, caller(request)) | {"is_in_thread": True}
        return context | {
            "work_template": "exercises/work.html",
            "item": evaluation.submission.item,
        }
    template = "handins/attempts.html" if kind == FILE else "quizzes/attempts.html"
    return {"work_template": template, "attempts": work, "item": work.get(pk=id).item}
