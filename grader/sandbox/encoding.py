"""Turns whatever a student's function returned into arrays, or says why it cannot."""

from collections.abc import Iterator, ValuesView
from numbers import Number
from typing import Any

import numpy as np

from . import wire
from .replies import MAX_PARTS

_LAZY = (Iterator, ValuesView)  # Asking for these is slow, so the usual types go by first.


def pack_result(result: Any, expected_parts: int) -> bytes:
    return wire.pack(*encode_result(result, expected_parts))


def encode_result(result: Any, expected_parts: int) -> tuple[wire.Header, list[np.ndarray]]:
    if type(result) is not tuple and isinstance(result, _LAZY):
        result = list(result)
    is_sequence = isinstance(result, tuple | list) or (
        isinstance(result, np.ndarray)
        and result.ndim == 1
        and (result.dtype == object or len(result) == expected_parts)
    )
    split = expected_parts > 1 and is_sequence and len(result) <= MAX_PARTS
    parts: list[wire.Header] = []
    arrays: list[np.ndarray] = []
    for value in result if split else [result]:
        array = _as_array(value, room=wire.MAX_PAYLOAD - sum(16 * a.size for a in arrays))
        if isinstance(array, str):
            parts.append({"why": array, "type": type(value).__name__})
        else:
            parts.append({"matrix": isinstance(value, np.matrix)})
            arrays.append(array)
    return {"kind": "returned", "parts": parts}, arrays


def _as_array(value: Any, room: int) -> np.ndarray | str:
    if value is None:
        return "none"
    if type(value) is not np.ndarray and isinstance(value, (list, tuple, *_LAZY)):
        value = [np.squeeze(item.A) if isinstance(item, np.matrix) else item for item in value]
    try:
        array = np.asarray(value)
    except ValueError:
        return "ragged"
    if 16 * array.size > room or array.ndim > wire.MAX_DIMENSIONS:
        return "too-large"
    if array.dtype == object and all(isinstance(item, Number) for item in array.flat):
        try:
            array = array.astype(complex)
        except OverflowError:
            return "too-large"
    return array if array.dtype.kind in wire.DTYPES else "type"
