"""How a job moves from queued to ended exactly once, whatever dies or is delivered twice."""

import threading
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from eigengrade.web.prepared import update
from exercises.models import Job, Lane, Status

MAX_TRIES = 3

_sqlite_lock = threading.Lock()  # Or this process's threads would all reach for the same job.


@dataclass(frozen=True, eq=False)
class Claim:
    """One try at a job. Each method is one UPDATE, which matches no row once the claim is lost.

    It returns a copy of the job as it then stands, or None. Neither the claim nor `job` changes.
    """

    job: Job
    tries: int

    def renew(self, now: datetime) -> Job | None:
        return self._update(lease_until=_lease_end(now))

    def finish(self, status: str, **results: Any) -> Job | None:
        return self._update(status=status, finished_at=timezone.now(), **results)

    def release(self) -> Job | None:
        """After a try that came to nothing. Out of tries, the job ends as our fault."""
        if self.tries >= MAX_TRIES:
            return self.finish(Status.SYSTEM_ERROR)
        return self._update(status=Status.QUEUED)

    def hand_back(self) -> Job | None:
        """For a worker that was asked to stop. It does not count as a try."""
        return self._update(status=Status.QUEUED, tries=self.tries - 1)

    def move_to_slow_lane(self) -> Job | None:
        return self._update(status=Status.QUEUED, lane=Lane.SLOW, tries=0)

    def _update(self, **changes: Any) -> Job | None:
        return _update_if(self.job, Status.RUNNING, self.tries, changes)


def next_to_claim(queued: QuerySet[Any]) -> QuerySet[Any]:
    """PostgreSQL passes over the rows that others are claiming. SQLite locks no rows."""
    return queued.select_for_update(skip_locked=True, no_key=True, of=["self"])[:1]


def claim_first(look: Callable[[], Sequence[Job]]) -> Claim | None:
    """`look` reads a `next_to_claim` afresh."""
    locks_rows = connection.features.has_select_for_update_skip_locked
    with transaction.atomic() if locks_rows else _sqlite_lock:
        while jobs := look():
            if claim := claim_job(jobs[0], timezone.now()):
                return claim
    return None


def claim_job(job: Job, now: datetime) -> Claim | None:
    lease = {"tries": job.tries + 1, "started_at": now, "lease_until": _lease_end(now)}
    running = _update_if(job, Status.QUEUED, job.tries, {"status": Status.RUNNING, **lease})
    return Claim(running, running.tries) if running else None


def _update_if(job: Job, status: str, tries: int, changes: dict[str, Any]) -> Job | None:
    unchanged = {"id": job.pk, "status": status, "lane": job.lane, "tries": tries}
    if not update(type(job), unchanged, changes):
        return None
    changed = copy(job)
    for name, value in changes.items():
        setattr(changed, name, value)
    return changed


def _lease_end(now: datetime) -> datetime:
    return now + timedelta(seconds=settings.LEASE_SECONDS)
