"""The worker's side of one child. It owns the wall clock and believes nothing it is told."""

import json
import os
import select
import signal
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np

from . import wire
from .arguments import describe_arguments
from .clock import FULL_TURN, Clock, Overran, Turn, cpu_time
from .errors import Garbled, SandboxError
from .limits import Limits
from .replies import Loaded, Reply, read_loaded, read_reply, read_text

_MAX_HEADER = 256 * 1024
_LOW_PRIORITY = 10  # A third of an ordinary child's share. Lower, and a rush would starve it.
_MOST_AGING, _AGING_SECONDS = 5, 0.25  # It falls by so many steps, one for so much CPU time.
_LOOK_SECONDS = 0.5
_PATIENCE_SECONDS = 30  # For our own code to answer, on a host under any load.

Message = tuple[wire.Header, list[np.ndarray], str]  # The last is what was printed before it.


class Session:
    """One child, used once: `load` the source, then make `calls` to its function."""

    def __init__(self, limits: Limits, jobs: int, results: int, control: socket.socket) -> None:
        self._limits = limits
        self._jobs, self._results, self._control = jobs, results, control
        self._unread, self._unsent = bytearray(), bytearray()
        self._printed: list[str] = []
        self._output_left = 0
        self._pid, self._turn, self._cpu_seconds = 0, FULL_TURN, 0.0
        os.set_blocking(jobs, False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._control.close()  # The fork server kills the child.
        os.close(self._jobs)
        os.close(self._results)

    def await_confinement(self) -> None:
        """Return once the child is confined and alive. Without that word it gets no job."""
        if not _is_readable(self._results, _PATIENCE_SECONDS):
            raise SandboxError("The sandbox did not start in time.")
        word = os.read(self._results, 4096)
        if not word.startswith(wire.READY):
            reason = word[1:].decode(errors="replace") or "The child ended at once."
            raise SandboxError(f"The sandbox could not confine its child. {reason}")
        if _is_readable(self._control.fileno(), 0):
            raise SandboxError("The child ended before it had a job.")
        self._pid = int(word[1:])

    def take_turn(self, turn: Turn) -> None:
        self._turn = turn
        if turn.yields:
            self._lower_priority()

    def _lower_priority(self) -> None:
        """The more it has used, the lower, so that a newcomer goes ahead of endless loops."""
        steps = _LOW_PRIORITY + min(_MOST_AGING, int(self.cpu_seconds / _AGING_SECONDS))
        ours = os.getpriority(os.PRIO_PROCESS, 0)  # Only root may go below where it started.
        with suppress(ProcessLookupError, PermissionError):  # It has ended, or is lower already.
            os.setpriority(os.PRIO_PROCESS, self._pid, ours + steps)

    def load(
        self,
        source: str,
        function: str,
        *,
        parts: int,
        seed: int,
        printing: bool,
        repeats: int = 1,
        may_move: bool = False,
        is_second: bool = False,
    ) -> Loaded:
        """Define the function. The child's wall clock starts here.

        With `may_move`, a child whose function needs the extras says so, and runs nothing.
        `is_second` asks for the other reading of an ambiguous source.
        """
        share, limits = self._turn.share, self._limits
        seconds = share * limits.cpu_seconds if share else limits.wall_seconds
        self._clock = Clock(self._pid, seconds, is_short=bool(share))
        self._output_left = self._limits.output_kb * 1024 if printing else 0
        job = {"source": source, "function": function, "parts": parts, "seed": seed}
        job |= {"repeats": repeats, "output_bytes": self._output_left, "may_move": may_move}
        self._unsent += wire.pack(job | {"is_second": is_second})
        try:
            return read_loaded(self._receive()[0], self._take_printed())
        except (Garbled, TimeoutError, EOFError) as error:
            return Loaded(self.ending(error), printed=self._take_printed())

    def calls(self, inputs: Sequence[Sequence[Any]]) -> Iterator[Reply]:
        """Call the function with each list of arrays and JSON values, until the child is gone.

        The child gets copies, and works ahead while the caller looks at a reply.
        """
        self._unsent += b"".join(map(_call_message, inputs))
        for _ in inputs:
            try:
                reply = read_reply(*self._receive(), self._take_printed())
            except (Garbled, TimeoutError, EOFError) as error:
                reply = Reply(self.ending(error), printed=self._take_printed())
            yield reply
            if reply.is_final:
                return

    def run_top_level(self, seconds: float) -> Loaded:
        """Run the whole source for its prints and notes. This ends the child's work."""
        self._clock = Clock(self._pid, 2 * seconds, is_short=True)  # It may sleep, or not stop.
        self._unsent += wire.pack({"top_level_seconds": seconds})
        try:
            return read_loaded(self._receive()[0], self._take_printed())
        except (Garbled, Overran, EOFError):
            return Loaded("stopped", printed=self._take_printed())

    def exchange(
        self, request: wire.Header, arrays: Sequence[np.ndarray], answers: int
    ) -> list[Message]:
        """For `experiments`. Raises Garbled, TimeoutError or EOFError if the child fails to."""
        self._unsent += wire.pack(request, arrays)
        return [self.receive() for _ in range(answers)]

    def ask(self, job: wire.Header, arrays: Sequence[np.ndarray], seed: int = 0) -> Message:
        """In place of `load`, for an author's file or a lab. It raises as `exchange` does."""
        self._clock = Clock(self._pid, self._limits.wall_seconds, is_short=False)
        return self.exchange(job | {"seed": seed, "output_bytes": 0}, arrays, 1)[0]

    def receive(self) -> Message:
        """A further answer to the last request."""
        return *self._receive(), self._take_printed()

    @property
    def cpu_seconds(self) -> float:
        """What the child has used, by the kernel's count, when it was last seen alive."""
        if self._control.fileno() >= 0:  # Else its id may be another process's by now.
            self._cpu_seconds = max(self._cpu_seconds, cpu_time(self._pid))
        return self._cpu_seconds

    def _receive(self) -> tuple[wire.Header, list[np.ndarray]]:
        while True:
            header, arrays = wire.unpack(self._read, _MAX_HEADER, wire.MAX_PAYLOAD)
            if header.get("kind") != "print":
                return header, arrays
            text = read_text(header.get("text"), self._output_left)
            if not text:
                raise Garbled
            self._output_left -= len(text)
            self._printed.append(text)

    def _read(self, size: int) -> bytes:
        while len(self._unread) < size:
            self._pump()
        data = bytes(self._unread[:size])
        del self._unread[:size]
        return data

    def _pump(self) -> None:
        """Move bytes whichever way they can go, so that two full pipes cannot deadlock."""
        poller = select.poll()
        poller.register(self._results, select.POLLIN)
        if self._unsent:
            poller.register(self._jobs, select.POLLOUT)
        ready = self._await(poller)
        if self._jobs in ready:
            try:
                del self._unsent[: os.write(self._jobs, self._unsent)]
            except BrokenPipeError:  # The child has ended. What it sent before still counts.
                self._unsent.clear()
        if self._results in ready:
            if not (chunk := os.read(self._results, 2**16)):
                raise EOFError
            self._unread += chunk

    def _await(self, poller: "select.poll") -> dict[int, int]:
        ready: list[tuple[int, int]] = []
        while not ready:
            try:
                patience = self._clock.patience()
            except TimeoutError:
                if ready := poller.poll(0):  # It had answered, and we were slow to look.
                    break
                raise
            started = time.monotonic()
            ready = poller.poll(min(patience, _LOOK_SECONDS) * 1000)
            self._clock.count(time.monotonic() - started)
            if self._turn.yields and not ready:
                self._lower_priority()
        return dict(ready)

    def _take_printed(self) -> str:
        printed, self._printed = "".join(self._printed), []
        return printed

    def ending(self, error: Exception) -> str:
        """The outcome of a child that failed to answer."""
        if isinstance(error, Garbled):
            return "garbled"
        if isinstance(error, TimeoutError) or not self._has_exited():
            return "timeout"
        if not (word := self._control.recv(1024)):
            raise SandboxError("The fork server ended during a run.")
        ending = json.loads(word)
        if ending["signal"] == signal.SIGXCPU or ending["cpu_seconds"] >= self._limits.cpu_seconds:
            return "timeout"
        if ending["signal"] in (signal.SIGKILL, signal.SIGTERM):  # A child cannot send signals.
            raise SandboxError("The child was killed from outside.")
        # C code that runs out of memory may exit or fault without raising MemoryError.
        nearly_all = 0.85 * self._limits.memory_mb * 2**20
        return "memory" if ending["grown_bytes"] >= nearly_all else "crashed"

    def _has_exited(self) -> bool:
        """Having closed its pipe, it may still be asleep."""
        poller = select.poll()
        poller.register(self._control, select.POLLIN)
        try:
            return bool(self._await(poller))
        except TimeoutError:
            return _is_readable(self._control.fileno(), 1)


def _call_message(args: Sequence[Any]) -> bytes:
    described, arrays = describe_arguments(args)
    return wire.pack({"args": described}, arrays)


def _is_readable(descriptor: int, seconds: float) -> bool:
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    return bool(poller.poll(seconds * 1000))
