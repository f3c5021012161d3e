"""Has children read the sources, since even parsing them is not safe in a server."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from grader.sandbox import Limits, Sandbox, Turn
from grader.sandbox.errors import Garbled
from grader.sandbox.labs.messages import as_buffers
from grader.sandbox.likeness.features import SHAPE, WORDING

_LIMITS = Limits(cpu_seconds=20)
_BATCH = 50  # Their features fit into one reply.


@dataclass(frozen=True)
class Fingerprint:
    rows: np.ndarray  # Of a kind, a hash and a line.

    @property
    def shapes(self) -> np.ndarray:
        return self.rows[:, 1].compress(self.rows[:, 0] == SHAPE)

    @property
    def wording(self) -> np.ndarray:
        return np.unique(self.rows[self.rows[:, 0] == WORDING, 1])

    def lines_like(self, other: "Fingerprint") -> set[int]:
        """Those of its lines that have more in common with the other than not."""
        lines = self.rows[self.rows[:, 0] == SHAPE, 2]
        is_shared = np.isin(self.shapes, other.shapes)
        return {int(line) for line in set(lines) if is_shared[lines == line].mean() > 0.5}


def fingerprints(sandbox: Sandbox, function: str, sources: Sequence[str]) -> list[Fingerprint]:
    """That of a source which does not define the function is empty, and so like no other."""
    batches = (sources[start : start + _BATCH] for start in range(0, len(sources), _BATCH))
    return [Fingerprint(rows) for batch in batches for rows in _read(sandbox, function, batch)]


def _read(sandbox: Sandbox, function: str, sources: Sequence[str]) -> Iterator[np.ndarray]:
    job = as_buffers({"function": function, "sources": [*sources]})
    with sandbox.open("lean", _LIMITS) as session:
        session.take_turn(Turn(yields=True))
        try:
            found = session.ask({"features": True}, job)[1]
        except (Garbled, TimeoutError, EOFError):
            found = []
    if len(found) == len(sources):
        yield from found
    elif len(sources) == 1:
        yield np.empty((0, 3), np.int64)
    else:  # One of them was too much for the child, and must not hide the others.
        for half in (sources[: len(sources) // 2], sources[len(sources) // 2 :]):
            yield from _read(sandbox, function, half)
