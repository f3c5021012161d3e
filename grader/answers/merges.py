"""Linkage matrices, checked by replaying their merges."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .base import TOLERANCE, AnswerSet, Flaw, figure, first_miss

Update = Callable[[np.ndarray, np.ndarray, float, float, float, np.ndarray], np.ndarray]


def _centroid(da: Any, db: Any, dab: Any, na: Any, nb: Any, _sizes: Any) -> Any:
    n = na + nb
    return np.sqrt(np.maximum((na * da**2 + nb * db**2) / n - na * nb * (dab / n) ** 2, 0))


def _ward(da: Any, db: Any, dab: Any, na: Any, nb: Any, sizes: Any) -> Any:
    weighted = (na + sizes) * da**2 + (nb + sizes) * db**2 - sizes * dab**2
    return np.sqrt(np.maximum(weighted / (na + nb + sizes), 0))


# Lance and Williams: the distances from a merged cluster follow from those of its two halves.
_UPDATES: dict[str, Update] = {
    "single": lambda da, db, *_: np.minimum(da, db),
    "complete": lambda da, db, *_: np.maximum(da, db),
    "average": lambda da, db, _dab, na, nb, _sizes: (na * da + nb * db) / (na + nb),
    "weighted": lambda da, db, *_: (da + db) / 2,
    "centroid": _centroid,
    "median": lambda da, db, dab, *_: _centroid(da, db, dab, 1, 1, None),
    "ward": _ward,
}


class MergeSequence(AnswerSet):
    """Every legal linkage matrix for distances `D`: either child first, ties in any order.

    `method` is one of SciPy's seven. `height` turns a linkage distance into the reported height.

        MergeSequence(euclidean(X, X), "ward")
    """

    def __init__(
        self,
        D: np.ndarray,
        method: str,
        *,
        height: Callable[[Any], Any] = lambda distance: distance,
    ) -> None:
        self._D, self._update, self._height = D, _UPDATES[method], height
        self._slack = TOLERANCE * D.max()
        self._height_slack = TOLERANCE * height(D.max())

    def check(self, value: np.ndarray) -> Flaw | None:
        if at := first_miss((value == np.round(value)) | (np.arange(4) == 2)):
            return Flaw("not-whole", {"at": str(list(at)), "got": figure(value[at])})
        forest = _Forest(self._D, self._update)
        for row, (first, second, height, size) in enumerate(value.tolist()):
            a, b = int(first), int(second)
            if a == b or a not in forest.slots or b not in forest.slots:
                return Flaw("no-such-cluster", {"row": row, "a": figure(a), "b": figure(b)})
            gap, least = forest.gaps[forest.slots[a], forest.slots[b]], forest.gaps.min()
            if not gap <= least + self._slack:
                figures = {"got": figure(gap), "expected": figure(least)}
                return Flaw("not-closest", {"row": row, "a": a, "b": b, **figures})
            if not abs(height - self._height(gap)) <= self._height_slack:
                figures = {"got": figure(height), "expected": figure(self._height(gap))}
                return Flaw("height", {"row": row, **figures})
            if size != (merged := forest.merge(a, b)):
                return Flaw("size", {"row": row, "got": figure(size), "expected": merged})
        return None

    def sample(self, rng: np.random.Generator) -> np.ndarray:
        forest, rows = _Forest(self._D, self._update), []
        while len(forest.slots) > 1:
            ids = {slot: cluster for cluster, slot in forest.slots.items()}
            i, j = rng.choice(np.argwhere(forest.gaps <= forest.gaps.min() + 1e-6 * self._slack))
            height = self._height(forest.gaps[i, j])
            rows.append([ids[i], ids[j], height, forest.merge(ids[i], ids[j])])
        return np.array(rows, dtype=float)


class _Forest:
    """The clusters that are not merged yet. A new one takes over its first child's slot."""

    def __init__(self, D: np.ndarray, update: Update) -> None:
        self.gaps = D + np.diag(np.full(len(D), np.inf))
        self.slots = {i: i for i in range(len(D))}
        self._sizes, self._update, self._next = np.ones(len(D)), update, len(D)

    def merge(self, a: int, b: int) -> int:
        i, j = self.slots.pop(a), self.slots.pop(b)
        gaps, sizes = self.gaps, self._sizes
        merged = self._update(gaps[i], gaps[j], gaps[i, j], sizes[i], sizes[j], sizes)
        merged[i] = np.inf
        gaps[i] = gaps[:, i] = merged
        gaps[j] = gaps[:, j] = np.inf
        sizes[i] += sizes[j]
        self.slots[self._next] = i
        self._next += 1
        return int(sizes[i])
