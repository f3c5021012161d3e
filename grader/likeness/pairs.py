"""Weighs what two submissions share by how rare it is in the class.

Short right answers resemble each other by nature. So a pair is shown only if most of the weight of
the two is shared, and if that is a good deal of weight.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse

from .fingerprints import Fingerprint

_ALIKE = 0.72
_ALIKE_WITH_SIGNS = 0.5  # Where they also share oddities, or the same wrong outputs.
_LEAST_EVIDENCE = 15  # In features that only the two have.
_ENOUGH_ODDITIES = 3
_UNSEEN_CLASS = 20  # As if so many more had handed in other things: two files are no class.
_PUBLIC_WEIGHT = 0.5


@dataclass(frozen=True)
class Pair:
    a: int
    b: int
    likeness: float  # From 0 to 1.
    oddities: int  # Names and comments that hardly anyone else has.


@dataclass(frozen=True)
class Likeness:
    pairs: list[Pair]  # The most alike first.
    to_solution: dict[int, float]  # Of those that are like it.


def compare(
    work: Sequence[Fingerprint],
    starter: Fingerprint,
    solution: Fingerprint,
    behavior: Callable[[int], str],
) -> Likeness:
    """`behavior` is equal for equal wrong outputs, and blank for right ones. Few are asked for."""
    behavior, size = cache(behavior), len(work)
    has, features = _table([*(each.shapes for each in work), solution.shapes], starter.shapes)
    holders = np.maximum(has[:size].sum(axis=0) - 1, 1)  # Besides any one of them.
    weights = 1 - np.log(holders) / np.log(size + _UNSEEN_CLASS)
    weights[np.isin(features, solution.shapes)] *= _PUBLIC_WEIGHT
    shared, likeness = _overlap(has[:size], weights)
    words = _table([each.wording for each in work], np.append(starter.wording, solution.wording))[0]
    rare = words[:, words.sum(axis=0) <= 2 + size // 100]
    oddities = (rare @ rare.T).toarray()
    pairs = []
    is_near = (likeness >= _ALIKE_WITH_SIGNS) & (shared >= _LEAST_EVIDENCE)
    for a, b in np.argwhere(np.triu(is_near, 1)).tolist():
        is_clear = likeness[a, b] >= _ALIKE or oddities[a, b] >= _ENOUGH_ODDITIES
        if is_clear or (behavior(a) and behavior(a) == behavior(b)):
            pairs.append(Pair(a, b, float(likeness[a, b]), int(oddities[a, b])))
    # Not by rarity: a solution that half the class has found is no less copied.
    public = _overlap(has, np.ones(len(features)))[1][size, :size]
    return Likeness(
        sorted(pairs, key=lambda pair: (-pair.likeness, -pair.oddities)),
        {int(each): float(public[each]) for each in np.flatnonzero(public >= _ALIKE)},
    )


def _table(rows: Sequence[np.ndarray], given: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """Who has which feature, and the features. What everyone was given does not count."""
    rows = [np.setdiff1d(row, given) for row in rows]
    features, columns = np.unique(np.concatenate([*rows, given[:0]]), return_inverse=True)
    starts = np.cumsum([0, *map(len, rows)])
    shape = len(rows), len(features)
    return sparse.csr_array((np.ones(len(columns)), columns, starts), shape), features


def _overlap(has: sparse.csr_array, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For every two rows, the weight of what both have, and that over the mean of their weights."""
    shared = ((has * weights) @ has.T).toarray()
    own = shared.diagonal()
    return shared, 2 * shared / np.maximum(own[:, None] + own, 1e-9)
