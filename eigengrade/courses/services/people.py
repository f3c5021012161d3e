"""What instructors do to enrollments."""

from django.db import transaction
from django.utils.translation import gettext as _

from eigengrade.accounts import audit
from eigengrade.accounts.models import Action
from eigengrade.courses.models import Enrollment, Role
from eigengrade.web.refusals import Refused
from eigengrade.web.undo import Snapshot, row_of

from .courses import lock, log


@transaction.atomic
def save_person(me: Enrollment, person: Enrollment, changes: list[audit.Change]) -> None:
    lock(me.course)
    others = me.course.enrollments.exclude(public_id=person.public_id)
    if person.student_id and others.filter(student_id__iexact=person.student_id).exists():
        raise Refused("id_taken", _("Someone else in this course has that student ID."))
    holders = me.course.enrollments.exclude(email="").filter(email__iexact=person.email)
    if holders.exists() and not holders.filter(public_id=person.public_id).exists():
        raise Refused("email_taken", _("Someone else in this course has that email."))
    # Not the user: the enrollment may have been claimed since it was read.
    fields = ["name", "student_id", "email", "section", "role", "time_factor"]
    before = Snapshot(row_of(person))
    person.save(update_fields=fields if person.pk else None)
    require_an_instructor(me)
    log(me, Action.PERSON_SAVED, person, changes, before)


@transaction.atomic
def set_dropped(me: Enrollment, person: Enrollment, *, is_dropped: bool) -> None:
    """Their work and grades are kept either way."""
    lock(me.course)
    before = Snapshot(row_of(person))
    person.is_dropped = is_dropped
    person.save(update_fields=["is_dropped"])
    require_an_instructor(me)
    log(me, Action.DROPPED if is_dropped else Action.RESTORED, person, before=before)


def require_an_instructor(me: Enrollment) -> None:
    instructors = me.course.enrollments.filter(role=Role.INSTRUCTOR, is_dropped=False)
    if not instructors.exclude(user=None).exists():
        raise Refused("last_instructor", _("A course must keep at least one instructor."))
