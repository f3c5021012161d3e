"""Where a file can be read in two ways, a reader takes the likelier, and says that it did.

Whoever sent the file can then ask for the other way, by its name.
"""

from collections.abc import Callable, Collection
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

OTHER_WAYS = ("dollars-as-math", "marks-as-answers", "indents-as-prose")

_asked: ContextVar[Collection[str]] = ContextVar("asked", default=())


def is_asked(way: str) -> bool:
    return way in _asked.get()


def read_in(
    ways: Collection[str], read: Callable[[bytes, str], T], data: bytes, encoding: str
) -> T:
    token = _asked.set(ways)
    try:
        return read(data, encoding)
    finally:
        _asked.reset(token)
