"""How a job moves from queued to ended, exactly once, whatever dies or is delivered twice.

Each move is one conditional UPDATE on the state that the mover last saw, and says whether it won.
"""

from datetime import datetime, timedelta
from typing import Any

from accounts import prepared

from .models import Job, Status

MAX_TRIES = 3
NUDGE_PATIENCE = timedelta(seconds=30)


def claim(job: Job, now: datetime, lease: timedelta) -> bool:
    return job.status == Status.QUEUED and _move(
        job, status=Status.RUNNING, tries=job.tries + 1, started_at=now, check_at=now + lease
    )


def finish(job: Job, now: datetime, status: str, **results: Any) -> bool:
    return _move(job, status=status, finished_at=now, **results)


def release(job: Job, now: datetime) -> bool:
    """Put back a job whose try or nudge came to nothing. Out of tries, it ends as our fault."""
    if job.tries >= MAX_TRIES:
        return finish(job, now, Status.SYSTEM_ERROR)
    return _move(job, status=Status.QUEUED, check_at=now + NUDGE_PATIENCE)


def _move(job: Job, **changes: Any) -> bool:
    if not prepared.update(type(job), changes, id=job.pk, status=job.status, tries=job.tries):
        return False
    for name, value in changes.items():
        setattr(job, name, value)
    return True
