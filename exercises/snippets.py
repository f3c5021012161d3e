"""Runs a lesson's block of code as the reader has edited it."""

from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from eigengrade.chapters.lab_feedback import describe_block
from eigengrade.courses.access import for_members
from eigengrade.courses.models import Enrollment
from eigengrade.courses.services.admission import check_rate, lock_enrollment
from eigengrade.courses.visibility import content_for
from eigengrade.web.language import reader_language
from eigengrade.web.refusals import Throttled
from grader.intake import source_from_text

from . import tasks
from .lab_reports import with_figures
from .models import PENDING, Snippet
from .queue.waiting import wait_for

_WAIT_SECONDS, _MOST_WAITING = 6, 2


@for_members
@require_POST
def start(request: HttpRequest, me: Enrollment, slug: str) -> HttpResponse:
    if not ((lesson := content_for(me).lessons.get(slug)) and lesson.runs):
        raise Http404
    code = source_from_text(request.POST.get("code", ""))
    with transaction.atomic():
        lock_enrollment(me)
        waiting = list(me.snippets.filter(status__in=PENDING))
        snippet = next((each for each in waiting if each.code == code), None)
        snippet = snippet or _add(me, slug, code, len(waiting))
    return _shown(request, snippet)


@for_members
@require_safe
@never_cache
def output(request: HttpRequest, me: Enrollment, snippet: UUID) -> HttpResponse:
    return _shown(request, get_object_or_404(me.snippets, pk=snippet))


def _add(me: Enrollment, slug: str, code: str, waiting: int) -> Snippet:
    if waiting >= _MOST_WAITING:
        raise Throttled("queue_full", _("Wait until your other code has run."), retry_after=5)
    check_rate(me.snippets.filter(created_at__gt=timezone.now() - timedelta(minutes=1)).count())
    transaction.on_commit(partial(tasks.wake, "snippets"), robust=True)
    return me.snippets.create(lesson=slug, code=code, rank=waiting)


def _shown(request: HttpRequest, snippet: Snippet) -> HttpResponse:
    wait_for(snippet, _WAIT_SECONDS)
    context: dict[str, object] = {"snippet": snippet}
    if snippet.report:
        [context["step"]] = with_figures(
            [describe_block(snippet.report, snippet.code, reader_language())]
        )
    return TemplateResponse(request, "exercises/snippet.html", context)
