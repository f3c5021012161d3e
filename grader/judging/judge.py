"""Decides whether one reply is a valid answer and, if not, which property it lacks."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.answers.base import Flaw
from grader.sandbox import Opaque, Reply, Value

from .instances import Instance, Output, resolve

_OVERFLOW = 1e100  # Beyond this, squaring it in a check would overflow too.
_ROUNDING = 1e-9
_NOT_FINITE = Flaw("not-finite")


@dataclass(frozen=True)
class Verdict:
    instance: Instance
    reply: Reply
    output: Output = field(default_factory=dict)  # The parts that are real and rightly shaped.
    misshapen: Output = field(default_factory=dict)  # Those that are real, in another shape.
    flaws: dict[str, Flaw] = field(default_factory=dict)  # By part; "" is the result as a whole.
    evidence: dict[object, Any] = field(default_factory=dict)  # What diagnosis has worked out.

    @property
    def outcome(self) -> str:
        if self.reply.outcome != "returned":
            return self.reply.outcome
        return "wrong" if self.flaws else "passed"

    @property
    def finite_parts(self) -> set[str]:
        return {p for p in self.output if self.flaws.get(p) != _NOT_FINITE}


@np.errstate(all="ignore")
def judge(instance: Instance, reply: Reply) -> Verdict:
    verdict = Verdict(instance, reply)
    if reply.outcome != "returned":
        return verdict
    returns = instance.exercise.returns
    if len(reply.parts) != len(returns):
        verdict.flaws[""] = _count_flaw(reply.parts, len(returns))
        return verdict
    for part, value in zip(returns, reply.parts, strict=True):
        read = _read(value, instance.shapes[part])
        if isinstance(read, Flaw):
            verdict.flaws[part] = read
            if isinstance(value, np.ndarray) and not np.iscomplexobj(value):
                verdict.misshapen[part] = np.asarray(value, float)
            continue
        verdict.output[part] = read
        if not np.abs(read).max(initial=0) <= _OVERFLOW:  # NaN says no as well.
            read[np.abs(read) > _OVERFLOW] *= np.inf
            verdict.flaws[part] = _NOT_FINITE
    for part in returns:
        if part in verdict.flaws:
            continue
        members = resolve(instance.answer[part], verdict.output)
        if members and (flaw := members.check(verdict.output[part])):
            verdict.flaws[part] = flaw
    return verdict


def _count_flaw(parts: list[Value], expected: int) -> Flaw:
    if len(parts) == 1 and isinstance(parts[0], Opaque) and parts[0].why == "none":
        return Flaw("none")
    return Flaw("count", {"got": len(parts), "expected": expected})


def _read(value: Value, shape: tuple[int, ...]) -> np.ndarray | Flaw:
    """Read a value as it was meant, whatever its container, as floats of the given shape."""
    if isinstance(value, Opaque):
        return Flaw(value.why, {"type": value.type})
    # np.matrix has no way to be a vector, and a lone number is a number in any wrapping.
    flattens = isinstance(value, np.matrix) and 1 in value.shape and shape == (value.size,)
    array = np.asarray(value)
    if flattens or (shape == () and array.size == 1):
        array = array.reshape(shape)
    if array.shape != shape:
        key = "transposed" if array.shape == shape[::-1] else "shape"
        return Flaw(key, {"got": str(array.shape), "expected": str(shape)})
    if array.dtype.kind == "c":
        if np.abs(array.imag).max() > _ROUNDING * np.abs(array.real).max():
            return Flaw("complex")
        array = np.where(np.isfinite(array.imag), array.real, np.nan)
    return array.astype(float)
