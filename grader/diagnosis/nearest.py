"""Of all valid answers, one that differs from the student's output in as little as it can.

It needs nothing of an answer set but membership. A valid value is turned toward the student's in
each way that some sets leave free (signs, names, order, rotation), and kept if it is still valid.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from grader.answers.base import TOLERANCE, AnswerSet
from grader.judging.instances import Output, resolve, stream
from grader.judging.judge import Verdict

_SAMPLES, _MOST_VALUES = 3, 1000
_LONGEST = 100  # Of an axis that is rotated or paired up, at a cost of its cube.


@np.errstate(all="ignore")
def nearest_valid(verdict: Verdict) -> Output:
    if "nearest" not in verdict.evidence:
        verdict.evidence["nearest"] = _nearest(verdict)
    nearest: Output = verdict.evidence["nearest"]
    return nearest


def _nearest(verdict: Verdict) -> Output:
    instance, (first, *rest) = verdict.instance, verdict.instance.exercise.returns
    if not (verdict.output or verdict.misshapen):
        return instance.solution
    # The first part decides what the others must be, so they have a say in which one is taken.
    outputs = []
    for value in _choices(verdict, first, {})[: 8 if rest else 1]:
        output = {first: value}
        for part in rest:
            output[part] = _choices(verdict, part, output)[0]
        outputs.append(output)
    return min(outputs, key=lambda output: sum(_gap(verdict, *item)[0] for item in output.items()))


def differing(value: np.ndarray, valid: np.ndarray) -> np.ndarray:
    return np.asarray(~(np.abs(value - valid) <= TOLERANCE * np.abs(valid).max(initial=0)))


def _choices(verdict: Verdict, part: str, earlier: Output) -> list[np.ndarray]:
    """Valid values for this part after those earlier ones, the nearest first."""
    members, solution = resolve(verdict.instance.answer[part], earlier), verdict.instance.solution
    assert members
    own = _comparable(verdict, part)
    if own is not None and np.isfinite(own).all() and own in members:
        return [_typed_like(own, solution[part])]
    bases = [solution[part] if solution[part] in members else members.typical()]
    if own is None:
        return bases
    own = np.nan_to_num(own, posinf=0, neginf=0)
    found = _valid_turns(members, bases[0].astype(float), own)
    ranked = sorted(found, key=lambda value: _gap(verdict, part, value))
    return [_typed_like(value, solution[part]) for value in ranked] or bases


def _valid_turns(members: AnswerSet, base: np.ndarray, own: np.ndarray) -> Iterator[np.ndarray]:
    yield base
    if members.is_one_value or base.size > _MOST_VALUES:
        return
    rng = stream("nearest")
    starts = _distinct([base, *(members.sample(rng).astype(float) for _ in range(_SAMPLES))])
    aims = (own, own.T) if own.ndim == 2 and own.shape == own.T.shape else (own,)
    turned = _distinct(value for start in starts for aim in aims for value in _turns(start, aim))
    yield from (value for value in turned[1:] if value in members)  # The first is the base.


def _distinct(values: Iterable[np.ndarray]) -> list[np.ndarray]:
    return [*{value.tobytes(): value for value in values}.values()]


def _turns(valid: np.ndarray, own: np.ndarray) -> Iterator[np.ndarray]:
    yield valid
    if valid.ndim == 1:
        yield -valid
        yield _renamed(valid, own)
    if valid.ndim == 2:
        for axis in (0, 1):
            yield valid * np.where(np.sum(valid * own, axis, keepdims=True) < 0, -1, 1)
    if valid.ndim == 2 and max(valid.shape) <= _LONGEST:
        yield _rotated(valid, own)
        yield _rotated(valid.T, own.T).T
        yield _rotated(valid - valid.mean(axis=0), own - own.mean(axis=0)) + own.mean(axis=0)
        if valid.shape[1] >= 2:  # The two ends of an edge, or the two children of a merge.
            is_swapped = (valid[:, 0] == own[:, 1]) | (valid[:, 1] == own[:, 0])
            yield np.where(is_swapped[:, None], np.c_[valid[:, 1::-1], valid[:, 2:]], valid)
    if 0 < valid.ndim <= 2 and len(valid) <= _LONGEST:
        gaps = np.abs(own[:, None] - valid).reshape(len(valid), len(valid), -1).sum(axis=2)
        yield valid[[theirs for _, theirs in sorted(_pairs(-gaps))]]


def _rotated(valid: np.ndarray, own: np.ndarray) -> np.ndarray:
    U, _, Vt = np.linalg.svd(valid.T @ own)
    return np.asarray(valid @ U @ Vt)


def _renamed(valid: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Each group takes the student's name for most of its members. -1 is often noise, and stays."""
    names, groups = np.unique_inverse(valid)
    own_names, own_groups = np.unique_inverse(own)
    overlap = np.zeros((len(names), len(own_names)))
    np.add.at(overlap, (groups, own_groups), 1)
    is_noise = names == -1
    overlap[is_noise[:, None] != (own_names == -1)] = -1
    new = {g: own_names[theirs] for g, theirs in _pairs(overlap) if overlap[g, theirs] >= 0}
    spare = (name for name in range(2 * len(names)) if name not in new.values())
    chosen = [new[g] if g in new else -1 if is_noise[g] else next(spare) for g in range(len(names))]
    return np.asarray(np.array(chosen, dtype=float)[groups])


def _pairs(liking: np.ndarray) -> Iterator[tuple[int, int]]:
    """Rows paired with columns, the best liked first."""
    liking = liking.copy()
    for _ in range(min(liking.shape)):
        row, column = np.unravel_index(liking.argmax(), liking.shape)
        liking[row], liking[:, column] = -np.inf, -np.inf
        yield int(row), int(column)


def _comparable(verdict: Verdict, part: str) -> np.ndarray | None:
    """The student's part in the answer's shape, if there is a plain way to read it so."""
    shape, value = verdict.instance.shapes[part], verdict.misshapen.get(part)
    if value is None or value.size != np.prod(shape):
        return verdict.output.get(part)
    return value.T if value.shape == shape[::-1] else value.reshape(shape)


def _gap(verdict: Verdict, part: str, valid: np.ndarray) -> tuple[int, float]:
    if (own := _comparable(verdict, part)) is None:
        return 0, 0
    distance = np.nansum(np.abs(own - valid)) / (np.abs(valid).sum() or 1)
    return int(differing(own, valid).sum()), round(float(distance), 6)


def _typed_like(value: np.ndarray, solution: np.ndarray) -> np.ndarray:
    return value.round().astype(int) if solution.dtype.kind in "ib" else value
