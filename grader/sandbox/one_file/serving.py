"""Answers the one request that an author's child gets, with one message."""

import ast
import inspect
import math
import random
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from .. import wire
from ..alarm import OutOfTime, cpu_limit
from ..arguments import describe_arguments, unpack_arguments
from ..encoding import encode_result
from ..labs.description import describe_lab, is_lab
from ..tracebacks import describe as describe_error
from . import probes
from .description import describe, reached_from
from .loading import execute, provide
from .mutants import mutants
from .syntax import Malformed, parse

MOST_NUMBERS = 20_000  # In one input, and in one result.
RUN_SECONDS = 0.5
FLIPS: dict[str, Callable[[int], slice]] = {
    "even vectors": lambda call: slice(0, None, 2),
    "odd vectors": lambda call: slice(1, None, 2),
    "even calls": lambda call: slice(0, 0 if call % 2 else None),
}

_LOAD_SECONDS, _MOST_MUTANTS, _LONGEST_MUTATED = 3, 60, 3000
_MOST_DRAWS = 100

Answer = tuple[wire.Header, list[np.ndarray]]


def answer(job: wire.Header, arrays: list[np.ndarray]) -> bytes:
    try:
        return wire.pack(*_REQUESTS[job["one_file"]](job, arrays))
    except Malformed as fault:
        return wire.pack({"fault": fault.key, "line": fault.line, "params": fault.params})


def _describe(job: wire.Header, _arrays: list[np.ndarray]) -> Answer:
    try:
        read = describe_lab if is_lab(job["source"]) else describe
        return {"description": read(job["source"])}, []
    except RecursionError:
        raise Malformed("syntax", 1, error="RecursionError") from None


def _mutate(job: wire.Header, _arrays: list[np.ndarray]) -> Answer:
    """Each is a change to the solution or a helper of it, and a definition that makes it."""
    tree, found = parse(job["source"]), list[tuple[str, str]]()
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    solution = next(node for node in functions if node.name == job["function"])
    for node in (node for node in reached_from(tree, solution) if node in functions):
        node.decorator_list = []
        # No change to a docstring or a `require` could show in a result.
        idle = ("require(", "'", '"')
        node.body = [s for s in node.body if not ast.unparse(s).startswith(idle)] or node.body
        if len(text := ast.unparse(node)) <= _LONGEST_MUTATED:
            found += mutants(text)
    return {"mutants": found[:: math.ceil(len(found) / _MOST_MUTANTS) or 1]}, []


def _solve(job: wire.Header, arrays: list[np.ndarray]) -> Answer:
    """A mutant's results, until one is no result."""
    file = _File(job)
    for number, (described, count) in enumerate(job["cases"]):
        args, arrays = unpack_arguments(described, arrays[:count]), arrays[count:]
        if not file.run(str(number), file.solution, args):
            break
    return file.answer()


def _examine(job: wire.Header, arrays: list[np.ndarray]) -> Answer:
    """One input, with what the solution, each probe of it and each mistake make of that."""
    file = _File(job)
    args = unpack_arguments(job["args"], arrays) if "args" in job else file.draw()
    described, file.arrays = describe_arguments(args)
    if file.run("solution", file.solution, args):
        _probe(file, args)
        for name in job["mistakes"]:
            file.run(f"mistake {name}", file.names.get(name), args)
    return file.answer(args=described)


def _probe(file: "_File", args: list[Any]) -> None:
    decompositions, started = file.flipper.calls, time.process_time()
    file.run("again", file.solution, args, seed=1)
    file.seconds = time.process_time() - started  # The first run pays for lazy imports.
    for name in list(FLIPS)[: min(decompositions, 2) + 1] if decompositions else ():
        with file.flipper.flipping(FLIPS[name]):
            file.run(name, file.solution, args)
    if file.job["probes_ties"]:
        with np.errstate(all="ignore"):
            file.run("jitter", file.solution, list(map(probes.jittered, args)))
        breaker = probes.TieBreaker()
        tree = breaker.visit(parse(file.job["source"]))
        if breaker.count:
            file.run("last wins", file.load(tree).get(file.job["function"]), args)
    if rows := next((len(arg) for arg in args if np.ndim(arg)), 0):

        def reverse(*args: Any) -> Any:
            result = file.solution(*(probes.rows_reversed(arg, rows) for arg in args))
            parts = result if isinstance(result, tuple) else [result]
            back = tuple(probes.rows_reversed(np.asarray(part), rows) for part in parts)
            return back if isinstance(result, tuple) else back[0]

        if file.job["reverses"]:
            file.run("reversed", reverse, args)


