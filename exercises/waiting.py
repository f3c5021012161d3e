"""Lets a request wait for a verdict: told at once by a worker in this process, else by polling."""

import threading
import time
from weakref import WeakValueDictionary

from django.conf import settings

from .models import Job

MAX_WAIT_SECONDS = 60
_FIRST_POLL, _LAST_POLL = 0.05, 0.5


class _Bell(threading.Event):
    ended: Job


_bells: WeakValueDictionary[str, _Bell] = WeakValueDictionary()
_bells_lock = threading.Lock()
# Some of the web server's threads are always left for requests that do not wait.
_seats = threading.BoundedSemaphore(settings.WEB_THREADS * 3 // 4)


def wait_for(job: Job, seconds: float) -> None:
    """Update the job's status and report once it ends. Does not wait if too many already do."""
    if not job.is_pending or not _seats.acquire(blocking=False):
        return
    try:
        bell, pause = _bell(job), _FIRST_POLL
        deadline = time.monotonic() + min(seconds, MAX_WAIT_SECONDS)
        while job.is_pending and (left := deadline - time.monotonic()) > 0:
            if bell.wait(min(pause, left)):
                job.status, job.report = bell.ended.status, bell.ended.report
            else:
                job.refresh_from_db(fields=["status", "report"])
            pause = min(1.5 * pause, _LAST_POLL)
    finally:
        _seats.release()


def ring(job: Job) -> None:
    """Call once the job's end is committed."""
    bell = _bell(job)
    bell.ended = job
    bell.set()


def _bell(job: Job) -> _Bell:
    with _bells_lock:
        return _bells.setdefault(str(job), _Bell())
