"""A lab's messages hold tables and figures, which outgrow a header. So their JSON is a buffer."""

import json
from typing import Any

import numpy as np

from ..errors import Garbled
from ..replies import typed


def as_buffers(body: dict[str, Any]) -> list[np.ndarray]:
    """`body` may hold arrays of numbers anywhere."""
    arrays: list[np.ndarray] = []

    def set_aside(array: np.ndarray) -> dict[str, int]:
        arrays.append(array)
        return {"$array": len(arrays) - 1}

    text = json.dumps(body, default=set_aside).encode()
    return [np.frombuffer(text + b" " * (-len(text) % 8), np.int64), *arrays]


def from_buffers(buffers: list[np.ndarray]) -> dict[str, Any]:
    def restore(part: dict[str, Any]) -> Any:
        return buffers[1 + part["$array"]] if "$array" in part else part

    try:
        return typed(json.loads(buffers[0].tobytes(), object_hook=restore), dict)
    except (ValueError, TypeError, LookupError, RecursionError):
        raise Garbled from None
