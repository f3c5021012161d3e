"""Lets a request wait for a verdict.

A worker in this process hands it over, and one elsewhere says that it is there: through Redis,
or else as a sibling. In case that word is lost, the request also looks for itself now and then.
"""

import contextlib
import threading
import time
from collections import Counter, deque
from collections.abc import Iterator
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

import redis
from django.conf import settings

from eigengrade.web.connections import release_connection
from exercises.models import Job

from . import siblings
from .breaker import redis_breaker

MAX_WAIT_SECONDS = 60
_CHANNEL = "eigengrade.ended"
# Some of the web server's threads are always left for requests that do not wait.
_WAIT_SLOTS, _WAIT_SLOTS_EACH = settings.WEB_THREADS * 3 // 4, settings.WEB_THREADS // 4


class VerdictEvent(threading.Event):
    ended: Job | None = None  # If it was graded in this process.


_events: WeakValueDictionary[str, VerdictEvent] = WeakValueDictionary()  # By the work's id.
_latest: deque[VerdictEvent] = deque(maxlen=32)  # A verdict can come before its request waits.
_waiting: Counter[int] = Counter()
_lock = threading.Lock()


def wait_for(job: Job, seconds: float) -> None:
    """Update the job's status and report once it ends. Does not wait if too many already do."""
    if not job.is_pending or seconds <= 0:
        return
    work, author = job.awaited
    event, deadline = _event(work), time.monotonic() + min(seconds, MAX_WAIT_SECONDS)
    with _wait_slot(author) as has_slot:
        while has_slot and job.is_pending and (left := deadline - time.monotonic()) > 0:
            release_connection()
            event.wait(min(settings.POLL_SECONDS, left))
            news = event.ended or type(job)._default_manager.get(pk=job.pk)
            job.status, job.lane, job.report = news.status, news.lane, news.report


def notify(job: Job) -> None:
    """Call once the job's end is committed."""
    work, _author = job.awaited
    _set(work, job)
    siblings.tell(work)
    if settings.REDIS_URL and not redis_breaker.is_tripped:
        try:
            redis_client().publish(_CHANNEL, work)
        except redis.RedisError:
            redis_breaker.trip()


def listen(process: int) -> None:
    """Runs for as long as the web server's process of that number does."""
    for work in _heard_from_redis() if settings.REDIS_URL else siblings.hear(process):
        _set(work, None)


def _heard_from_redis() -> Iterator[str]:
    while True:
        with contextlib.suppress(redis.RedisError), redis_client().pubsub() as channel:
            channel.subscribe(_CHANNEL)
            while True:
                if message := channel.get_message(ignore_subscribe_messages=True, timeout=5):
                    yield message["data"]
        time.sleep(1)


def _event(work: str) -> VerdictEvent:
    with _lock:
        return _events.setdefault(work, VerdictEvent())


def _set(work: str, ended: Job | None) -> None:
    _latest.append(event := _event(work))
    event.ended = ended or event.ended
    event.set()


@contextlib.contextmanager
def _wait_slot(student: int) -> Iterator[bool]:
    with _lock:
        is_free = _waiting.total() < _WAIT_SLOTS and _waiting[student] < _WAIT_SLOTS_EACH
        _waiting[student] += is_free
    try:
        yield is_free
    finally:
        with _lock:
            _waiting[student] -= is_free
            if not _waiting[student]:
                del _waiting[student]


@cache
def redis_client() -> Any:
    briefly = {"socket_connect_timeout": 0.2, "socket_timeout": 0.2, "retry": None}
    return redis.Redis.from_url(settings.REDIS_URL, decode_responses=True, **briefly)