class _File:
    def __init__(self, job: wire.Header) -> None:
        self.job, self.seconds = job, 0.0
        self.arrays: list[np.ndarray] = []
        self._runs: dict[str, wire.Header] = {}
        provide(job["modules"])
        self.flipper = probes.SignFlipper()
        self.names = self.load(parse(job["source"]))
        self.solution: Any = self.names.get(job["function"])

    def load(self, tree: ast.Module) -> dict[str, Any]:
        seed_globally(0)  # What the top level draws is the same for every input.
        given = {probes.LAST_WINS: probes.last_wins}
        return guarded("load", _LOAD_SECONDS, lambda: execute(tree, **given))  # type: ignore[no-any-return]

    def draw(self) -> list[Any]:
        def drawn() -> Any:
            if "example" in self.job:
                return _listed(self.solution.examples)[self.job["example"]]
            generator = _listed(self.solution.inputs)[self.job["generator"]]
            return suitable(generator, np.random.default_rng(self.job["draw"]))

        seed_globally(self.job.get("draw", 0) % 2**32)
        given = guarded("inputs", _LOAD_SECONDS, drawn)
        try:
            bound = inspect.signature(self.solution).bind(
                *given if isinstance(given, tuple) else [given]
            )
        except TypeError as error:
            raise Malformed("inputs-count", error=error) from None
        bound.apply_defaults()
        args = [_as_argument(name, value) for name, value in bound.arguments.items()]
        if sum(map(np.size, args)) > MOST_NUMBERS:
            raise Malformed("inputs-large", most=MOST_NUMBERS)
        return args

    def run(self, name: str, function: Any, args: Sequence[Any], seed: int = 0) -> bool:
        """Notes how it went, and says whether it returned."""
        seed_globally(seed)
        self.flipper.calls = 0
        try:
            with cpu_limit(RUN_SECONDS):
                result = function(*unpack_arguments(*describe_arguments(args)))
                count = len(result) if isinstance(result, tuple) else self.job["parts"]
                header, arrays = encode_result(result, count)
        except OutOfTime as error:
            header, arrays = {"kind": "timeout", "error": describe_error(error)}, []
        except BaseException as error:
            header, arrays = {"kind": "raised", "error": describe_error(error)}, []
        if sum(array.size for array in arrays) > MOST_NUMBERS:
            header, arrays = {"kind": "returned", "parts": [{"why": "too-large", "type": ""}]}, []
        self._runs[name] = header
        self.arrays += arrays
        return bool(header["kind"] == "returned")

    def answer(self, **more: Any) -> Answer:
        return {"runs": self._runs, "seconds": self.seconds, **more}, self.arrays


def suitable(generator: Callable[..., Any], rng: np.random.Generator) -> Any:
    """Drawing again here costs far less than another child would."""
    for _ in range(_MOST_DRAWS - 1):
        with suppress(sys.modules["grader.authoring.screening"].Unsuitable):
            return generator(rng)
    return generator(rng)


def guarded(step: str, seconds: float, work: Callable[[], Any]) -> Any:
    try:
        with cpu_limit(seconds):
            return work()
    except BaseException as error:
        told = describe_error(error)
        line = told["lines"][-1] if told["lines"] else 0
        key = {"OutOfTime": f"{step}-slow", "Unsuitable": "required"}.get(told["type"])
        raise Malformed(
            key or f"{step}-raised", line, error=f"{told['type']}: {told['message']}"
        ) from None


def _as_argument(name: str, value: Any) -> Any:
    """As the student's function will get it."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, int | str | np.random.Generator | None):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, list | tuple | range | np.ndarray):
        _, arrays = encode_result(value, 1)
        if arrays and (kind := arrays[0].dtype.kind) in "biuf":
            return np.array(arrays[0], bool if kind == "b" else wire.DTYPES[kind])
    raise Malformed("inputs-type", name=name, type=type(value).__name__)


def _listed(given: Any) -> Sequence[Any]:
    return given if isinstance(given, list | tuple) else [given]


def seed_globally(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


_REQUESTS = {"describe": _describe, "examine": _examine, "mutate": _mutate, "solve": _solve}
