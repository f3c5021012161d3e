"""Taking an answer, marking it, and releasing the marks."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from eigengrade.accounts.models import Action, User
from eigengrade.courses.models import Enrollment, Item
from eigengrade.courses.services.courses import lock, log
from eigengrade.web.refusals import Refused
from eigengrade.web.undo import Snapshot, row_of

from .findings import refresh_findings
from .models import HandMark, Rubric

HELD_FOR = timedelta(minutes=30)


class Waiting(NamedTuple):
    """An answer that needs a mark, whether or not it has one yet."""

    enrollment_id: int
    digest: str
    source: UUID
    handed_in_at: datetime


@transaction.atomic
def take_next(
    me: Enrollment, rubric: Rubric, answers: Sequence[Waiting], now: datetime
) -> HandMark | None:
    """The one that they hold already, or else the first that nobody has marked or holds."""
    lock(me.course)
    marks = {(mark.enrollment_id, mark.digest): mark for mark in rubric.marks.defer("comment")}
    unmarked = [(a, mark) for a in answers if not ((mark := marks.get(a[:2])) and mark.marked_at)]
    free = [(a, m) for a, m in unmarked if not (m and is_held_by_another(m, me, now))]
    held = [(a, m) for a, m in free if m and m.held_until > now]
    for answer, mark in (held or free)[:1]:
        mark = mark or HandMark(rubric=rubric, **answer._asdict())
        mark.marker, mark.held_until = _user(me), now + HELD_FOR
        mark.save()
        return mark
    return None


def put_back(me: Enrollment, mark: HandMark, now: datetime) -> None:
    HandMark.objects.filter(pk=mark.pk, marker=_user(me), marked_at=None).update(held_until=now)


def is_held_by_another(mark: HandMark, me: Enrollment, now: datetime) -> bool:
    return not mark.marked_at and mark.marker_id != me.user_id and mark.held_until > now


@transaction.atomic
def save_mark(
    me: Enrollment,
    mark: HandMark,
    lines: Iterable[int],
    adjustment: Decimal,
    comment: str,
    now: datetime,
) -> None:
    """A mark says who gave it. Only a change to one goes into the log."""
    lock(me.course)
    mark.refresh_from_db()
    if is_held_by_another(mark, me, now):
        message = _("%(name)s is marking this answer now.")
        raise Refused("held", message % {"name": mark.marker.get_full_name()})
    given = sorted(lines), adjustment, comment
    if mark.marked_at and given == (mark.lines, mark.adjustment, mark.comment):
        return
    before, points = Snapshot(row_of(mark)) if mark.marked_at else None, mark.points
    mark.lines, mark.adjustment, mark.comment = given
    mark.marker, mark.marked_at = _user(me), mark.marked_at or now
    mark.save()
    refresh_findings(me.course, row_of(mark))
    if before:
        log(me, Action.MARK_CHANGED, mark, [(_("Points"), points, mark.points)], before)


@transaction.atomic
def set_options(me: Enrollment, item: Item, **options: bool) -> None:
    """Of `are_marks_released` and `hides_names`."""
    lock(me.course)
    before = Snapshot(row_of(item))
    row_of(item).update(**options)
    if before.changes():
        refresh_findings(me.course, HandMark.objects.filter(rubric__item=item))
        labels = {"are_marks_released": _("Released"), "hides_names": _("Hide names")}
        changes = [(labels[name], not value, value) for name, value in options.items()]
        log(me, Action.MARKING_CHANGED, item, changes, before)


def _user(me: Enrollment) -> User:
    assert me.user
    return me.user
