"""Has a child run the functions of a lab's file. As with any reply of a child, all is checked."""

import base64
import gzip
import hashlib
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Self

from grader.grading import shared_sandbox
from grader.one_file.client import fault_in, sent_modules
from grader.sandbox import Limits, Opaque, Session, Turn
from grader.sandbox.errors import Garbled
from grader.sandbox.labs.authoring import MOST_SAMPLE_MB
from grader.sandbox.labs.description import Function, LabDescription, LabMistake
from grader.sandbox.labs.messages import as_buffers, from_buffers
from grader.sandbox.labs.values import MOST_NUMBERS, Value, packed, unpacked
from grader.sandbox.one_file.syntax import Malformed
from grader.sandbox.replies import read_text, typed

FORK_SERVER = "library+extras"
LIMITS = Limits(cpu_seconds=30, memory_mb=512)
LOW_PRIORITY = Turn(yields=True)

Sample = dict[str, dict[str, Any]]  # By name, each table's "csv", and whether it "is_series".

_drawing = threading.Semaphore(2)  # A whole class may ask for its notebooks at once.


@dataclass(frozen=True, eq=False)
class LabFile:
    source: str
    description: LabDescription
    files: Sequence[Path]  # The CSV files that its sample is drawn from.


@lru_cache(maxsize=16)
def sample_of(file: LabFile, seed: int) -> Sample:
    with _drawing, Author(file, seed) as author:
        return author.draw()


class Author:
    """Of one lab, at work on one student's sample. Raises Malformed where the file is at fault.

    As a probe, it has other seeds and signs than its file gives, as a student may.
    """

    def __init__(self, file: LabFile, seed: int, *, is_probe: bool = False) -> None:
        self.file, self._seed, self._is_probe = file, seed, is_probe
        self._stack, self._has_sample = ExitStack(), False
        self._session: Session | None = None
        self._known: dict[bytes, Value] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def draw(self) -> Sample:
        about, files = self.file.description, [*map(_as_sent, self.file.files)]
        request = {"seed": self._seed, "names": about["tables"], "files": files}
        sample = self._ask(request | {"function": about["function"]}).get("sample")
        try:
            return {name: _table(typed(sample, dict).get(name)) for name in about["tables"]}
        except Garbled:
            raise Malformed("sample-type") from None

    def call(self, function: Function | LabMistake, values: Mapping[str, Value]) -> Value:
        """`values` has those of its parameters that are steps."""
        name, parameters = function["function"], function["parameters"]
        request = {
            "function": name,
            "tables": [each for each in parameters if each not in values],
            "values": {each: packed(values[each]) for each in parameters if each in values},
        }
        key = hashlib.sha256(b"".join(part.tobytes() for part in as_buffers(request))).digest()
        if key not in self._known:
            sample = {} if self._has_sample else sample_of(self.file, self._seed)
            self._has_sample = True
            self._known[key] = _value(self._ask(request | {"sample": sample}), function)
        return self._known[key]

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            if self._session:
                [(header, buffers, _)] = self._session.exchange({}, as_buffers(request), 1)
            else:
                self._session = self._stack.enter_context(shared_sandbox.open(FORK_SERVER, LIMITS))
                self._session.take_turn(LOW_PRIORITY)
                job = {"source": self.file.source, "modules": sent_modules()}
                sent = as_buffers(job | {"is_probe": self._is_probe} | request)
                header, buffers, _ = self._session.ask({"lab": "author"}, sent)
            if "fault" in (answer := from_buffers(buffers if header["kind"] == "lab" else [])):
                raise fault_in(answer)
        except (Garbled, EOFError, TimeoutError, LookupError):
            self._session, self._has_sample = None, False
            raise Malformed("ended", seconds=LIMITS.cpu_seconds, memory=LIMITS.memory_mb) from None
        return answer


def _value(answer: dict[str, Any], function: Function | LabMistake) -> Value:
    try:
        value = unpacked(answer.get("value"))
    except Garbled:
        value = Opaque("type", "")
    if isinstance(value, Opaque):
        facts = {"name": function["function"], "type": value.type, "most": MOST_NUMBERS}
        raise Malformed("step-type", function["line"], **facts)
    return value


def _table(sent: Any) -> dict[str, Any]:
    csv = read_text(typed(sent, dict).get("csv"), MOST_SAMPLE_MB * 2**20)
    return {"csv": csv, "is_series": sent.get("is_series") is True}


@cache
def _as_sent(path: Path) -> str:
    data = path.read_bytes()
    return base64.b64encode(data if path.suffix == ".gz" else gzip.compress(data)).decode()
