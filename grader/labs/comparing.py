"""Whether a student's value is the one that an author's function gave, however it is held."""

import unicodedata
from dataclasses import replace

import numpy as np

from grader.answers import Flaw
from grader.one_file.freedoms import members, suits
from grader.sandbox.labs.description import Step
from grader.sandbox.labs.values import Label, Value

_LARGEST = 1e100


def fitted(value: Value, expected: Value, step: Step) -> Value | Flaw:
    """The value in the shape, order and container of the expected one, or why it cannot be."""
    if expected.form == "set":  # Any one of its members is right.
        expected = Value(expected.cells.reshape(-1)[:1].reshape(()))
    if _is_turned(value, expected):
        value = Value(value.cells.T, value.form, value.columns, value.index)
    cells = value.cells
    for axis, (own, wanted) in enumerate(zip(_labels(value), _labels(expected), strict=False)):
        cells = cells if (order := _order(own, wanted)) is None else cells.take(order, axis)
    shape = expected.cells.shape
    if cells.squeeze().shape != expected.cells.squeeze().shape:
        key = "transposed" if cells.shape == shape[::-1] else "shape"
        return Flaw(key, {"got": str(cells.shape), "expected": str(shape)})
    if value.is_text != expected.is_text and step["up_to"] != "labels":
        return Flaw("number-wanted" if value.is_text else "text-wanted")
    if not (value.is_text or (np.abs(cells) <= _LARGEST).all()):
        return Flaw("not-finite")
    if expected.cells.dtype.kind == "i" and not value.is_text and _are_whole(cells):
        cells = cells.astype(int)
    return replace(expected, cells=cells.reshape(shape))


def is_same(value: Value, expected: Value, step: Step) -> bool:
    if isinstance(fit := fitted(value, expected, step), Flaw):
        return False
    if expected.form == "set":
        return any(is_same(fit, Value(np.array(one)), step) for one in expected.cells.flat)
    got, wanted, freedom = fit.cells, expected.cells, step["up_to"]
    if freedom == "labels":
        got, wanted = (np.unique_inverse(each).inverse_indices for each in (got, wanted))
    elif expected.is_text:
        texts = [[_plain(text) for text in each.flat] for each in (got, wanted)]
        return sorted(texts[0]) == sorted(texts[1]) if freedom == "order" else texts[0] == texts[1]
    if freedom == "sign" and wanted.ndim == 2:
        freedom = "row signs" if wanted.shape[0] < wanted.shape[1] else "column signs"
    if not (np.abs(wanted) <= _LARGEST).all():
        return False
    freedom = freedom if suits(freedom, wanted) else "nothing"
    return got.astype(float) in members(freedom, wanted, step["tolerance"])


def _labels(value: Value) -> list[list[Label]]:
    return [axis for axis in (value.index, value.columns) if axis is not None]


def _order(own: list[Label], wanted: list[Label]) -> list[int] | None:
    """Where each wanted label is, if they are the same ones. Mere row numbers say nothing."""
    places = {label: place for place, label in enumerate(own)}
    is_alike = len(places) == len(own) == len(wanted) and places.keys() == set(wanted)
    return [places[label] for label in wanted] if is_alike and not _only_counts(own) else None


def _only_counts(labels: list[Label]) -> bool:
    return labels == list(range(len(labels)))


def _is_turned(value: Value, expected: Value) -> bool:
    """Labels say which way round a table is meant."""
    if value.form != "frame" or expected.form != "frame":
        return False
    pairs = [*zip(_labels(value), _labels(expected), strict=True)]
    crossed = zip(_labels(value)[::-1], _labels(expected), strict=True)
    return not any(_order(*pair) for pair in pairs) and any(_order(*pair) for pair in crossed)


def _are_whole(cells: np.ndarray) -> bool:
    return bool(((cells == cells.round()) & (np.abs(cells) < 2**53)).all())


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
