from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from eigengrade.accounts import audit
from eigengrade.courses.access import for_instructors, for_members, in_turn
from eigengrade.courses.destinations import Destination, posted_assignment
from eigengrade.courses.markdown_fields import MarkdownField, by_language, in_both
from eigengrade.courses.models import FILE, Enrollment
from eigengrade.courses.selectors import set_items
from eigengrade.courses.visibility import names_its_items
from eigengrade.web.arrival import arrived_at
from eigengrade.web.conflicts import versioned
from eigengrade.web.forms import posted
from eigengrade.web.refusals import Invalid

from . import services
from .models import FileRequest

_ONE_TEXT = gettext_lazy("If blank, everyone reads the one text.")


class FileRequestForm(forms.Form):
    title = forms.CharField(label=gettext_lazy("Title"), max_length=200)
    instructions = MarkdownField(gettext_lazy("Instructions"), rows=8)
    title_zh = forms.CharField(
        label=gettext_lazy("Title, in Chinese"), max_length=200, required=False, help_text=_ONE_TEXT
    )
    instructions_zh = MarkdownField(
        gettext_lazy("Instructions, in Chinese"), 4, help_text=_ONE_TEXT
    )

    def __init__(self, data: Any, own: FileRequest) -> None:
        texts = by_language(own.title, "title") | by_language(own.instructions, "instructions")
        super().__init__(data, initial=texts)


@for_members
@never_cache
def hand_in(request: HttpRequest, me: Enrollment, slug: str) -> HttpResponse:
    asked, now = get_object_or_404(me.course.file_requests, key=slug), arrived_at()
    places = [place for place in set_items(me, FILE, slug) if names_its_items(place.terms, now)]
    if not (places or me.is_staff):
        raise Http404
    if request.method == "POST":
        files, assignment = request.FILES.getlist("file"), posted_assignment(request)
        if not (files and assignment):
            raise Invalid("invalid", _("Choose a file first."))
        if services.hand_in(me, slug, assignment, files[0].name or "", files[0].read(), now):
            messages.success(
                request, _("Handed in. Open it below to check that it is the right file.")
            )
        else:
            messages.info(request, _("That file had been handed in already."))
        return redirect(request.get_full_path())
    rows = [
        (Destination(place.item, place.terms, len(files), now), place.terms.is_open(now), files)
        for place in places
        for files in [list(services.handed_in(me, place.item))]
    ]
    context = {"tab": "home", "asked": asked, "rows": rows}
    return TemplateResponse(request, "handins/hand_in.html", context)


@for_instructors
@in_turn
def edit(request: HttpRequest, me: Enrollment, slug: str = "") -> HttpResponse:
    own = (
        get_object_or_404(me.course.file_requests, key=slug)
        if slug
        else FileRequest(course=me.course)
    )
    form = versioned(FileRequestForm(posted(request), own))
    if form.is_valid():
        own.title, own.instructions = (
            in_both(form.cleaned_data, n) for n in ("title", "instructions")
        )
        services.save_request(me, own, audit.changes_in(form, is_new=not slug))
        messages.success(request, _("Saved."))
        return redirect("assignments", me.course_id)
    context = {
        "tab": "assignments",
        "title": _("A file to hand in"),
        "lead": _(
            "A PDF, a picture or a notebook, which you mark. Give it points in an assignment."
        ),
        "form": form,
    }
    return TemplateResponse(request, "form.html", context)
