"""A file of a student's, for them and their staff."""

from uuid import UUID

from csp.decorators import csp
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_safe

from eigengrade.accounts.authentication import caller
from eigengrade.courses.models import Attachment
from eigengrade.courses.selectors import enrollments_of, readable_by
from eigengrade.web.downloads import attachment as download

_SHOWN_IN_PLACE = ("application/pdf", "image/png", "image/jpeg", "image/webp")


@require_safe
def page(request: HttpRequest, attachment: UUID) -> HttpResponse:
    found = _or_404(request, attachment)
    course = found.enrollment.course
    me = enrollments_of(caller(request)).filter(course=course).first()
    return render(request, "courses/attachment.html", {"file": found, "me": me, "course": course})


@require_safe
@xframe_options_sameorigin
@csp({"default-src": ["'none'"], "frame-ancestors": ["'self'"]})  # type: ignore[arg-type]
def raw(request: HttpRequest, attachment: UUID) -> HttpResponse:
    """Only what a browser shows without running it is shown. Anything else is a download."""
    found = _or_404(request, attachment)
    if found.media_type in _SHOWN_IN_PLACE and "download" not in request.GET:
        return HttpResponse(bytes(found.data), found.media_type)
    return download(bytes(found.data), found.name)


def _or_404(request: HttpRequest, id: UUID) -> Attachment:
    return get_object_or_404(Attachment.objects.filter(readable_by(caller(request))), pk=id)
