"""Sends the LMS each grade that is not what it was last sent.

No verdict, regrade, override or release has to tell us. An old grade never replaces a newer one:
only what the gradebook says now is ever sent, one process at a time sends for a course, and
timestamps rise, so the LMS refuses a request that was held up on its way.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Count, Max, Sum
from django.utils import timezone
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem

from eigengrade.accounts.models import AuditEntry
from eigengrade.courses.models import Item, Sitting
from eigengrade.web.undo import row_of
from exercises.scores import counting
from quizzes.models import Attempt

from . import columns, grades
from .connector import grade_service
from .hosts import CallFailed
from .models import Delivery, Tie

logger = logging.getLogger(__name__)

_FULL_CHECK = timedelta(minutes=10)  # For what the fingerprint misses, such as a deadline.
_FIRST_RETRY, _LAST_RETRY = timedelta(seconds=30), timedelta(hours=1)
_LOOKING = timedelta(hours=1)  # For a new column, less and less often.
_LEASE = timedelta(minutes=5)
_TURN_SECONDS = 30  # Then the other courses have theirs.
_OF_THE_WHOLE_LMS = ("unreachable", "token")


def send_grades(is_stopping: Callable[[], bool] = lambda: False) -> None:
    for tie in Tie.objects.filter(platform__is_active=True).select_related("course", "platform"):
        now, fingerprint = timezone.now(), _fingerprint(tie)
        if is_stopping() or (fingerprint == tie.fingerprint and now < tie.check_at):
            continue
        due = {"fingerprint": fingerprint, "check_at": now + _FULL_CHECK}
        if row_of(tie).filter(leased_until__lte=now).update(leased_until=now + _LEASE, **due):
            try:
                _take_turn(tie, is_stopping)
            except Exception:
                logger.exception("Grades were not sent, and will be tried again.")
            row_of(tie).filter(leased_until=now + _LEASE).update(leased_until=now)


def expect_columns(tie: Tie) -> None:
    """The LMS makes one only when the instructor saves the link, and does not tell us."""
    now = timezone.now()
    row_of(tie).update(looks_for_columns_until=now + _LOOKING, check_at=now)


def send_again(tie: Tie) -> None:
    troubled = Delivery.objects.filter(column__tie=tie).exclude(problem="")
    troubled.update(is_delivered=False, retry_at=None, failures=0, problem="", detail="")
    row_of(tie).update(check_at=timezone.now())


def _fingerprint(tie: Tie) -> str:
    """Moves with each verdict, each finished quiz or exam, and all that staff do."""
    set_items = Item.objects.filter(assignment__in=tie.columns.values("assignment"))
    if not (items := list(set_items.values_list("pk", flat=True))):
        return ""
    facts = (
        tie.columns.aggregate(Max("pk")),
        tie.members.aggregate(Max("pk"), Sum("enrollment")),
        AuditEntry.objects.filter(course=tie.course_id).aggregate(Max("pk")),
        counting(items, None, None).aggregate(Sum("pk"), Sum("cases_passed"), Sum("cases_total")),
        Attempt.objects.filter(item__in=items).aggregate(Count("finished_at")),
        Sitting.objects.filter(assignment__course=tie.course_id).aggregate(Count("finished_at")),
    )
    return repr([list(each.values()) for each in facts])


def _take_turn(tie: Tie, is_stopping: Callable[[], bool]) -> None:
    tie.refresh_from_db()
    if (left_to_look := tie.looks_for_columns_until - timezone.now()) > timedelta(0):
        with suppress(CallFailed):  # The first launch of the link names its column too.
            columns.find(tie)
        _check_by(tie, timezone.now() + (_LOOKING - left_to_look) / 4)
    now = timezone.now()
    waiting, until = _queue(tie, now), time.monotonic() + _TURN_SECONDS
    due = sorted((d for d in waiting if (d.retry_at or now) <= now), key=lambda d: d.failures)
    for place, delivery in enumerate(due):
        if is_stopping() or time.monotonic() > until:
            break
        try:
            _send(tie, delivery, now)
        except CallFailed as failure:
            is_outage = failure.code in _OF_THE_WHOLE_LMS
            _put_off(due[place:] if is_outage else [delivery], failure)
            if is_outage:
                break
    if left := [each.retry_at or now for each in waiting if not each.is_delivered]:
        _check_by(tie, min(left))


def _check_by(tie: Tie, moment: datetime) -> None:
    row_of(tie).filter(check_at__gt=moment).update(check_at=moment)


def _queue(tie: Tie, now: datetime) -> list[Delivery]:
    """Stores each grade that has changed, and returns all that are not delivered."""
    changed, waiting = [], []
    for cell in grades.cells(tie, now):
        if cell.subject and cell.has_changed:
            delivery = cell.delivery or Delivery(subject=cell.subject)
            delivery.points, delivery.out_of = cell.grade
            delivery.column, delivery.is_delivered, delivery.retry_at = cell.column, False, None
            delivery.problem = delivery.detail = ""
            changed.append(delivery)
        elif cell.delivery and not cell.delivery.is_delivered:
            cell.delivery.column = cell.column
            waiting.append(cell.delivery)
    _save(changed)
    return changed + waiting


def _send(tie: Tie, delivery: Delivery, read_at: datetime) -> None:
    # Moodle compares whole seconds, and refuses a tie.
    after = delivery.stamped_at + timedelta(seconds=1) if delivery.stamped_at else read_at
    delivery.stamped_at = max(read_at, after)
    row_of(delivery).update(stamped_at=delivery.stamped_at)
    with grade_service(tie) as service:
        score = _score(delivery, delivery.stamped_at)
        service.put_grade(score, LineItem().set_id(delivery.column.url))
    delivery.is_delivered = True
    row_of(delivery).update(is_delivered=True, failures=0, retry_at=None, problem="", detail="")


def _score(delivery: Delivery, stamp: datetime) -> Grade:
    score = Grade().set_user_id(delivery.subject)
    score.set_timestamp(stamp.isoformat(timespec="milliseconds"))
    # Or Canvas would count each as an attempt, and as late after its own deadline.
    score.set_extra_claims(
        {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}
    )
    if delivery.points is None or delivery.out_of is None:
        return score.set_activity_progress("Initialized").set_grading_progress("NotReady")
    score.set_score_given(float(delivery.points)).set_score_maximum(float(delivery.out_of))
    return score.set_activity_progress("Completed").set_grading_progress("FullyGraded")


def _put_off(deliveries: list[Delivery], failure: CallFailed) -> None:
    for each in deliveries:
        wait = min(_FIRST_RETRY * 2 ** min(each.failures, 10), _LAST_RETRY)
        each.failures, each.retry_at = each.failures + 1, timezone.now() + wait
        each.problem, each.detail = failure.code, failure.detail
    _save(deliveries)


def _save(deliveries: list[Delivery]) -> None:
    if deliveries:
        with transaction.atomic():
            for delivery in deliveries:
                delivery.save()
