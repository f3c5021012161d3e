from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import ProtectedError
from django.utils import timezone
from django.utils.translation import gettext as _

from eigengrade.accounts import audit
from eigengrade.accounts.models import Action
from eigengrade.courses.models import (
    Assignment,
    Category,
    Enrollment,
    Extension,
    Item,
    SectionTimes,
)
from eigengrade.courses.naming import unused
from eigengrade.web.refusals import Refused
from eigengrade.web.undo import Snapshot, deleted_with, row_of

from .courses import lock, log

Changes = list[audit.Change]


@transaction.atomic
def save_assignment(
    me: Enrollment,
    assignment: Assignment,
    items: Sequence[Item],
    changes: Changes,
) -> None:
    """`items` are not saved, and say what it is to have, in order."""
    lock(me.course)
    before = None if assignment._state.adding else _snapshot(assignment)
    others = me.course.assignments.exclude(pk=assignment.pk).values_list("title", flat=True)
    assignment.title = unused(assignment.title, set(others), 200)
    if assignment.opens_at > timezone.now():
        assignment.time_zone = ""
    assignment.save()
    assignment.items.update(is_removed=True)
    for position, item in enumerate(items):
        facts = {name: getattr(item, name) for name in ("points", "max_attempts", "pool")}
        facts |= {"position": position, "is_removed": False}
        assignment.items.update_or_create(kind=item.kind, key=item.key, defaults=facts)
    log(me, Action.ASSIGNMENT_SAVED, assignment, changes, before)


@transaction.atomic
def delete_assignment(me: Enrollment, assignment: Assignment) -> None:
    try:
        before = Snapshot(*deleted_with(assignment))
        assignment.delete()
    except ProtectedError:
        message = _("This assignment has work or grades. Unpublish it instead.")
        raise Refused("has_work", message) from None
    log(me, Action.ASSIGNMENT_DELETED, assignment, before=before)


@transaction.atomic
def save_category(me: Enrollment, category: Category, changes: Changes) -> None:
    before = Snapshot(row_of(category))
    others = me.course.categories.exclude(pk=category.pk).values_list("name", flat=True)
    category.name = unused(category.name, set(others), 100)
    category.save()
    log(me, Action.CATEGORY_SAVED, category, changes, before)


@transaction.atomic
def delete_category(me: Enrollment, category: Category) -> None:
    if category.assignments.exists() or me.course.categories.count() == 1:
        raise Refused("in_use", _("Only an empty category can be deleted, and not the last one."))
    before = Snapshot(row_of(category))
    category.delete()
    log(me, Action.CATEGORY_DELETED, category, before=before)


@transaction.atomic
def extend(me: Enrollment, extension: Extension, changes: Changes) -> None:
    """Whatever is left blank stays as the student's earlier extension had it."""
    lock(me.course)
    assignment = extension.assignment
    granted = assignment.extensions.filter(enrollment=extension.enrollment)
    before = Snapshot(granted)
    for earlier in granted:
        for name in ("due_at", "closes_at", "extra_attempts", "extra_minutes", "reason"):
            setattr(extension, name, getattr(extension, name) or getattr(earlier, name))
        extension.pk = earlier.pk
    if (more := timedelta(minutes=extension.extra_minutes)) and not assignment.is_exam:
        # Or in a quiz that is open just as long as it lasts, the minutes could not be used.
        due_at, closes_at = assignment.due_at + more, assignment.closes_at
        extension.due_at = max(due_at, extension.due_at or due_at)
        if closes_at:
            extension.closes_at = max(closes_at + more, extension.closes_at or closes_at)
    extension.save()
    log(me, Action.EXTENDED, extension, changes, before)


@transaction.atomic
def remove_extension(me: Enrollment, extension: Extension) -> None:
    before = Snapshot(row_of(extension))
    extension.delete()
    log(me, Action.EXTENSION_REMOVED, extension, before=before)


@transaction.atomic
def set_section_times(me: Enrollment, times: SectionTimes, changes: Changes) -> None:
    lock(me.course)
    before = Snapshot(times.assignment.section_times.all())
    times.assignment.section_times.filter(section=times.section).delete()
    times.save()
    log(me, Action.ASSIGNMENT_SAVED, times, changes, before)


@transaction.atomic
def remove_section_times(me: Enrollment, times: SectionTimes) -> None:
    before, subject = Snapshot(row_of(times)), str(times)
    times.delete()
    log(me, Action.ASSIGNMENT_SAVED, subject, before=before)


def _snapshot(assignment: Assignment) -> Snapshot:
    parts = (model.objects.filter(assignment=assignment.pk) for model in (Item, Extension))
    return Snapshot(row_of(assignment), *parts)
