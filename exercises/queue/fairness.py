"""One student's share of the queue. Call with their enrollment locked."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from eigengrade.chapters.chapter import LabContent, Problem
from eigengrade.courses.models import Enrollment
from eigengrade.courses.services.admission import check_rate
from eigengrade.web.prepared import prepared
from eigengrade.web.refusals import Throttled
from exercises.models import PENDING, Evaluation, Job, Lane, Run, Status, Submission


def _recent(model: type[Job], sent: str) -> Callable[..., list[tuple[str, str]]]:
    """A student's jobs that are pending, or were sent in the last minute."""

    def jobs(enrollment: Enrollment, hour: datetime, minute: datetime) -> QuerySet[Any, Any]:
        theirs = {f"{model.WORK}enrollment": enrollment, f"{sent}__gt": hour}
        is_recent = Q(status__in=PENDING) | Q(**{f"{sent}__gt": minute})
        found = model._default_manager.filter(is_recent, **theirs).exclude(lane=Lane.REGRADE)
        return found.values_list("status", "lane")

    return prepared(jobs)


_RECENT: dict[type[Job], Callable[..., list[tuple[str, str]]]] = {
    Evaluation: _recent(Evaluation, "submission__received_at"),
    Run: _recent(Run, "created_at"),
}


def placing(
    model: type[Job], enrollment: Enrollment, content: Problem, now: datetime, more_room: int = 0
) -> dict[str, Any]:
    """The lane and rank of the student's next job. Raises Throttled if they have had enough.

    `more_room` is for the jobs that came with it, from one notebook.
    """
    recent = _RECENT[model](enrollment, now - timedelta(hours=1), now - timedelta(minutes=1))
    lanes = [lane for status, lane in recent if status in PENDING]
    if len(lanes) >= settings.MOST_QUEUED + more_room:
        message = _("You have %(count)d waiting to be graded. Send this again once one is done.")
        raise Throttled("queue_full", message % {"count": len(lanes)}, retry_after=5)
    check_rate(len(recent) - more_room)
    if isinstance(content, LabContent):
        return {"lane": Lane.LAB, "rank": len(lanes)}
    # One slow job may be a slip that this one mends. After two, it is likely another.
    return {"lane": Lane.SLOW if lanes.count(Lane.SLOW) > 1 else Lane.FAST, "rank": len(lanes)}


def slow_the_rest(job: Job) -> None:
    """Of a flood of endless loops, only the first few get a turn in the fast lane."""
    theirs: dict[str, Any] = {"enrollment": job.work.enrollment_id}
    if isinstance(job, Evaluation):  # With a join, PostgreSQL would not notice a claim meanwhile.
        theirs = {"submission__in": Submission.objects.filter(**theirs)}
    flood = type(job)._default_manager.filter(status=Status.QUEUED, lane=Lane.FAST, rank__gt=1)
    flood.filter(**theirs).update(lane=Lane.SLOW, tries=0)
