"""Lets the processes of one `serve` tell each other of a verdict, where there is no Redis."""

import os
from collections.abc import Iterator
from contextlib import suppress

_pipes: dict[int, tuple[int, int]] = {}  # By the number of the process that reads it.


def connect(processes: int) -> None:
    """Call before forking them."""
    for number in range(processes):
        _pipes[number] = os.pipe()
        os.set_blocking(_pipes[number][1], False)


def tell(word: str) -> None:
    for _reading, writing in _pipes.copy().values():
        with suppress(BlockingIOError):  # It is being replaced, and nobody waits there.
            os.write(writing, f"{word}\n".encode())


def hear(number: int) -> Iterator[str]:
    """For ever, as the process of that number."""
    reading, _writing = _pipes.pop(number)
    with os.fdopen(reading) as lines:
        yield from map(str.rstrip, lines)
