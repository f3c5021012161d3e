"""Which job is next in each lane.

A job starts in the fast lane, with a tenth of its time. One that needs more starts over in the
slow lane, at a low priority. Labs run at that priority too, in a lane of their own. Regrades and
explanations take what is left. Instructors' files are proved one at a time, beside all that, and
the code in lessons has a lane too.
"""

import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from eigengrade.web.prepared import prepared
from exercises.models import JUDGED, ON_CODE, PENDING, Evaluation, Explanation, Job, Lane, Status
from exercises.versions import held_versions

from .claim import Claim, claim_first, next_to_claim

_LULL = timedelta(seconds=1)
_PATIENCE = timedelta(seconds=10)
_slow_lock = threading.Lock()  # Or two threads could each take a job of the same student.


def has_queued(lane: Lane, *models: type[Job]) -> bool:
    """Ask before claiming. Most looks find nothing, and this is the cheapest."""
    return any(_any_queued(model)(lane) for model in models)


def claim_next(model: type[Job], lane: Lane) -> Claim | None:
    return claim_first(_next(model, lane))


def claim_slow(lane: Lane = Lane.SLOW) -> Claim | None:
    """Slow jobs run side by side, one for each student, so none waits for another's loop."""
    queues = [_gradable(model, lane) for model in JUDGED if has_queued(lane, model)]
    for model in JUDGED if queues else ():
        running = model._default_manager.filter(status=Status.RUNNING, lane=lane)
        served = running.values(f"{model.WORK}enrollment")
        queues = [q.exclude(**{f"{q.model.WORK}enrollment__in": served}) for q in queues]
    with _slow_lock:
        heads = {(job.rank, job.created_at): queue for queue in queues for job in queue[:1]}
        return claim_first(lambda: [*next_to_claim(heads[min(heads)])]) if heads else None


def claim_regrade() -> Claim | None:
    """A regrade starts only while no student is waiting."""
    if _is_anyone_waiting(Lane.FAST, Lane.SLOW, Lane.LAB):
        return None
    return claim_next(Evaluation, Lane.REGRADE)


def claim_explanation() -> Claim | None:
    """Verdicts come first. Under a load that never lets up, one still starts now and then."""
    head, now = _gradable(Explanation, Lane.EXPLAIN).first(), timezone.now()
    if head and (_has_room_for(head, now) or _is_one_overdue(now)):
        return claim_next(Explanation, Lane.EXPLAIN)
    return None


def place_of(job: Job) -> int | None:
    """From 1, among the jobs that wait in its lane. None once it has begun."""
    if job.status != Status.QUEUED:
        return None
    return 1 + sum(_count_ahead(type(job))(job.lane, job.rank, job.created_at))


@cache
def _any_queued(model: type[Job]) -> Callable[[Lane], list[Any]]:
    return prepared(lambda lane: _queued(model, lane).order_by().values_list("lane")[:1])


@cache
def _count_ahead(model: type[Job]) -> Callable[[str, int, datetime], list[int]]:
    def count(lane: str, rank: int, created_at: datetime) -> Any:
        earlier = Q(rank__lt=rank) | Q(rank=rank, created_at__lt=created_at)
        jobs = _queued(model, lane).filter(earlier).order_by().values("lane")
        return jobs.annotate(count=Count("*")).values_list("count", flat=True)

    return prepared(count)


@cache
def _next(model: type[Job], lane: Lane) -> Callable[[], list[Job]]:
    return prepared(lambda: next_to_claim(_gradable(model, lane)))


def _queued(model: type[Job], lane: str) -> QuerySet[Any]:
    """Everyone's first job comes before anyone's second, so a flood waits behind the class."""
    queued = model._default_manager.filter(status=Status.QUEUED, lane=lane)
    return queued.order_by("rank", "created_at")


def _gradable(model: type[Job], lane: Lane) -> QuerySet[Any]:
    """Those that this process has the published content for, if they need any."""
    if model not in ON_CODE:
        return _queued(model, lane)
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
