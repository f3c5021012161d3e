import secrets
import uuid
from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from eigengrade.accounts import audit
from eigengrade.accounts.models import Action, User
from eigengrade.courses.models import Course, Enrollment, Extension, Role, SectionTimes
from eigengrade.web.undo import Snapshot, row_of

from .zones import leave_zone

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # None that look alike on a projector.


def log(
    me: Enrollment,
    action: Action,
    subject: object = "",
    changes: Iterable[audit.Change] = (),
    before: Snapshot | None = None,
) -> None:
    """With the rows as they were `before`, the action can be undone."""
    undo = before.changes() if before else None
    audit.record(me.user, me.course_id, action, subject, changes, undo)


def lock(course: Course) -> None:
    """Changes to one course take turns. On SQLite, the transaction is itself the lock."""
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)


@transaction.atomic
def open_course(user: User, course: Course) -> Enrollment:
    """Saves a new course, with this user as its instructor."""
    course.save()
    me = course.enrollments.create(
        user=user, role=Role.INSTRUCTOR, name=user.get_full_name(), email=user.email
    )
    log(me, Action.COURSE_SAVED, course)
    return me


@transaction.atomic
def create_course(user: User, course: Course) -> None:
    open_course(user, course)
    course.categories.create(name=_("Homework"), weight=100)


@transaction.atomic
def save_course(
    me: Enrollment, course: Course, changes: list[audit.Change], *, keeps_clock_times: bool = False
) -> None:
    lock(course)
    extensions = Extension.objects.filter(assignment__course=course)
    sections = SectionTimes.objects.filter(assignment__course=course)
    before = Snapshot(row_of(course), course.assignments.all(), extensions, sections)
    if (old := Course.objects.get(pk=course.pk)).time_zone != course.time_zone:
        leave_zone(course, old.zone, timezone.now(), keeps_clock_times=keeps_clock_times)
    course.save(update_fields=["title", "time_zone", "exam_date"])
    log(me, Action.COURSE_SAVED, course, changes, before)


@transaction.atomic
def set_join_code(me: Enrollment, *, is_on: bool) -> None:
    course, before = me.course, Snapshot(row_of(me.course))
    course.join_code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(10 if is_on else 0))
    course.save(update_fields=["join_code"])
    log(me, Action.JOINING_CHANGED, "", [(gettext_lazy("Join code"), "", is_on)], before)


@transaction.atomic
def void_links(me: Enrollment) -> None:
    before = Snapshot(row_of(me.course))
    me.course.link_salt = uuid.uuid4()
    me.course.save(update_fields=["link_salt"])
    log(me, Action.JOINING_CHANGED, "", [(gettext_lazy("Replace all links"), "", True)], before)
