"""How many jobs of each kind one process does at once."""

import logging
import threading
import time
from collections.abc import Callable

from eigengrade.web.connections import release_connection

from . import worker

logger = logging.getLogger(__name__)


class WorkerSlots:
    def __init__(self, count: int, has_work: Callable[[], bool], step: Callable[[], bool]) -> None:
        """`step` does one piece of work, and says whether any was its to take."""
        self.count, self._has_work, self._step = count, has_work, step
        self._lock, self._busy, self._was_woken = threading.Condition(), 0, False

    @property
    def wanted(self) -> int:
        """How many more should work now: one to begin with, and then all that are free."""
        if not self._has_work():
            return 0
        return self.count - self._busy if self._busy else 1

    def drain(self) -> None:
        """Works until nothing is left. If all slots are taken, leaves that to their holders."""
        with self._lock:
            if self._busy == self.count:
                self._was_woken = True
                return
            self._busy += 1
        while True:
            self._work()
            with self._lock:
                if not self._was_woken:  # Else a job may have come just after the last look.
                    self._busy -= 1
                    self._lock.notify_all()
                    return
                self._was_woken = False

    def is_idle_by(self, deadline: float) -> bool:
        with self._lock:
            return self._lock.wait_for(lambda: not self._busy, deadline - time.monotonic())

    def _work(self) -> None:
        try:
            while not worker.stopping.is_set() and self._has_work() and self._step():
                pass
        except Exception:
            logger.exception("The queue cannot be worked now, and will be tried again.")
        release_connection()
