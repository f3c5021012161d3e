"""A report as it is stored: keys and numbers in plain JSON, and no sentence of ours."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NotRequired, TypedDict

import numpy as np

from grader.answers.base import Flaw
from grader.diagnosis.matching import Diagnosis
from grader.diagnosis.nearest import differing, nearest_valid
from grader.judging.instances import Instance, Output, resolve
from grader.judging.judge import Verdict
from grader.sandbox import Loaded, Opaque
from grader.sandbox.arguments import seed_of

_MAX_SHOWN_VALUES = 4000

Json = dict[str, Any]


class Report(TypedDict):
    status: str
    score: float
    mistakes: list[str]
    cases: list[Json]  # key, outcome, mistakes
    halt: Json | None  # Why the function was never called: outcome, error
    notes: list[Json]  # why, type, message, lines
    printed: str  # By the top level
    shown: list[Json]  # The cases that the student sees in full
    is_second_reading: NotRequired[bool]  # Of an ambiguous source
    opening: NotRequired[Json]  # Of a lab: what the cells before its first step showed
    steps: NotRequired[list[Json]]  # Of a lab
    # The explanation adds these, after the verdict.
    suspects: NotRequired[list[Json]]  # line, key, params, fix
    observations: NotRequired[list[Json]]  # key, part, params
    behavior: NotRequired[str]  # The same for submissions that are wrong in the same way
    pace: NotRequired[str]  # Of a timeout: "slow" or "endless"


def make_report(
    keys: Sequence[str], loaded: Loaded, verdicts: Sequence[Verdict], named: Sequence[Diagnosis]
) -> Report:
    """Of each case, only what the student's code cannot use to carry its inputs out."""
    outcomes = [verdict.outcome for verdict in verdicts]
    if loaded.outcome not in ("ready", "syntax", "missing"):
        outcomes = [loaded.outcome]
    outcomes += ["not_run"] * (len(keys) - len(outcomes))
    halt = {"outcome": loaded.outcome, "error": loaded.error and asdict(loaded.error)}
    return Report(
        status="passed" if set(outcomes) == {"passed"} else "failed",
        score=outcomes.count("passed") / len(keys),
        mistakes=[diagnosis.mistake for diagnosis in named],
        cases=[
            {
                "key": key,
                "outcome": outcome,
                "mistakes": [d.mistake for d in named if key in d.cases],
            }
            for key, outcome in zip(keys, outcomes, strict=True)
        ],
        halt=None if loaded.outcome == "ready" else halt,
        notes=[{"why": why, **asdict(error)} for why, error in loaded.notes],
        printed=loaded.printed,
        shown=[],
    )


def worked(instance: Instance) -> Json:
    """A case with a valid output. Only for an example or a twin."""
    return {
        "key": instance.key,
        "inputs": list(map(record, instance.exercise.parameters, instance.args)),
        "valid": [record(name, value) for name, value in instance.solution.items()],
    }


def in_full(verdict: Verdict) -> Json:
    """Everything about one case. Only for an example or a twin."""
    instance, reply, valid = verdict.instance, verdict.reply, nearest_valid(verdict)
    returns = instance.exercise.returns
    names = returns if len(reply.parts) == len(returns) else [""] * len(reply.parts)
    flaws = _flaws_beside(verdict, valid)
    marks = {
        part: {"differs": np.flatnonzero(differing(value, valid[part])).tolist()}
        for part, value in verdict.output.items()
        if value.size <= _MAX_SHOWN_VALUES
    }
    return {
        **worked(instance),
        "outcome": verdict.outcome,
        "valid": [record(name, value) | marks.get(name, {}) for name, value in valid.items()],
        "output": [
            record(name, _as_read(value, verdict.output.get(name))) | marks.get(name, {})
            for name, value in zip(names, reply.parts, strict=True)
        ],
        "flaws": [{"part": part, **asdict(flaw)} for part, flaw in flaws.items()],
        "error": reply.error and asdict(reply.error),
        "printed": reply.printed,
    }


@np.errstate(all="ignore")
def _flaws_beside(verdict: Verdict, valid: Output) -> dict[str, Flaw]:
    """A part was judged by the student's earlier ones, however wrong. Here the valid ones count."""
    flaws: dict[str, Flaw | None] = dict(verdict.flaws)
    for part in verdict.flaws.keys() & verdict.output.keys():
        members = resolve(verdict.instance.answer[part], valid)
        if members and verdict.flaws[part].key != "not-finite":
            flaws[part] = members.check(verdict.output[part])
    return {part: flaw for part, flaw in flaws.items() if flaw}


def record(name: str, value: Any) -> Json:
    """A named value. `value` is left out where there is none to show, or too much."""
    if isinstance(value, Opaque):
        return {"name": name, "type": value.type}
    if isinstance(value, np.random.Generator):
        return {"name": name, "type": "Generator", "value": str(seed_of(value))}
    if not isinstance(value, np.ndarray | np.generic):
        return {"name": name, "type": type(value).__name__, "value": value}
    array = np.asarray(value)
    described = {"name": name, "type": array.dtype.name, "shape": list(array.shape)}
    if np.prod(np.maximum(array.shape, 1), dtype=float) > _MAX_SHOWN_VALUES:
        return described
    cells = array.astype(object)
    spelled = ~np.isfinite(array) | np.iscomplexobj(array)  # JSON has no number for these.
    cells[spelled] = [format(cell, ".4g") for cell in cells[spelled]]
    return {**described, "value": cells.tolist()}


def restore(recorded: Json) -> Any:
    """The value that `record` kept."""
    if recorded["type"] == "Generator":
        return np.random.default_rng(int(recorded["value"]))
    if "shape" not in recorded:
        return recorded["value"]
    return np.array(recorded["value"], dtype=recorded["type"]).reshape(recorded["shape"])


def _as_read(value: Any, read: np.ndarray | None) -> Any:
    if read is None:
        return value
    return np.asarray(value).reshape(read.shape) if value.dtype.kind == "i" else read


def is_drawable(shown: Json, side: str) -> bool:
    """Whether a shown case's "output" or "valid" is finite numbers in the right shapes."""
    shapes = [[part.get("shape") for part in shown[name]] for name in (side, "valid")]
    return shapes[0] == shapes[1] and all(
        "value" in part and part["type"] != "complex128" and np.isfinite(restore(part)).all()
        for part in shown[side]
    )
