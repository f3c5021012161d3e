"""The value of a step, whatever held it: numbers or texts, and the labels of rows and columns."""

import importlib
import io
from collections.abc import Iterator, KeysView, ValuesView
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from ..errors import Garbled
from ..replies import Opaque, bounded_list, one_of, read_text, typed

MOST_NUMBERS, MOST_TEXTS = 100_000, 5_000
LONGEST_TEXT = 100

_FORMS = ("array", "series", "frame", "set")
_WHYS = ("missing", "type", "ragged", "too-large")

Label = int | str


@dataclass(frozen=True, eq=False)
class Value:
    cells: np.ndarray  # Of integers, floats or texts.
    form: str = "array"
    index: list[Label] | None = None
    columns: list[Label] | None = None

    @property
    def is_text(self) -> bool:
        return self.cells.dtype.kind == "U"


def value_of(thing: Any) -> Value | Opaque:
    pandas, name = importlib.import_module("pandas"), type(thing).__name__
    if thing is None or thing is ...:
        return Opaque("missing", name)
    form, labels = "set" if isinstance(thing, set | frozenset) else "array", []
    try:
        if isinstance(thing, dict):
            thing = pandas.Series(thing)
        if isinstance(thing, pandas.Series | pandas.DataFrame):
            form, labels = ("series", "frame")[thing.ndim - 1], thing.axes
        elif isinstance(thing, set | frozenset | Iterator | KeysView | ValuesView):
            thing = list(thing)
        cells = np.asarray(thing)
        if prod(max(size, 1) for size in cells.shape) > MOST_NUMBERS or cells.ndim > 4:
            return Opaque("too-large", name)
        cells = np.real_if_close(np.array(cells.tolist()) if cells.dtype == object else cells)
    except (ValueError, TypeError):
        return Opaque("ragged", name)
    if cells.dtype.kind not in "biufU":
        return Opaque("type", name)
    if cells.dtype.kind == "U" and cells.size > MOST_TEXTS:
        return Opaque("too-large", name)
    kind = {"U": f"U{LONGEST_TEXT}", "f": "float64"}.get(cells.dtype.kind, "int64")
    return Value(cells.astype(kind), form, *([_label(each) for each in axis] for axis in labels))


def thing_of(value: Value) -> Any:
    """A copy in its own kind of container, for an author's function."""
    pandas, cells = importlib.import_module("pandas"), value.cells.copy()
    if value.form == "frame":
        return pandas.DataFrame(cells, value.index, value.columns)
    if value.form == "series":
        return pandas.Series(cells, value.index)
    return cells if cells.ndim else cells.item()


def table_of(table: dict[str, Any]) -> Any:
    """Everyone reads a sample from the same text: its author, the sandbox and the notebook."""
    read = importlib.import_module("pandas").read_csv
    frame = read(io.StringIO(table["csv"]), index_col=0, float_precision="round_trip")
    return frame.iloc[:, 0] if table["is_series"] else frame


def packed(value: Value | Opaque) -> dict[str, Any]:
    if isinstance(value, Opaque):
        return vars(value)
    texts = {"cells": value.cells.ravel().tolist(), "shape": value.cells.shape}
    return vars(value) | (texts if value.is_text else {})


def unpacked(sent: Any) -> Value | Opaque:
    """With every type and size checked."""
    if "why" in typed(sent, dict):
        return Opaque(one_of(sent["why"], *_WHYS), read_text(sent.get("type"), 60))
    cells, form = sent.get("cells"), one_of(sent.get("form"), *_FORMS)
    if not isinstance(cells, np.ndarray):
        texts = [read_text(text, LONGEST_TEXT) for text in bounded_list(cells, MOST_TEXTS)]
        try:
            cells = np.array(texts, str).reshape(bounded_list(sent.get("shape"), 4))
        except (ValueError, TypeError, OverflowError):
            raise Garbled from None
    axes = [sent.get(name) for name in ("index", "columns")][
        : {"series": 1, "frame": 2}.get(form, 0)
    ]
    labels = [[_read_label(each) for each in bounded_list(axis, MOST_NUMBERS)] for axis in axes]
    is_large = prod(max(size, 1) for size in cells.shape) > MOST_NUMBERS
    if is_large or cells.dtype.kind == "c" or (labels and tuple(map(len, labels)) != cells.shape):
        raise Garbled
    return Value(cells, form, *labels)


def _label(label: Any) -> Label:
    is_number = isinstance(label, int | float | np.integer | np.floating)
    is_whole = is_number and abs(label) < 2**53 and label % 1 == 0
    return int(label) if is_whole else str(label)[:LONGEST_TEXT]


def _read_label(label: Any) -> Label:
    return label if type(label) is int and abs(label) < 2**53 else read_text(label, LONGEST_TEXT)
