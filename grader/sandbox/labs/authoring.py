"""Runs the functions of a lab's file, one for each request."""

import ast
import base64
import gzip
import importlib
import io
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numpy as np

from ..one_file.loading import execute, provide
from ..one_file.probes import SignFlipper
from ..one_file.serving import guarded, seed_globally, suitable
from ..one_file.syntax import Malformed, parse
from .values import Value, packed, table_of, thing_of, unpacked, value_of

MOST_SAMPLE_MB = 1
CALL_SECONDS = 10


class AuthorsFile:
    def __init__(self, job: dict[str, Any]) -> None:
        provide(job["modules"])
        self._is_probe, self._tables = job["is_probe"], dict[str, Any]()
        tree = _Reseeder().visit(parse(job["source"])) if self._is_probe else parse(job["source"])
        self._flipper = SignFlipper() if self._is_probe else None
        seed_globally(0)
        self._names = guarded("load", CALL_SECONDS, lambda: execute(tree))

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        function = self._names.get(request["function"])
        if "seed" in request:
            return {"sample": self._sample(function, request)}
        self._tables |= {name: table_of(table) for name, table in request["sample"].items()}
        given = {name: unpacked(value) for name, value in request["values"].items()}
        arguments = {name: self._tables[name].copy() for name in request["tables"]}
        arguments |= {name: thing_of(v) for name, v in given.items() if isinstance(v, Value)}
        seed_globally(self._is_probe)
        flipping = self._flipper and self._flipper.flipping(lambda call: slice(0, None, 2))
        with flipping or nullcontext():
            value = guarded("step", CALL_SECONDS, lambda: value_of(function(**arguments)))
        return {"value": packed(value)}

    def _sample(self, function: Callable[..., Any], request: dict[str, Any]) -> dict[str, Any]:
        pandas, names = importlib.import_module("pandas"), request["names"]
        texts = (gzip.decompress(base64.b64decode(file)) for file in request["files"])
        files = [pandas.read_csv(io.BytesIO(text)) for text in texts]

        def draw(rng: np.random.Generator) -> Any:
            return function(rng, *(file.copy() for file in files))

        seed_globally(request["seed"] % 2**32)
        rng = np.random.default_rng(request["seed"])
        drawn = guarded("sample", CALL_SECONDS, lambda: suitable(draw, rng))
        tables = drawn if isinstance(drawn, tuple) else (drawn,)
        are_tables = all(isinstance(each, pandas.DataFrame | pandas.Series) for each in tables)
        if len(tables) != len(names) or not are_tables:
            raise Malformed("sample-type")
        sample = [{"csv": each.to_csv(), "is_series": each.ndim == 1} for each in tables]
        if sum(len(each["csv"].encode()) for each in sample) > MOST_SAMPLE_MB * 2**20:
            raise Malformed("sample-large", most=MOST_SAMPLE_MB)
        return dict(zip(names, sample, strict=True))


class _Reseeder(ast.NodeTransformer):
    """A student's seeds are not the author's."""

    def visit_keyword(self, node: ast.keyword) -> ast.AST:
        if node.arg == "random_state" and isinstance(node.value, ast.Constant):
            node.value.value = node.value.value + 1 if isinstance(node.value.value, int) else None
        return self.generic_visit(node)
