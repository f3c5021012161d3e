"""The confined child: load the source, then answer one call at a time."""

import io
import os
import random
import signal
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from . import wire
from .arguments import repeated, unpack_arguments
from .encoding import pack_result
from .environment import Output, capture_output
from .experiments.serving import Experimenter
from .labs.messages import from_buffers
from .labs.serving import serve_lab
from .likeness.features import features_of_each
from .loading.program import Program
from .one_file.serving import answer as answer_author
from .profiles import EXTRAS
from .tracebacks import current_lines, describe

_OUT_OF_MEMORY = wire.pack({"kind": "memory"})  # Made now, while there is memory to make it.
_ANY_SIZE = 2**32


_WARM_UP = """
import numpy as np

def warm_up(X):
    for j in range(2):
        A = X[X[:, 0] > j] - X.mean(axis=0)
        gaps = np.sqrt(((A[:, None] - X) ** 2).sum(axis=2))
        centers = np.array([X[gaps.argmin(axis=0) >= k].mean(axis=0) for k in range(1)])
        (centers == centers).all()
    return np.linalg.eigh(A.T @ A)[1], np.linalg.svd(A)[1], [gaps.argmin(axis=1)]
"""


def warm_up() -> None:
    """Go through a typical job. A fork copies each page on its first write, and this has a
    waiting child pay for that before a student does."""
    function = Program(_WARM_UP, "warm_up").run()
    assert function
    message = io.BytesIO(wire.pack({}, [np.arange(12.0).reshape(4, 3)]))
    pack_result(function(*wire.unpack(message.read, _ANY_SIZE, _ANY_SIZE)[1]), 3)
    random.seed(0)
    np.random.seed(0)


class Child:
    def __init__(self, jobs: int, results: int) -> None:
        self._jobs = os.fdopen(jobs, "rb")
        self._results = results
        self._experimenter: Experimenter | None = None

    def serve(self, *, has_time: bool) -> None:
        signal.signal(signal.SIGXCPU, self._out_of_time)
        self._write(wire.READY + str(os.getpid()).encode())
        if has_time:
            warm_up()
        job, arrays = self._receive()
        random.seed(job["seed"])
        np.random.seed(job["seed"])
        capture_output(Output(self._print, job["output_bytes"]))
        try:
            if "one_file" in job:
                return self._write(answer_author(job, arrays))
            if "features" in job:
                found = features_of_each(from_buffers(arrays))
                return self._write(wire.pack({"kind": "features"}, found))
            if "lab" in job:
                return serve_lab(job["lab"], from_buffers(arrays), self._receive, self._write)
            function = self._load(job)
            while function:
                call, arrays = self._receive()
                if "experiment" in call:
                    self._experimenter = self._experimenter or Experimenter(self._program, job)
                    for answer in self._experimenter.answer(call, arrays):
                        self._write(answer)
                elif "top_level_seconds" in call:
                    self._program.run_everything(call["top_level_seconds"])
                    self._write(wire.pack({"kind": "ready", "notes": self._program.notes}))
                else:
                    args = unpack_arguments(call["args"], arrays)
                    self._write(self._call(function, args, job["parts"], job["repeats"]))
        except MemoryError:
            self._write(_OUT_OF_MEMORY)

    def _load(self, job: wire.Header) -> Callable[..., Any] | None:
        try:
            program = self._program = Program(
                job["source"], job["function"], is_second=job["is_second"]
            )
        except (SyntaxError, ValueError, RecursionError) as error:
            self._write(wire.pack({"kind": "syntax", "error": describe(error)}))
            return None
        if job["may_move"] and not program.packages.isdisjoint(EXTRAS):
            self._write(wire.pack({"kind": "needs-extras"}))
            return None
        function = program.run()
        ending = (
            {"kind": "ready"} if function else {"kind": "missing", "error": program.why_missing()}
        )
        self._write(
            wire.pack({**ending, "notes": program.notes, "is_ambiguous": program.is_ambiguous})
        )
        return function

    def _call(
        self, function: Callable[..., Any], args: list[Any], parts: int, repeats: int
    ) -> bytes:
        try:
            return pack_result(repeated(function, args, repeats), parts)
        except MemoryError:
            raise
        except BaseException as error:
            return wire.pack({"kind": "raised", "error": describe(error)})

    def _out_of_time(self, _signal: int, frame: FrameType | None) -> NoReturn:
        where = {"type": "", "message": "", "lines": current_lines(frame)}
        self._write(wire.pack({"kind": "timeout", "error": where}))
        os._exit(0)

    def _print(self, text: str) -> None:
        self._write(wire.pack({"kind": "print", "text": text}))

    def _receive(self) -> tuple[wire.Header, list[np.ndarray]]:
        return wire.unpack(self._jobs.read, _ANY_SIZE, _ANY_SIZE)

    def _write(self, data: bytes) -> None:
        while data:
            data = data[os.write(self._results, data) :]
