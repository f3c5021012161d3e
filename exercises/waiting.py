"""Lets a request wait for a verdict: woken at once by a worker in this process, else by polling."""

import threading
import time
from weakref import WeakValueDictionary

from django.conf import settings

from .models import Job

MAX_WAIT_SECONDS = 60
_FIRST_POLL, _LAST_POLL = 0.05, 0.5

_bells: WeakValueDictionary[str, threading.Event] = WeakValueDictionary()
_bells_lock = threading.Lock()
# Some of the web server's threads are always left for requests that do not wait.
_seats = threading.BoundedSemaphore(settings.WEB_THREADS * 3 // 4)


def wait_for(job: Job, seconds: float) -> None:
    """Bring `job` up to date, once it has ended or the time is up. Does not wait if too many do."""
    if not job.is_pending or not _seats.acquire(blocking=False):
        return
    try:
        bell = _bell(job)  # Held before the first look, so that no ring is missed.
        deadline, pause = time.monotonic() + min(seconds, MAX_WAIT_SECONDS), _FIRST_POLL
        while _is_pending(job) and (left := deadline - time.monotonic()) > 0:
            bell.wait(min(pause, left))
            pause = min(1.5 * pause, _LAST_POLL)
    finally:
        _seats.release()


def ring(job: Job) -> None:
    """Call once the job's end is committed."""
    _bell(job).set()


def _is_pending(job: Job) -> bool:
    job.refresh_from_db(fields=["status", "report"])
    return job.is_pending


def _bell(job: Job) -> threading.Event:
    with _bells_lock:
        return _bells.setdefault(str(job), threading.Event())
