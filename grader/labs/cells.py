"""Has a child run a student's cells, and reads what it says with every type and size checked."""

import base64
import binascii
import gzip
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.grading import shared_sandbox
from grader.judging.instances import stream
from grader.sandbox import Opaque, Raised
from grader.sandbox.errors import Garbled
from grader.sandbox.labs import figures, running
from grader.sandbox.labs.messages import as_buffers, from_buffers
from grader.sandbox.labs.values import Value, unpacked
from grader.sandbox.replies import bounded_list, one_of, read_raised, read_text, typed

from .author import FORK_SERVER, LIMITS, LOW_PRIORITY, LabFile, sample_of

MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png"}
_BEGINNINGS = {"svg": b"<?xml", "png": b"\x89PNG"}

Figure = dict[str, str]  # Its "format", and its "data" in Base64.


@dataclass
class StepResult:
    value: Value | Opaque = field(default_factory=lambda: Opaque("missing", ""))
    earlier: Value | Opaque | None = None  # As its own cells left it, if later ones changed it.
    text: str = ""
    printed: str = ""
    errors: list[Raised] = field(default_factory=list)
    figures: list[Figure | None] = field(default_factory=list)  # None for one past the limits.


@dataclass
class Ran:
    steps: dict[str, StepResult]  # With `running.OPENING`.
    ending: str = ""  # If it did not reach the end: timeout, memory, crashed or garbled.
    cpu_seconds: float = 0


def data_address(figure: Figure) -> str:
    return f"data:{MEDIA_TYPES[figure['format']]};base64,{figure['data']}"


def run_cells(file: LabFile, source: str, seed: int, *, shows_all: bool, **more: Any) -> Ran:
    """With `shows_all`, the figures of every step are saved, and not only those to be marked."""
    kinds = {step["function"]: step["kind"] for step in file.description["steps"]}
    job = {"source": source, "key": file.description["key"], "steps": kinds, **more}
    return _run(job | {"sample": sample_of(file, seed), "shows_all": shows_all}, seed)


def run_snippet(code: str, files: Mapping[str, Path]) -> Ran:
    """A lesson's block: one cell, with no steps. It has the CSV files that it names, as tables."""
    named = {name: path for name, path in files.items() if re.search(rf"\b{name}\b", code)}
    sample = {name: {"csv": _text_of(path), "is_series": False} for name, path in named.items()}
    return _run({"source": code, "key": "", "steps": {}, "sample": sample, "shows_all": True}, 0)


def _text_of(path: Path) -> str:
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode("utf-8-sig")


def _run(job: dict[str, Any], seed: int) -> Ran:
    kinds = job["steps"]
    steps = {name: StepResult() for name in (running.OPENING, *kinds)}
    with shared_sandbox.open(FORK_SERVER, LIMITS) as session:
        session.take_turn(LOW_PRIORITY)
        try:
            own_seed = int(stream(seed, "child").integers(2**32))
            header, buffers, _ = session.ask({"lab": "student"}, as_buffers(job), own_seed)
            if header.get("kind") == "lab":
                for name, text in from_buffers(buffers).items():
                    steps[one_of(name, *kinds)].text = _answer(text)
                header, buffers, _ = session.receive()
            if (kind := one_of(header.get("kind"), "lab", "timeout", "memory")) != "lab":
                return Ran(steps, kind)
            body = from_buffers(buffers)
            seconds = typed(body.get("seconds"), float)
            sent = typed(body.get("steps"), dict)
            read = {name: _result(sent.get(name), before) for name, before in steps.items()}
        except (Garbled, TimeoutError, EOFError) as error:
            return Ran(steps, session.ending(error))
    if sum(bool(each) for step in read.values() for each in step.figures) > figures.MOST_FIGURES:
        return Ran(steps, "garbled")
    return Ran(read, "timeout" if body.get("is_out_of_time") is True else "", seconds)


def _result(sent: Any, before: StepResult) -> StepResult:
    errors = bounded_list(typed(sent, dict).get("errors"), running.MOST_ERRORS)
    drawn = bounded_list(sent.get("figures"), figures.MOST_FOR_A_STEP)
    return StepResult(
        value=unpacked(sent["value"]) if "value" in sent else before.value,
        earlier=unpacked(sent["earlier"]) if "earlier" in sent else None,
        text=_answer(sent.get("text", "")) or before.text,
        printed=read_text(sent.get("printed"), running.MOST_PRINTED),
        errors=[read_raised(error) for error in errors],
        figures=[None if figure is None else _figure(figure) for figure in drawn],
    )


def _answer(text: Any) -> str:
    return read_text(text, running.LONGEST_ANSWER + 1).strip()


def _figure(sent: Any) -> Figure:
    """Nothing here decodes it, and a browser runs no script of an image."""
    kind = one_of(typed(sent, dict).get("format"), *_BEGINNINGS)
    try:
        data = base64.b64decode(typed(sent.get("data"), str), validate=True)
    except (binascii.Error, ValueError):
        raise Garbled from None
    if len(data) > figures.MOST_KB * 1024 or not data.startswith(_BEGINNINGS[kind]):
        raise Garbled
    return {"format": kind, "data": sent["data"]}
