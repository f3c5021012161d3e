"""Messages between worker and child: two lengths, a JSON header, then raw numeric buffers.

Reading never runs code and allocates only what the caps allow, whoever wrote the bytes.
"""

import json
import math
import struct
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .errors import Garbled

DTYPES = {"b": "int64", "i": "int64", "u": "int64", "f": "float64", "c": "complex128"}

READY = b"+"
MAX_PAYLOAD = 8 * 2**20
MAX_DIMENSIONS = 8
_LENGTHS = struct.Struct("<II")

Header = dict[str, Any]


def pack(header: Header, arrays: Sequence[np.ndarray] = ()) -> bytes:
    plain = [np.asarray(array, dtype=DTYPES[array.dtype.kind]) for array in arrays]
    layouts = [(DTYPES[array.dtype.kind], array.shape) for array in plain]
    text = json.dumps({**header, "arrays": layouts}).encode()
    payload = b"".join(array.tobytes() for array in plain)
    return _LENGTHS.pack(len(text), len(payload)) + text + payload


def unpack(
    read: Callable[[int], bytes], max_header: int, max_payload: int
) -> tuple[Header, list[np.ndarray]]:
    """Read one message, given a function that returns exactly the bytes asked for."""
    header_size, payload_size = _LENGTHS.unpack(read(_LENGTHS.size))
    if header_size > max_header or payload_size > max_payload:
        raise Garbled
    text, payload = read(header_size), read(payload_size)
    try:
        header = json.loads(text)
        return header, _arrays(header["arrays"], payload)
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        raise Garbled from None


def _arrays(layouts: Any, payload: bytes) -> list[np.ndarray]:
    arrays, offset = [], 0
    for dtype, shape in layouts:
        if dtype not in DTYPES.values() or len(shape) > MAX_DIMENSIONS:
            raise Garbled
        if not all(type(size) is int and 0 <= size <= len(payload) + 2**16 for size in shape):
            raise Garbled
        array = np.frombuffer(payload, dtype, math.prod(shape), offset).reshape(shape)
        arrays.append(array.copy())
        offset += array.nbytes
    if offset != len(payload):
        raise Garbled
    return arrays
