"""Which job is next in each lane.

A job starts in the fast lane, with a tenth of its time. One that needs more starts over in the
slow lane, at a low priority. Labs run at that priority too, in a lane of their own. Regrades and
explanations take what is left. Instructors' files are proved one at a time, beside all that, and
the code in lessons has a lane too.
"""

import threading
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from exercises.models import JUDGED, PENDING, Evaluation, Explanation, Job, Lane, Status
from exercises.versions import held_versions

from .claim import Claim, claim_first

_LULL = timedelta(seconds=1)
_PATIENCE = timedelta(seconds=10)
_slow_lock = threading.Lock()  # Or two threads could each take a job of the same student.


def claim_fast(model: type[Job]) -> Claim | None:
    return claim_first(_gradable(model, Lane.FAST)) if _has_queued(model, Lane.FAST) else None


def claim_slow(lane: Lane = Lane.SLOW) -> Claim | None:
    """Slow jobs run side by side, one for each student, so none waits for another's loop."""
    queues = [_gradable(model, lane) for model in JUDGED if _has_queued(model, lane)]
    for model in JUDGED if queues else ():
        running = model._default_manager.filter(status=Status.RUNNING, lane=lane)
        served = running.values(f"{model.WORK}enrollment")
        queues = [q.exclude(**{f"{q.model.WORK}enrollment__in": served}) for q in queues]
    with _slow_lock:
        heads = {(job.rank, job.created_at): queue for queue in queues for job in queue[:1]}
        return claim_first(heads[min(heads)]) if heads else None


def claim_regrade() -> Claim | None:
    """A regrade starts only while no student is waiting."""
    if not _has_queued(Evaluation, Lane.REGRADE) or _is_anyone_waiting(
        Lane.FAST, Lane.SLOW, Lane.LAB
    ):
        return None
    return claim_first(_gradable(Evaluation, Lane.REGRADE))


def claim_explanation() -> Claim | None:
    """Verdicts come first. Under a load that never lets up, one still starts now and then."""
    queued, now = _gradable(Explanation, Lane.EXPLAIN), timezone.now()
    head = _has_queued(Explanation, Lane.EXPLAIN) and queued.first()
    if head and (_has_room_for(head, now) or _is_one_overdue(now)):
        return claim_first(queued)
    return None


def claim_next(model: type[Job], lane: Lane) -> Claim | None:
    """For jobs that need no published exercise."""
    return claim_first(_queued(model, lane)) if _has_queued(model, lane) else None


def place_of(job: Job) -> int | None:
    """From 1, among the jobs that wait in its lane. None once it has begun."""
    if job.status != Status.QUEUED:
        return None
    earlier = Q(rank__lt=job.rank) | Q(rank=job.rank, created_at__lt=job.created_at)
    return 1 + _queued(type(job), job.lane).filter(earlier).count()


def _has_queued(model: type[Job], lane: Lane) -> bool:
    """Plain SQL, since most looks find nothing, and one competes with the reply to each verdict."""
    sql = f"SELECT 1 FROM {model._meta.db_table} WHERE status = 'queued' AND lane = %s LIMIT 1"
    with connection.cursor() as cursor:
        cursor.execute(sql, [lane.value])
        return bool(cursor.fetchall())


def _queued(model: type[Job], lane: str) -> QuerySet[Any]:
    """Everyone's first job comes before anyone's second, so a flood waits behind the class."""
    queued = model._default_manager.filter(status=Status.QUEUED, lane=lane)
    return queued.order_by("rank", "created_at")


@cache
def _gradable(model: type[Job], lane: Lane) -> QuerySet[Any]:
    """Those that this process has the published content for. It is shared: never iterate it."""
    ours = _queued(model, lane).filter(**{f"{model.WORK}exercise__version__in": held_versions()})
    return ours.select_related(model.WORK.removesuffix("__") or None)


def _is_anyone_waiting(*lanes: Lane) -> bool:
    live = {"status__in": PENDING, "lane__in": lanes}
    return any(model._default_manager.filter(**live).exists() for model in JUDGED)


def _has_room_for(explanation: Job, now: datetime) -> bool:
    """One that nobody is looking at also waits for a lull, since submissions come in bursts."""
    if explanation.rank != Explanation.WATCHED:
        latest = Evaluation.objects.values_list("created_at", flat=True).last()
        if latest and latest > now - _LULL:
            return False
    return not _is_anyone_waiting(Lane.FAST)


def _is_one_overdue(now: datetime) -> bool:
    since = now - _PATIENCE
    has_waited = _queued(Explanation, Lane.EXPLAIN).filter(created_at__lt=since).exists()
    return has_waited and not Explanation.objects.filter(started_at__gt=since).exists()
