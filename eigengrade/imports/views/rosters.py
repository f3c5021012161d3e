"""Upload, preview, apply. The preview's choices are in its address, so applying does just that."""

from datetime import timedelta
from urllib.parse import urlencode
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from eigengrade.courses.access import for_instructors
from eigengrade.courses.models import Enrollment
from eigengrade.courses.roster import tables
from eigengrade.courses.roster.forms import UploadForm
from eigengrade.imports.models import Kind, State, Upload
from eigengrade.imports.rosters import columns_form, encoding_form, layout_in
from eigengrade.imports.uploads import keep, start_importing, start_reading
from eigengrade.web.forms import posted

from .uploading import progress, uploaded

_FRESH_FOR = timedelta(seconds=15)


@for_instructors
def roster(request: HttpRequest, me: Enrollment, upload: UUID | None = None) -> HttpResponse:
    page = {"tab": "people", "title": _("Import a roster")}
    if not upload:
        return _upload(request, me, page)
    kept, query = uploaded(me, upload, Kind.ROSTER), request.GET.urlencode()
    if kept.state == State.READY and _is_outdated(request, kept):
        start_reading(kept, query=query)
        kept = uploaded(me, upload, Kind.ROSTER)
    if request.method == "POST" and "plan" in kept.summary:
        start_importing(kept, query=query, skip_bad="skip" in request.POST)
        kept = uploaded(me, upload, Kind.ROSTER)
    if kept.state != State.READY:
        return progress(request, kept, page, _("The roster is imported."))
    encoding, found = encoding_form(query), layout_in(kept.summary)
    if problem := kept.problem or kept.summary.get("problem"):
        encoding.add_error(None, problem)
    notices = kept.summary.get("plan", {}).get("notices", [])
    context = {
        **page,
        "encoding": encoding,
        "columns": found
        and columns_form(query, found, [notice["otherwise"] for notice in notices]),
        "plan": kept.summary.get("plan"),
    }
    return TemplateResponse(request, "imports/roster.html", context)


def _is_outdated(request: HttpRequest, kept: Upload) -> bool:
    """A preview depends on its address, its language, and who is in the course by now."""
    is_old = timezone.now() - kept.changed_at > _FRESH_FOR or kept.language != get_language()
    is_another = kept.options.get("query") != request.GET.urlencode()
    return is_another or (is_old and request.method == "GET")


def _upload(request: HttpRequest, me: Enrollment, page: dict[str, str]) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid() and form.cleaned_data["file"].size > tables.MAX_BYTES:
        form.add_error("file", str(tables.too_large()))
    if form.is_valid():
        file, query = (
            form.cleaned_data["file"],
            urlencode({"encoding": form.cleaned_data["encoding"]}),
        )
        keep(kept := Upload(enrollment=me, kind=Kind.ROSTER, name=file.name, data=file.read()))
        start_reading(kept, query=query)
        return redirect(f"{request.path}{kept.id}/?{query}")
    return TemplateResponse(request, "form.html", {**page, "button": _("Preview"), "form": form})
