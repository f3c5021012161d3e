"""Asks a fresh child about an author's file. As with any reply of a child, all is checked."""

import hashlib
import math
import re
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from grader.authoring.exercise import Arguments
from grader.grading import shared_sandbox
from grader.reports.messages import catalog
from grader.sandbox import Limits, Reply, fork_server_for, wire
from grader.sandbox.arguments import describe_arguments, unpack_arguments
from grader.sandbox.errors import Garbled
from grader.sandbox.one_file.description import Description
from grader.sandbox.one_file.serving import MOST_NUMBERS
from grader.sandbox.one_file.syntax import Malformed
from grader.sandbox.replies import bounded_list, one_of, read_reply, read_text, typed

_SENT = ("authoring/markers.py", "authoring/screening.py", "data.py", "reference/*.py")
_PACKAGE = "from .authoring.markers import *\nfrom .authoring.screening import require"
_MOST_KEPT = 256


@dataclass(frozen=True, eq=False)
class OneFile:
    source: str
    description: Description


@dataclass(frozen=True, eq=False)
class Examined:
    """One input, and how each run on it ended: "solution", a probe's name, or "mistake NAME"."""

    args: Arguments
    runs: dict[str, Reply]
    seconds: float  # That the solution takes.


_kept: OrderedDict[tuple[OneFile, bytes], Examined] = OrderedDict()
_lock = threading.Lock()


def describe_in_sandbox(source: str) -> Any:
    """Of an exercise or a lab. That child runs none of the file, so its word is taken.

    Raises Malformed, as all here do.
    """
    with _asking("lean", {"one_file": "describe", "source": source}) as (header, _):
        return header["description"]


def draw(file: OneFile, generator: int, seed: int, *, reverses: bool = False) -> Examined:
    return _examine(file, {"generator": generator, "draw": seed, "reverses": reverses})


def example(file: OneFile, number: int) -> Examined:
    return _examine(file, {"example": number})


def examined(file: OneFile, args: Sequence[Any]) -> Examined:
    """Of an input that was drawn, or that an explanation has made up."""
    with _lock:
        known = _kept.get((file, digest(args)))
    described, arrays = describe_arguments(args)
    return known or _examine(file, {"args": described}, arrays)


def mutants(file: OneFile) -> list[tuple[str, str]]:
    """Pairs of a change, and a definition that makes it. That child runs nothing either."""
    with _asking("lean", _job(file, "mutate")) as (header, _):
        return [(change, definition) for change, definition in header["mutants"]]


def solve_with(file: OneFile, definition: str, inputs: Sequence[Arguments]) -> list[Reply]:
    packed = list(map(describe_arguments, inputs))
    job = _job(file, "solve") | {"source": f"{file.source}\n\n{definition}"}
    job["cases"] = [(described, len(arrays)) for described, arrays in packed]
    sent = [array for _, arrays in packed for array in arrays]
    with _asking(_fork_server(file), job, sent) as (header, arrays):
        return list(_runs(header, arrays).values())


def digest(args: Sequence[Any]) -> bytes:
    described, arrays = describe_arguments(args)
    return hashlib.sha256(wire.pack({"args": described}, arrays)).digest()


def _examine(file: OneFile, which: wire.Header, sent: Sequence[np.ndarray] = ()) -> Examined:
    about = file.description
    job = _job(file, "examine") | {"probes_ties": not about["allow_ties"], "reverses": False}
    job["mistakes"] = [mistake["function"] for mistake in about["mistakes"]]
    with _asking(_fork_server(file), job | which, sent) as (header, arrays):
        args = _arguments(header["args"], arrays, len(about["parameters"]))
        found = Examined(args, _runs(header, arrays), typed(header["seconds"], float))
        if "solution" not in found.runs:
            raise Garbled
    with _lock:
        _kept[file, digest(args)] = found
        if len(_kept) > _MOST_KEPT:
            _kept.popitem(last=False)
    return found


def _job(file: OneFile, request: str) -> wire.Header:
    about = file.description
    job = {"one_file": request, "source": file.source, "modules": sent_modules()}
    return job | {"function": about["function"], "parts": len(about["returns"])}


def _fork_server(file: OneFile) -> str:
    """An author may use scikit-learn where students may not. It brings the slow `scipy.stats`."""
    is_library = re.search(r"sklearn|scipy.{0,80}\b(cluster|stats)\b", file.source)
    return fork_server_for("library" if is_library else "scratch", file.source)


@cache
def sent_modules() -> dict[str, str]:
    root = Path(__file__).parents[1]
    sources = {"grader": _PACKAGE, "grader.authoring": ""}
    for path in (path for pattern in _SENT for path in sorted(root.glob(pattern))):
        name = ".".join(path.relative_to(root.parent).with_suffix("").parts)
        sources[name.removesuffix(".__init__")] = path.read_text(encoding="utf-8")
    return sources


@contextmanager
def _asking(
    fork_server: str, job: wire.Header, sent: Sequence[np.ndarray] = ()
) -> Iterator[tuple[wire.Header, list[np.ndarray]]]:
    try:
        with shared_sandbox.open(fork_server, Limits()) as session:
            header, arrays, _ = session.ask(job, sent)
        if "fault" in header:
            raise fault_in(header)
        yield header, arrays
    except (Garbled, EOFError, TimeoutError, LookupError):
        raise Malformed("ended", seconds=Limits().cpu_seconds, memory=Limits().memory_mb) from None


def fault_in(header: wire.Header) -> Malformed:
    key, given = one_of(header["fault"], *catalog()["proof"]), typed(header["params"], dict)
    names = ("error", "name", "type", "most", "parts", "choices")
    params = {name: read_text(given[name], 200) for name in names if name in given}
    return Malformed(key, typed(header["line"], int) % 2**31, **params)


def _arguments(described: Any, arrays: list[np.ndarray], count: int) -> Arguments:
    """Takes its arrays off the front of `arrays`."""
    args: list[Any] = []
    for arg in bounded_list(described, count):
        match typed(arg, dict):
            case {"seed": int(seed)} if 0 <= seed < 2**128:
                args.append(np.random.default_rng(seed))
            case {"value": str(text)}:
                args.append(read_text(text, 1000))
            case {"value": None | int() | float() as value} if _is_storable(value):
                args.append(value)
            case {"seed": _} | {"value": _}:
                raise Garbled
            case _:
                args += unpack_arguments([arg], [arrays.pop(0)])
    if (
        len(args) != count
        or sum(map(np.size, args)) > MOST_NUMBERS
        or any(map(np.iscomplexobj, args))
    ):
        raise Garbled
    return tuple(args)


def _is_storable(value: float | None) -> bool:
    return math.isfinite(value) if isinstance(value, float) else abs(value or 0) < 2**63


def _runs(header: wire.Header, arrays: list[np.ndarray]) -> dict[str, Reply]:
    listed = bounded_list([*typed(header["runs"], dict).items()], 32)
    runs = {name: read_reply(typed(run, dict), arrays, "") for name, run in listed}
    if any(sum(map(np.size, run.parts)) > MOST_NUMBERS + 16 for run in runs.values()):  # type: ignore[arg-type]
        raise Garbled
    return runs
