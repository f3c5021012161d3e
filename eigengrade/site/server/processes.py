"""A parent that only keeps its children running, so that a crash ends no more than one."""

import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess

from django.core.management import CommandError

logger = logging.getLogger(__name__)

_FORK = multiprocessing.get_context("fork")  # So that the children share the parent's memory.
_LOOK_SECONDS = 0.1
_STOP_SECONDS = 38  # docker-compose.yml allows 40.


class Supervisor:
    def __init__(self, work: Callable[["Supervisor", int], None], count: int) -> None:
        """Each runs `work` with its number, which calls `report_ready` and heeds `should_stop`."""
        self._work, self._count, self._pid = work, count, os.getpid()
        self._ready, self._was_signalled = _FORK.Semaphore(0), False
        self._children: list[BaseProcess] = []

    def report_ready(self) -> None:
        self._ready.release()

    def should_stop(self) -> bool:
        is_orphan = self._pid not in (os.getpid(), os.getppid())
        return self._was_signalled or is_orphan

    def run(self, on_ready: Callable[[], None], on_stop: Callable[[], None]) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):  # The children inherit these.
            signal.signal(stop, lambda *_: setattr(self, "_was_signalled", True))
        try:
            self._children = [self._start(number) for number in range(self._count)]
            if self._all_come_up():
                on_ready()
            while not self.should_stop():
                self._children = [self._or_another(*each) for each in enumerate(self._children)]
                time.sleep(_LOOK_SECONDS)
        finally:
            on_stop()
            self._stop_children()

    def _start(self, number: int) -> BaseProcess:
        child = _FORK.Process(target=self._work, args=[self, number])
        child.start()
        return child

    def _all_come_up(self) -> bool:
        ready = 0
        while ready < self._count and not self.should_stop():
            if not all(child.is_alive() for child in self._children):
                raise CommandError("The server could not start. The lines above say why.")
            ready += self._ready.acquire(timeout=_LOOK_SECONDS)
        return ready == self._count

    def _or_another(self, number: int, child: BaseProcess) -> BaseProcess:
        if child.is_alive() or self.should_stop():
            return child
        logger.error("A server process ended with status %d, and is replaced.", child.exitcode)
        return self._start(number)

    def _stop_children(self) -> None:
        for child in self._children:
            child.terminate()
        deadline = time.monotonic() + _STOP_SECONDS
        for child in self._children:
            child.join(max(0, deadline - time.monotonic()))
            child.kill()
