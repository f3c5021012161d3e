"""The Celery worker and the sweep, as threads of the web server's process."""

import gc
import logging
import threading

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone

from coursepack.library import problems
from exercises import tasks
from exercises.worker import sandbox
from quizzes.services import close_expired

from .celery import app

logger = logging.getLogger(__name__)

_SWEEP_SECONDS = 10


class Background:
    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._worker = app.WorkController(
            pool_cls="threads",
            concurrency=settings.WORKER_THREADS,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )

    def start(self) -> None:
        for profile, limits in {
            (p.exercise.profile, p.exercise.limits) for p in problems().values()
        }:
            sandbox.warm(profile, limits)
        self._sweep(everything=not settings.REDIS_URL)
        gc.freeze()  # All that is loaded now stays, so collections need not walk it again.
        gc.set_threshold(20_000)  # About once in ten requests, and not several times in each.
        threading.Thread(target=self._worker.start, name="celery", daemon=True).start()
        threading.Thread(target=self._keep_sweeping, name="sweep", daemon=True).start()

    def stop(self) -> None:
        """Finish what is running. What is only queued stays in the database for the next start."""
        self._stopping.set()
        self._worker.stop(in_sighandler=True)

    def _keep_sweeping(self) -> None:
        while not self._stopping.wait(_SWEEP_SECONDS):
            self._sweep(everything=False)

    def _sweep(self, *, everything: bool) -> None:
        try:
            tasks.sweep(everything=everything)
            close_expired(timezone.now())
        except Exception:
            logger.exception("The sweep failed, and will be tried again.")
        finally:
            close_old_connections()
