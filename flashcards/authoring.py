"""Writing notes, and opening topics."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from eigengrade.accounts import audit
from eigengrade.accounts.models import Action
from eigengrade.courses.models import Course, Enrollment
from eigengrade.courses.services.courses import lock, log
from eigengrade.web.refusals import Refused
from eigengrade.web.undo import Snapshot, row_of

from .models import Learner, OwnNote

MOST_NOTES = 10_000  # Of a course, and of each student in it.


@transaction.atomic
def save_note(me: Enrollment, note: OwnNote) -> None:
    """Its cards keep their schedules."""
    before = Snapshot(row_of(note))
    save_notes(me.course, note.owner, [note])
    if not note.owner:
        action = Action.CARD_DELETED if note.is_deleted else Action.CARD_SAVED
        log(me, action, note, before=before)


@transaction.atomic
def save_notes(course: Course, owner: Enrollment | None, notes: list[OwnNote]) -> None:
    lock(course)
    changed = ("topic", "front", "back", "misconception", "is_deleted")
    OwnNote.objects.bulk_create(
        notes, 1000, update_conflicts=True, update_fields=changed, unique_fields=["id"]
    )
    _after_change(course, owner)


@transaction.atomic
def set_deleted(
    course: Course, owner: Enrollment | None, ids: list[UUID], *, is_deleted: bool
) -> None:
    """A note that comes back has its cards' schedules again."""
    lock(course)
    course.own_notes.filter(owner=owner, pk__in=ids).update(is_deleted=is_deleted)
    _after_change(course, owner)


def _after_change(course: Course, owner: Enrollment | None) -> None:
    check_room(course.own_notes.filter(owner=owner, is_deleted=False).count())
    readers = {"enrollment": owner} if owner else {"enrollment__course": course}
    Learner.objects.filter(**readers).update(stamp="")


def check_room(count: int) -> None:
    if count > MOST_NOTES:
        message = _("There is room for %(count)d cards of your own. Delete one first.")
        raise Refused("too_many", message % {"count": MOST_NOTES})


def delete_note(me: Enrollment, note: OwnNote) -> None:
    note.is_deleted = True
    save_note(me, note)


@transaction.atomic
def open_topics(me: Enrollment, topics: Collection[str], changes: list[audit.Change]) -> None:
    """These, and no others. One that stays locked keeps a release that is still to come."""
    before = Snapshot(row_of(me.course))
    me.course.locked_topics = [topic for topic in me.course.topics if topic not in topics]
    today, releases = str(timezone.localdate(timezone=me.course.zone)), me.course.card_releases
    me.course.card_releases = {
        t: day for t, day in releases.items() if t not in topics and day > today
    }
    me.course.save(update_fields=["locked_topics", "card_releases"])
    log(me, Action.TOPICS_OPENED, changes=changes, before=before)


def copy_course_notes(old: Course, new: Course) -> None:
    copied = ("topic", "front", "back", "misconception", "created_at")
    notes = old.own_notes.filter(owner=None, is_deleted=False).values(*copied)
    OwnNote.objects.bulk_create(OwnNote(course=new, **note) for note in notes)
