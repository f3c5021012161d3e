"""One student's share of the queue. Call with their enrollment locked."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from eigengrade.chapters.chapter import LabContent, Problem
from eigengrade.courses.models import Enrollment
from eigengrade.courses.services.admission import check_rate
from eigengrade.web.refusals import Throttled
from exercises.models import PENDING, Evaluation, Job, Lane, Run, Status, Submission

# A student's jobs that are pending, or were sent in the last minute. Plain SQL, for `make bench`.
_RECENT: dict[type[Job], str] = {
    Evaluation: """
        SELECT status, lane FROM exercises_evaluation
        JOIN exercises_submission ON exercises_submission.id = submission_id
        WHERE enrollment_id = %s AND received_at > %s AND lane != 'regrade'
        AND (received_at > %s OR status IN ('queued', 'running'))""",
    Run: """
        SELECT status, lane FROM exercises_run WHERE enrollment_id = %s AND created_at > %s
        AND (created_at > %s OR status IN ('queued', 'running'))""",
}


def placing(
    model: type[Job], enrollment: Enrollment, content: Problem, now: datetime, more_room: int = 0
) -> dict[str, Any]:
    """The lane and rank of the student's next job. Raises Throttled if they have had enough.

    `more_room` is for the jobs that came with it, from one notebook.
    """
    since = (now - timedelta(hours=1), now - timedelta(minutes=1))
    with connection.cursor() as cursor:
        times = map(connection.ops.adapt_datetimefield_value, since)
        cursor.execute(_RECENT[model], [enrollment.pk, *times])
        recent = cursor.fetchall()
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
