"""Answers that group observations. What the groups are called never matters."""

from functools import cached_property

import numpy as np

from grader.reference import distances, kmeans
from grader.reference.density import NOISE, components

from .base import TOLERANCE, AnswerSet, Flaw, figure, first_miss


class Partition(AnswerSet):
    """The same groups as these labels, under any integer names; given `k`, under 0 to k - 1.

    Partition([0, 0, 1])  # Also holds [7, 7, -2].
    """

    def __init__(self, labels: np.ndarray, *, k: int | None = None) -> None:
        self._labels, self._k = np.unique_inverse(labels).inverse_indices, k
        self._leaders = _leaders(self._labels)

    def check(self, value: np.ndarray) -> Flaw | None:
        return _naming_flaw(value, self._k) or _grouping_flaw(_leaders(value), self._leaders)

    def sample(self, rng: np.random.Generator) -> np.ndarray:
        names = rng.permutation(self._k) if self._k else rng.permutation(3 * len(self._labels)) - 5
        return np.asarray(names[self._labels])


class KMeansOptimum(AnswerSet):
    """Labels 0 to k - 1 that Lloyd's step leaves alone, and that come `within` the best known.

    With `within=None`, every such fixed point is a member.

        KMeansOptimum(X, 3, within=0.01)
    """

    def __init__(self, X: np.ndarray, k: int, *, within: float | None) -> None:
        self._X, self._k, self._within, self._spread = X, k, within, distances.spread(X)

    @property
    def hit_rates(self) -> np.ndarray:
        """How often one start ends in this set: from random rows, and by k-means++."""
        return np.asarray(self._good_enough(self._search[1]).reshape(2, -1).mean(axis=1))

    def check(self, value: np.ndarray) -> Flaw | None:
        if flaw := _naming_flaw(value, self._k):
            return flaw
        if at := first_miss(np.isin(np.arange(self._k), value)):
            return Flaw("empty-cluster", {"label": at[0]})
        gaps = distances.euclidean(self._X, kmeans.means(self._X, value, self._k))
        own = gaps[np.arange(len(value)), value.astype(int)]
        if at := first_miss(own <= gaps.min(axis=1) + TOLERANCE * self._spread):
            return Flaw("nearer-center", {"row": at[0], "label": int(gaps[at].argmin())})
        if not self._good_enough(wcss := np.square(own).sum()):
            return Flaw(
                "not-best", {"got": figure(wcss), "expected": figure(self._search[1].min())}
            )
        return None

    def sample(self, rng: np.random.Generator) -> np.ndarray:
        labels, wcss = self._search
        return np.asarray(rng.permutation(self._k)[rng.choice(labels[self._good_enough(wcss)])])

    @cached_property
    def _search(self) -> tuple[np.ndarray, np.ndarray]:
        rng = np.random.default_rng(0)
        kinds = kmeans.random_starts, kmeans.plus_plus_starts
        starts = np.vstack([draw(self._X, self._k, 300, rng) for draw in kinds])
        labels, wcss = kmeans.settle(self._X, starts)
        return labels.astype(np.int16), wcss

    def _good_enough(self, wcss: np.ndarray) -> np.ndarray:
        if self._within is None:
            return np.asarray(np.isfinite(wcss))
        rounding = (TOLERANCE * self._spread) ** 2
        return np.asarray(wcss <= (1 + self._within) * self._search[1].min() + rounding)


class DensityClusters(AnswerSet):
    """DBSCAN's labels, given who is near whom. A border point may join any cluster that reaches it.

    DensityClusters(euclidean(X, X) <= eps, min_pts)
    """

    def __init__(self, near: np.ndarray, min_pts: int) -> None:
        self.core: np.ndarray = near.sum(axis=1) >= min_pts
        self._reached_by = near & self.core
        self.noise: np.ndarray = ~self._reached_by.any(axis=1)
        self._leaders = components(self._reached_by & self.core[:, None])

    def check(self, value: np.ndarray) -> Flaw | None:
        if flaw := _naming_flaw(value, None):
            return flaw
        if at := first_miss((value == NOISE) == self.noise):
            role = "noise" if self.noise[at] else "core" if self.core[at] else "border"
            return Flaw(f"is-{role}", {"row": at[0]})
        cores = np.flatnonzero(self.core)
        leaders = np.arange(len(value))
        leaders[cores] = cores[_leaders(value[cores])]
        if flaw := _grouping_flaw(leaders, self._leaders):
            return flaw
        joined = (self._reached_by & (value[:, None] == value)).any(axis=1)
        if at := first_miss(joined | self.noise):
            return Flaw("out-of-reach", {"row": at[0]})
        return None

    def sample(self, rng: np.random.Generator) -> np.ndarray:
        hosts = (self._reached_by * rng.uniform(1, 2, self._reached_by.shape)).argmax(axis=1)
        return np.where(self.noise, NOISE, rng.permutation(len(hosts))[self._leaders[hosts]])


def _leaders(labels: np.ndarray) -> np.ndarray:
    """For each observation, the first one with its label: a partition's one true spelling."""
    order = labels.argsort(kind="stable")
    return np.asarray(order[labels[order].searchsorted(labels)])


def _naming_flaw(labels: np.ndarray, k: int | None) -> Flaw | None:
    if at := first_miss(labels == np.rint(labels)):
        return Flaw("not-whole", {"at": str(list(at)), "got": figure(labels[at])})
    if k and (at := first_miss((labels >= 0) & (labels < k))):
        return Flaw("label-range", {"row": at[0], "got": figure(labels[at]), "last": k - 1})
    return None


def _grouping_flaw(leaders: np.ndarray, expected: np.ndarray) -> Flaw | None:
    if not (at := first_miss(leaders == expected)):
        return None
    if leaders[at] == at[0]:
        return Flaw("split", {"row": at[0], "other": int(expected[at])})
    return Flaw("joined", {"row": at[0], "other": int(leaders[at])})
