"""Upload, preview, apply. The preview's choices are in its address, so applying does just that."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.posting import posted, refusals_on
from courses.access import for_instructors
from courses.models import Enrollment, RosterFile
from courses.roster import tables
from courses.roster.forms import ColumnsForm, EncodingForm, UploadForm
from courses.roster.importing import apply_import, plan_import
from courses.roster.reading import find_layout, read_roster

_SHOWN = 200


@for_instructors
def upload(request: HttpRequest, me: Enrollment) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid() and form.cleaned_data["file"].size > tables.MAX_BYTES:
        form.add_error("file", str(tables.too_large()))
    if form.is_valid():
        RosterFile.objects.filter(created_at__lt=timezone.now() - timedelta(days=1)).delete()
        kept = me.course.roster_files.create(data=form.cleaned_data["file"].read())
        query = {"encoding": form.cleaned_data["encoding"]}
        return redirect(reverse("roster", args=[me.course_id, kept.id], query=query))
    context = {"tab": "people", "title": _("Import a roster"), "button": _("Preview"), "form": form}
    return TemplateResponse(request, "form.html", context)


@for_instructors
def preview(request: HttpRequest, me: Enrollment, file: UUID) -> HttpResponse:
    kept = get_object_or_404(me.course.roster_files, pk=file)
    encoding = EncodingForm({"encoding": request.GET.get("encoding", "utf-8-sig")})
    context: dict[str, Any] = {"tab": "people", "encoding": encoding}
    if encoding.is_valid():
        try:
            table = tables.read_table(bytes(kept.data), encoding.cleaned_data["encoding"])
            chosen = request.GET if "name" in request.GET else None
            context["columns"] = columns = ColumnsForm(chosen, found=find_layout(table))
            if (layout := columns.layout()).is_complete:
                roster = read_roster(table, layout)
                if request.method == "POST":
                    with refusals_on(encoding):
                        apply_import(me.user, me.course, roster, skip_bad="skip" in request.POST)
                        kept.delete()
                        messages.success(request, _("The roster is imported."))
                        return redirect("people", me.course_id)
                context["plan"] = plan = plan_import(me.course, roster)
                context["rows"] = list(zip(plan.students[:_SHOWN], plan.outcomes, strict=False))
                context["skipped"] = sorted(plan.skipped, key=lambda row: not row.is_bad)[:_SHOWN]
        except tables.Unreadable as error:
            encoding.add_error(None, str(error))
    return TemplateResponse(request, "courses/roster.html", context)
