"""From what the author's code made of one input, to the set of valid answers for it."""

from functools import cached_property

import numpy as np

from grader.answers.base import TOLERANCE, AnswerSet
from grader.authoring.exercise import Parts
from grader.judging.instances import Output, holds, resolve
from grader.sandbox import Opaque, Reply
from grader.sandbox.one_file.description import Description
from grader.sandbox.one_file.serving import FLIPS, MOST_NUMBERS, RUN_SECONDS
from grader.sandbox.one_file.syntax import Malformed

from .client import Examined
from .freedoms import close_to, members, signs_toward, suits

TIES = ("jitter", "last wins")
PROBES = ("again", *FLIPS, *TIES)

_SIGNS = ("sign", "row signs", "column signs")
_LARGEST = 1e100


class Answers:
    """Raises Malformed if the solution gave nothing to build on."""

    def __init__(self, about: Description, examined: Examined) -> None:
        self._about, self.examined = about, examined
        self._tolerance = about["tolerance"] or TOLERANCE
        self.solution = _read(about, examined.runs["solution"], about["line"])
        declared = dict(zip(about["returns"], about["up_to"], strict=True))
        self._is_fixed = {part for part, freedom in declared.items() if freedom == "nothing"}
        self._freedoms = {
            part: self._settled(part, declared[part] or "nothing") for part in declared
        }

    @cached_property
    def valid(self) -> Parts:
        sets = dict[str, object](self._around(self.solution))
        signed = [part for part, freedom in self._freedoms.items() if freedom in _SIGNS]
        for place, part in enumerate(signed):
            flips = self._flips(part)
            if first := next(
                (p for p in signed[:place] if flips and self._flips(p) == flips), None
            ):
                sets[part] = self._following(first, part)
        return sets  # type: ignore[return-value]

    def output(self, run: str) -> Output | None:
        try:
            return _read(self._about, self.examined.runs[run], 0)
        except (KeyError, Malformed):
            return None

    def wrong_parts(self, output: Output) -> list[str]:
        fitting = {p: value for p, value in output.items() if value.shape == self.solution[p].shape}
        sets = {part: resolve(self.valid[part], fitting) for part in fitting}
        return [p for p in output if not ((found := sets.get(p)) and holds(found, output[p]))]

    def moved_by(self, probe: str) -> list[str]:
        """The parts that it takes out of the set, so that a right solution could be refused."""
        moved = self.wrong_parts(output) if (output := self.output(probe)) else []
        return [part for part in moved if not (probe in FLIPS and part in self._is_fixed)]

    @property
    def is_ambiguous(self) -> bool:
        return any(map(self.moved_by, PROBES))

    def exposes(self, mistake: str) -> bool:
        output = self.output(f"mistake {mistake}")
        return bool(output and self.wrong_parts(output))

    def mistaken(self, mistake: str) -> list[Parts | None]:
        """What someone who makes it returns: a variant for each part that may be its signature."""
        if not (output := self.output(f"mistake {mistake}")):
            return [None] * len(self.solution)
        sets = self._around(output)
        return [{part: sets[part]} | sets for part in sets]

    def explains(self, freedom: str, part: str, probe: str) -> bool:
        """Whether that freedom would make the probe's result valid."""
        expected, output = self.solution[part], self.output(probe)
        if not output:
            return True
        if output[part].shape != expected.shape or not suits(freedom, expected):
            return False
        ways = _SIGNS[1:] if freedom == "sign" and expected.ndim == 2 else [freedom]
        return any(output[part] in members(way, expected, self._tolerance) for way in ways)

    def _around(self, output: Output) -> dict[str, AnswerSet]:
        return {
            part: members(freedom if suits(freedom, value) else "nothing", value, self._tolerance)
            for (part, value), freedom in zip(output.items(), self._freedoms.values(), strict=True)
        }

    def _settled(self, part: str, freedom: str) -> str:
        """For a matrix, "sign" is of its rows or of its columns: whichever are its vectors."""
        value, line = self.solution[part], self._about["line"]
        if not suits(freedom, value):
            raise Malformed("unsuited", line, name=freedom, part=part, shape=value.shape)
        if freedom != "sign" or value.ndim < 2:
            return freedom
        if value.shape[0] != value.shape[1] or value.size == 1:
            return "row signs" if value.shape[0] < value.shape[1] else "column signs"
        ways = [way for way in _SIGNS[1:] if all(self.explains(way, part, p) for p in FLIPS)]
        if len(ways) != 1:
            rows = {"row signs": value, "column signs": value.T}
            ways = [way for way in rows if _are_orthogonal(rows[way])]
        if len(ways) != 1:
            raise Malformed("which-signs", line, part=part)
        return ways[0]

    def _flips(self, part: str) -> list[int]:
        """Which of its vectors turned round with which of a decomposition's. Empty if none did."""
        freedom, expected = self._freedoms[part], self.solution[part]
        values = [output[part] for output in map(self.output, FLIPS) if output]
        fitting = (value for value in values if value.shape == expected.shape)
        signs = [int(s) for value in fitting for s in signs_toward(freedom, expected, value).flat]
        return signs if -1 in signs else []

    def _following(self, first: str, part: str) -> object:
        """Scores and loadings come from one decomposition, and must agree in their signs."""

        def agreeing(value: np.ndarray) -> AnswerSet:
            signs = signs_toward(self._freedoms[first], self.solution[first], value)
            own = signs_toward(self._freedoms[part], self.solution[part], self.solution[part])
            return close_to(self.solution[part] * signs.reshape(own.shape), self._tolerance)

        vars(agreeing)["wanted_parts"] = (first,)
        return agreeing


def _read(about: Description, reply: Reply, line: int) -> Output:
    if error := reply.error:
        line = error.lines[-1] if error.lines else line
        if reply.outcome == "timeout":
            raise Malformed("endless", line, seconds=RUN_SECONDS)
        key = "required" if error.type == "Unsuitable" else "raised"
        raise Malformed(key, line, error=f"{error.type}: {error.message}")
    output = {}
    for value in reply.parts:
        if isinstance(value, Opaque):
            key = "result-large" if value.why == "too-large" else "result-type"
            raise Malformed(key, line, type=value.type, most=MOST_NUMBERS)
    if len(reply.parts) != len(about["returns"]):
        raise Malformed("result-count", line, count=len(reply.parts))
    for part, value in zip(about["returns"], reply.parts, strict=True):
        output[part] = np.asarray(np.real_if_close(value, tol=1e-9))  # type: ignore[arg-type]
        if np.iscomplexobj(output[part]) or not (np.abs(output[part]) <= _LARGEST).all():
            raise Malformed("not-finite", line, part=part)
    return output


def _are_orthogonal(rows: np.ndarray) -> bool:
    products = rows @ rows.T
    return bool(np.allclose(products, np.diag(products.diagonal()), 0, TOLERANCE * products.max()))
