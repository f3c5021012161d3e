"""The worker's side of one child. It owns the wall clock and believes nothing it is told."""

import json
import os
import select
import signal
import socket
import time
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from . import wire
from .errors import Garbled, SandboxError
from .limits import Limits
from .replies import Loaded, Reply, read_loaded, read_reply, read_text

_MAX_HEADER = 256 * 1024
_PATIENCE_SECONDS = 30  # For our own code to answer, on a host under any load.


class Session:
    """One child, used once: `load` the source, then `call` its function for each input."""

    def __init__(self, limits: Limits, jobs: int, results: int, leash: socket.socket) -> None:
        self._limits = limits
        self._jobs, self._results, self._leash = jobs, results, leash
        self._unread = bytearray()
        self._printed: list[str] = []
        self._output_left = 0
        self._deadline = 0.0
        os.set_blocking(jobs, False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._leash.close()  # The zygote kills the child.
        os.close(self._jobs)
        os.close(self._results)

    def await_confinement(self) -> None:
        """Return once the child is confined and alive. Without that word it gets no job."""
        if not _is_ready(self._results, select.POLLIN, _PATIENCE_SECONDS):
            raise SandboxError("The sandbox did not start in time.")
        word = os.read(self._results, 4096)
        if word != wire.READY:
            reason = word[1:].decode(errors="replace") or "The child ended at once."
            raise SandboxError(f"The sandbox could not confine its child. {reason}")
        if _is_ready(self._leash.fileno(), select.POLLIN, 0):
            raise SandboxError("The child ended before it had a job.")

    def load(self, source: str, function: str, *, parts: int, seed: int, printing: bool) -> Loaded:
        self._deadline = time.monotonic() + self._limits.wall_seconds
        self._output_left = self._limits.output_kb * 1024 if printing else 0
        job = {"source": source, "function": function, "parts": parts, "seed": seed}
        try:
            header, _ = self._exchange(wire.pack({**job, "output_bytes": self._output_left}))
            return read_loaded(header, self._take_printed())
        except (Garbled, TimeoutError, EOFError, BrokenPipeError) as error:
            return Loaded(self._ending(error), printed=self._take_printed())

    def call(self, args: Sequence[Any]) -> Reply:
        """Call the function with its own copies of these arrays and JSON values."""
        plain = [arg.item() if isinstance(arg, np.generic) else arg for arg in args]
        message = wire.pack(
            {"args": [{} if isinstance(arg, np.ndarray) else {"value": arg} for arg in plain]},
            [arg for arg in plain if isinstance(arg, np.ndarray)],
        )
        try:
            header, arrays = self._exchange(message)
            return read_reply(header, arrays, self._take_printed())
        except (Garbled, TimeoutError, EOFError, BrokenPipeError) as error:
            return Reply(self._ending(error), printed=self._take_printed())

    def _exchange(self, message: bytes) -> tuple[wire.Header, list[np.ndarray]]:
        while message:
            self._wait(self._jobs, select.POLLOUT)
            message = message[os.write(self._jobs, message) :]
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
            self._wait(self._results, select.POLLIN)
            if not (chunk := os.read(self._results, 2**16)):
                raise EOFError
            self._unread += chunk
        data = bytes(self._unread[:size])
        del self._unread[:size]
        return data

    def _wait(self, descriptor: int, event: int) -> None:
        left = self._deadline - time.monotonic()
        if left <= 0 or not _is_ready(descriptor, event, left):
            raise TimeoutError

    def _take_printed(self) -> str:
        printed, self._printed = "".join(self._printed), []
        return printed

    def _ending(self, error: Exception) -> str:
        if isinstance(error, Garbled):
            return "garbled"
        left = max(self._deadline - time.monotonic(), 1)
        if isinstance(error, TimeoutError) or not _is_ready(
            self._leash.fileno(), select.POLLIN, left
        ):
            return "timeout"
        if not (word := self._leash.recv(1024)):
            raise SandboxError("The zygote ended during a run.")
        ending = json.loads(word)
        if ending["signal"] == signal.SIGXCPU or ending["cpu_seconds"] >= self._limits.cpu_seconds:
            return "timeout"
        if ending["signal"] in (signal.SIGKILL, signal.SIGTERM):  # A child cannot send signals.
            raise SandboxError("The child was killed from outside.")
        # C code that runs out of memory may exit or fault without raising MemoryError.
        nearly_all = 0.85 * self._limits.memory_mb * 2**20
        return "memory" if ending["grown_bytes"] >= nearly_all else "crashed"


def _is_ready(descriptor: int, event: int, seconds: float) -> bool:
    poller = select.poll()
    poller.register(descriptor, event)
    return bool(poller.poll(seconds * 1000))
