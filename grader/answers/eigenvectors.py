from collections.abc import Iterable

import numpy as np

from .base import TOLERANCE, AnswerSet, Flaw, figure, first_miss

_TIED = 1e-9


class Eigenvectors(AnswerSet):
    """Orthonormal rows that are eigenvectors of a symmetric `S`, in any sign and any basis.

    `ranks` says whose: 0 is the largest eigenvalue's and -1 the smallest's.

        Eigenvectors(np.cov(X.T), range(k))
    """

    def __init__(self, S: np.ndarray, ranks: Iterable[int]) -> None:
        values, vectors = np.linalg.eigh(S)
        self._S, self._ranks = S, list(ranks)
        self._above = 1 - np.tri(len(self._ranks))
        self._vectors = vectors[:, ::-1]
        self._size = np.abs(values).max()
        self._spaces = np.r_[0, np.cumsum(np.diff(values)[::-1] > _TIED * self._size)]
        self.values: np.ndarray = values[::-1][self._ranks]
        self.has_ties = bool((np.bincount(self._spaces)[self._spaces[self._ranks]] > 1).any())

    def check(self, value: np.ndarray) -> Flaw | None:
        products = value @ value.T
        if at := first_miss(np.abs(products.diagonal() - 1) <= 2 * TOLERANCE):
            return Flaw("not-unit", {"row": at[0], "got": figure(np.linalg.norm(value[at]))})
        if at := first_miss(np.abs(products * self._above) <= TOLERANCE):
            return Flaw(
                "not-orthogonal", {"row": at[0], "other": at[1], "got": figure(products[at])}
            )
        if at := first_miss(self.are_eigenvectors(value)):
            along = float(value[at] @ self._S @ value[at])
            if not self._satisfy(value[at][None], np.array([along]))[0]:
                return Flaw("not-eigenvector", {"row": at[0]})
            figures = {"got": figure(along), "expected": figure(self.values[at])}
            return Flaw("other-eigenvalue", {"row": at[0], **figures})
        return None

    def are_eigenvectors(self, rows: np.ndarray) -> np.ndarray:
        """For each row, whether it points along an eigenvector of its own eigenvalue."""
        return self._satisfy(rows / _lengths(rows)[:, None], self.values)

    def sample(self, rng: np.random.Generator) -> np.ndarray:
        vectors = self._vectors * rng.choice([-1, 1], len(self._vectors))
        for space in np.flatnonzero(np.bincount(self._spaces) > 1):
            tied = self._spaces == space
            vectors[:, tied] = vectors[:, tied] @ np.linalg.qr(rng.normal(size=[tied.sum()] * 2)).Q
        return np.asarray(vectors.T[self._ranks])

    def _satisfy(self, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        residuals = _lengths(rows @ self._S - values[:, None] * rows)
        return np.asarray(residuals <= TOLERANCE * self._size)


def _lengths(rows: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt(np.vecdot(rows, rows)))
