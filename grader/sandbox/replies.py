"""What a child can say, rebuilt from its messages with every type and size checked."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from .errors import Garbled
from .wire import Header

MAX_PARTS = 16
MAX_NOTES = 20
MAX_FRAMES = 12
MAX_MESSAGE = 600
_LOADINGS = ("ready", "syntax", "missing", "timeout", "memory", "needs-extras")
_NOTES = ("statement", "broken", "magic", "reused", "extras", "stopped")
_CAUSES = (
    *("", "forbidden", "unavailable", "removed", "newer-python", "needed", "not-imported"),
    *("input", "parallel", "file", "network"),
)

T = TypeVar("T")


@dataclass(frozen=True)
class Opaque:
    """A returned value that is not an array of numbers."""

    why: str  # "none", "type", "ragged" or "too-large"
    type: str


Value = np.ndarray | Opaque


@dataclass(frozen=True)
class Raised:
    """An exception, with the student's own line numbers only, outermost first."""

    type: str
    message: str
    lines: list[int]
    cause: str = ""  # Where it is not in the code's reasoning: a key under [causes].
    name: str = ""  # What the cause is about, and what there is in its place.
    instead: str = ""


@dataclass(frozen=True)
class Reply:
    """How one call ended: returned, raised, timeout, memory, crashed or garbled."""

    outcome: str
    parts: list[Value] = field(default_factory=list)
    error: Raised | None = None
    printed: str = ""

    @property
    def is_final(self) -> bool:
        """Whether the child is gone."""
        return self.outcome not in ("returned", "raised")


@dataclass(frozen=True)
class Loaded:
    """How the top level of the source ended: ready, syntax, missing, or as a final `Reply`.
    With needs-extras, nothing was run, and the source belongs in another fork server's child.

    The child has seen no input yet, so nothing in here can give a graded case away.
    """

    outcome: str
    notes: list[tuple[str, Raised]] = field(default_factory=list)
    error: Raised | None = None
    printed: str = ""
    is_ambiguous: bool = False  # A helper is defined twice, and either may be meant.


def read_loaded(header: Header, printed: str) -> Loaded:
    outcome = one_of(header.get("kind"), *_LOADINGS)
    notes = [
        (one_of(typed(note, dict).get("why"), *_NOTES), read_raised(note))
        for note in bounded_list(header.get("notes", []), MAX_NOTES)
    ]
    has_error = outcome in ("syntax", "timeout") or header.get("error") is not None
    error = read_raised(header.get("error")) if has_error else None
    return Loaded(outcome, notes, error, printed, header.get("is_ambiguous") is True)


def read_reply(header: Header, arrays: list[np.ndarray], printed: str) -> Reply:
    outcome = one_of(header.get("kind"), "returned", "raised", "timeout", "memory")
    if outcome == "returned":
        parts = [_value(part, arrays) for part in bounded_list(header.get("parts"), MAX_PARTS)]
        return Reply(outcome, parts, printed=printed)
    error = None if outcome == "memory" else read_raised(header.get("error"))
    return Reply(outcome, error=error, printed=printed)


def read_text(value: Any, limit: int) -> str:
    """Text that any database and page can hold: no NUL and no lone surrogate."""
    text = typed(value, str)[:limit].replace("\0", "\ufffd")
    return text.encode(errors="replace").decode()


def _value(part: Any, arrays: list[np.ndarray]) -> Value:
    if "why" in typed(part, dict):
        why = one_of(part["why"], "none", "type", "ragged", "too-large")
        return Opaque(why, read_text(part.get("type"), 60))
    if not arrays:
        raise Garbled
    array = arrays.pop(0)
    return array.view(np.matrix) if part.get("matrix") is True and array.ndim == 2 else array


def read_raised(error: Any) -> Raised:
    lines = [typed(line, int) for line in bounded_list(typed(error, dict).get("lines"), MAX_FRAMES)]
    return Raised(
        type=read_text(error.get("type"), 60),
        message=read_text(error.get("message"), MAX_MESSAGE),
        lines=[line for line in lines if 0 < line < 2**31],
        cause=one_of(error.get("cause", ""), *_CAUSES),
        name=read_text(error.get("name", ""), 60),
        instead=read_text(error.get("instead", ""), 60),
    )


def typed(value: Any, kind: type[T]) -> T:
    if type(value) is not kind:
        raise Garbled
    return value


def bounded_list(value: Any, limit: int) -> list[Any]:
    if len(typed(value, list)) > limit:
        raise Garbled
    return list(value)


def one_of(value: Any, *allowed: str) -> str:
    if type(value) is not str or value not in allowed:
        raise Garbled
    return str(value)
