"""What an instructor does: ask for a proof, publish its version, and take an exercise back."""

import uuid
from datetime import timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from eigengrade.accounts.models import Action
from eigengrade.courses.models import CODE, Course, Enrollment, ExerciseVersion, Item, OwnExercise
from eigengrade.courses.services.admission import check_rate, lock_enrollment
from eigengrade.courses.services.courses import lock, log
from eigengrade.web.language import reader_language
from eigengrade.web.refusals import Refused, Throttled
from eigengrade.web.undo import Snapshot, row_of
from exercises import tasks
from exercises.models import PENDING, Proof
from grader.one_file.proof import sentence

from .proving import add_version, course_faults

MOST_PENDING = 3  # For each instructor.


@transaction.atomic
def start_proof(me: Enrollment, source: str, based_on: int | None = None) -> Proof:
    """Or finds the one that is under way for this file."""
    lock_enrollment(me)
    pending = list(me.proofs.filter(status__in=PENDING))
    if same := next((proof for proof in pending if proof.source == source), None):
        return same
    if len(pending) >= MOST_PENDING:
        message = _("You have %(count)d files waiting to be proved. Send this once one is done.")
        raise Throttled("queue_full", message % {"count": len(pending)}, retry_after=10)
    check_rate(me.proofs.filter(created_at__gt=timezone.now() - timedelta(minutes=1)).count())
    proof = me.proofs.create(source=source, based_on=based_on, rank=len(pending))
    transaction.on_commit(lambda: tasks.wake("proofs"), robust=True)
    return proof


def published(version: ExerciseVersion) -> OwnExercise | None:
    """What the course offers under this version's key. It may be another version."""
    return OwnExercise.objects.filter(pk=version.content.id).select_related("version").first()


@transaction.atomic
def publish(me: Enrollment, version: ExerciseVersion, topic: str, *, is_for_practice: bool) -> None:
    """Work that was handed in keeps the version that judged it, until it is regraded."""
    lock(me.course)
    for fault in course_faults(me.course, version.description):  # Its chapters may have changed.
        raise Refused("invalid", sentence(fault, reader_language()))
    version.refresh_from_db(fields=["number"])
    if not version.number:
        others = me.course.exercise_versions.filter(key=version.key)
        version.number = (others.aggregate(last=Max("number"))["last"] or 0) + 1
        version.save(update_fields=["number"])
    old, before = published(version), Snapshot(me.course.own_exercises.all())
    offer = {"version": version, "topic": topic, "is_for_practice": is_for_practice}
    me.course.own_exercises.update_or_create(pk=version.content.id, defaults=offer)
    Course.objects.filter(pk=me.course_id).update(has_own_exercises=True)
    if before.changes():
        changes = [
            (gettext_lazy("Version"), old and old.version.number, version.number),
            (gettext_lazy("Topic"), old.topic if old else "", topic),
            (gettext_lazy("Offer it for practice"), old and old.is_for_practice, is_for_practice),
        ]
        differing = [change for change in changes if change[1] != change[2]]
        log(me, Action.EXERCISE_PUBLISHED, version.key, differing, before)


@transaction.atomic
def withdraw(me: Enrollment, own: OwnExercise) -> None:
    """Its versions stay, and so does the work on them."""
    lock(me.course)
    require_not_set(me.course, {own.key})
    before = Snapshot(row_of(own))
    if row_of(own).delete()[0]:
        log(me, Action.EXERCISE_WITHDRAWN, own, before=before)


def require_not_set(course: Course, keys: set[str]) -> None:
    items = Item.objects.filter(assignment__course=course, kind__in=CODE, is_removed=False)
    if item := items.filter(key__in=keys).first():
        message = _("%(title)s has this exercise. Take it out of there first.")
        raise Refused("in_use", message % {"title": item.assignment})


def copy_own_exercises(old: Course, new: Course) -> None:
    """The published version of each becomes the new course's first."""
    for own in old.own_exercises.select_related("version"):
        version = own.version
        version.pk, version.course, version.number, version.based_on = uuid.uuid4(), new, 1, None
        add_version(version)
        own.pk, own.course, own.version = version.content.id, new, version
        own.save(force_insert=True)
    Course.objects.filter(pk=new.pk).update(has_own_exercises=old.has_own_exercises)
