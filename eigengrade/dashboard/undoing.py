"""Takes back an entry of a course's audit log."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from eigengrade.accounts import audit
from eigengrade.accounts.models import Action, AuditEntry
from eigengrade.courses.access import for_staff
from eigengrade.courses.models import Course, Enrollment, Item
from eigengrade.courses.services.courses import lock
from eigengrade.courses.services.people import require_an_instructor
from eigengrade.marking.findings import refresh_findings
from eigengrade.marking.models import HandMark
from eigengrade.web.referer import came_from
from eigengrade.web.undo import restore
from exercises.own.services import require_not_set
from flashcards.models import Learner, OwnNote

from .course_chapters import check_change

# What an assistant may do, and so may take back.
_ASSISTANTS = (
    Action.OVERRIDDEN,
    Action.OVERRIDE_REMOVED,
    Action.EXTENDED,
    Action.EXTENSION_REMOVED,
    Action.RUBRIC_SAVED,
    Action.MARK_CHANGED,
)


@transaction.atomic
def undo(me: Enrollment, entry: AuditEntry) -> None:
    lock(me.course)
    entry.refresh_from_db()
    if not entry.undo:
        return
    before = Course.objects.get(pk=me.course_id)
    offered, done = set(before.own), restore(entry.undo)
    after = Course.objects.get(pk=me.course_id)
    check_change(before, after)
    require_not_set(after, offered - set(after.own))
    require_an_instructor(me)
    if any(label == OwnNote._meta.label for label, *_rest in done):
        Learner.objects.filter(enrollment__course=me.course).update(stamp="")
    if any(label.startswith(("marking.", Item._meta.label)) for label, *_rest in done):
        refresh_findings(me.course, HandMark.objects.filter(enrollment__course=me.course))
    entry.undo = None
    entry.save(update_fields=["undo"])
    what = (gettext_lazy("What was undone"), "", [Action(entry.action).label])
    redo = done if me.is_instructor else None
    audit.record(me.user, me.course_id, Action.UNDONE, entry.subject, [what], redo)


@for_staff
@require_POST
def undo_entry(request: HttpRequest, me: Enrollment, entry: int) -> HttpResponse:
    entries = AuditEntry.objects.filter(course=me.course_id)
    if not me.is_instructor:
        entries = entries.filter(actor=me.user, action__in=_ASSISTANTS)
    undo(me, get_object_or_404(entries, pk=entry))
    messages.success(request, _("Undone."))
    return redirect(came_from(request) or "home")
