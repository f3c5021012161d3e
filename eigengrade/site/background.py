"""What runs beside the web server: in its process by default, and otherwise each by itself."""

import logging
import math
import os
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from eigengrade.chapters.library import exercises
from eigengrade.exams.services import finish_those_out_of_time
from eigengrade.imports.exports import resume_exports
from eigengrade.imports.uploads import resume_uploads
from eigengrade.lti.sending import send_grades
from eigengrade.threads.mail import send_waiting_mail
from eigengrade.web.connections import release_connection
from exercises import tasks
from exercises.queue import worker
from exercises.queue.sweep import sweep
from exercises.versions import not_held
from grader.sandbox import fork_server_for
from quizzes.services import close_expired

from . import memory
from .celery import app
from .models import Process

logger = logging.getLogger(__name__)

# Those with SciPy, scikit-learn, pandas or Matplotlib are large, and most weeks need none.
_LARGE_FORK_SERVERS = ("scratch", "library", "scratch+extras", "library+extras")
_IDLE_SECONDS = 1800
_STOP_SECONDS = 20  # Requests get 15 before this, and docker-compose.yml allows 40 in all.


class Service:
    """Chores that repeat, each in a thread of its own, and a heartbeat for the status page."""

    role: Process.Role

    def __init__(self, on_heartbeat: Callable[[], None] = lambda: None) -> None:
        self._name = f"{socket.gethostname()}:{os.getpid()}"
        self._on_heartbeat, self._stopping = on_heartbeat, threading.Event()
        self._threads: list[threading.Thread] = []
        self.has_heartbeat = threading.Event()

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()
        _try(Process.objects.filter(name=self._name, role=self.role).delete)

    def _repeat(self, chore: Callable[[], object], seconds: float) -> None:
        def keep_on() -> None:
            _try(chore)
            while not self._stopping.wait(seconds):
                _try(chore)

        self._threads.append(threading.Thread(target=keep_on, daemon=True))
        self._threads[-1].start()

    def _heartbeat(self, *, is_outdated: bool = False) -> None:
        facts = {"seen_at": timezone.now(), "is_outdated": is_outdated}
        Process.objects.update_or_create(name=self._name, role=self.role, defaults=facts)
        self._on_heartbeat()
        self.has_heartbeat.set()


class Sweeper(Service):
    role = Process.Role.SWEEP
    _steady_since = _last_round = -math.inf

    def start(self) -> None:
        self._repeat(self._sweep, settings.HEARTBEAT_SECONDS)
        self._repeat(lambda: send_grades(self._stopping.is_set), 3 * settings.HEARTBEAT_SECONDS)
        if settings.HAS_MAIL:
            self._repeat(send_waiting_mail, settings.HEARTBEAT_SECONDS)

    def _sweep(self) -> None:
        now, beat = timezone.now(), settings.HEARTBEAT_SECONDS
        Process.objects.filter(seen_at__lt=now - timedelta(hours=1)).delete()
        if time.monotonic() - self._last_round > 2 * beat:
            self._steady_since = time.monotonic()
        # After an outage, live workers get time to renew their leases first.
        if time.monotonic() - self._steady_since >= 2 * beat:
            sweep(now)
        finish_those_out_of_time(now)
        close_expired(now)
        resume_uploads(now)
        resume_exports(now)
        self._heartbeat()
        self._last_round = time.monotonic()


class Worker(Service):
    role = Process.Role.WORKER
    _outdated: list[str] | None = None
    _consumer: threading.Thread | None = None

    def start(self) -> None:
        loaded = [content.exercise for content in exercises().values()]
        for limits in {exercise.limits for exercise in loaded if exercise.profile == "scratch"}:
            worker.sandbox.warm(fork_server_for("scratch", ""), limits)
        self._pool = ThreadPoolExecutor(tasks.CONCURRENCY)
        if settings.REDIS_URL:
            self._consumer = threading.Thread(target=_celery().start, name="celery", daemon=True)
            self._consumer.start()
        else:
            tasks.own_threads = self._pool
        self._repeat(self._keep_leases, settings.HEARTBEAT_SECONDS)
        self._repeat(self._poll, settings.POLL_SECONDS)

    def stop(self) -> None:
        """Finishes what is running. What is only queued stays in the database."""
        worker.stopping.set()
        deadline = time.monotonic() + _STOP_SECONDS
        while not all(slots.is_idle_by(deadline) for slots in tasks.SLOTS.values()):
            worker.sandbox.close()  # Which makes each job's thread hand it back.
            deadline = time.monotonic() + 1
        super().stop()

    def _poll(self) -> None:
        """So that no job depends on a message."""
        for slots in tasks.SLOTS.values():
            for _ in range(slots.wanted):
                self._pool.submit(slots.drain)

    def _keep_leases(self) -> None:
        worker.renew_leases(timezone.now())
        give_back_memory()
        if (outdated := not_held()) and outdated != self._outdated:
            message = "This worker's content is not the published one, so it leaves these alone."
            logger.warning(message, extra={"exercises": outdated})
        self._outdated = outdated
        if self._consumer and not self._consumer.is_alive():
            raise RuntimeError("Celery's worker has ended.")
        self._heartbeat(is_outdated=bool(outdated))


def _celery() -> Any:
    quiet = {"without_gossip": True, "without_heartbeat": True, "without_mingle": True}
    return app.WorkController(pool_cls="threads", concurrency=tasks.CONCURRENCY, **quiet)


def give_back_memory() -> None:
    for fork_server in _LARGE_FORK_SERVERS:
        worker.sandbox.close_if_idle(fork_server, _IDLE_SECONDS)
    memory.give_back()


def give_back_memory_for_ever() -> None:
    """For a process that is only the web. It starts one to draw the sample of a lab's notebook."""
    while True:
        time.sleep(60)
        give_back_memory()


def _try(chore: Callable[[], object]) -> None:
    try:
        chore()
    except Exception:
        logger.exception("A chore failed, and will be tried again.")
    release_connection()
