from itertools import pairwise

import numpy as np

from grader import Case, Exercise, Pattern, pictures, require
from grader.answers import CloseTo, Partition
from grader.data import blobs, shifted
from grader.reference.distances import euclidean, manhattan, spread, squared
from grader.reference.kmeans import lloyd, means, medians, random_starts, settle, steps


def path(X, start, distance=squared):
    """Lloyd's steps, where no cluster empties and rounding decides no assignment."""
    taken = list(steps(X, start, distance))
    require(np.isfinite(taken[-1][1]).all())
    if distance is squared and len(start) > 1:
        for centers in (start, *(centers for _, centers in taken)):
            nearest = np.sort(euclidean(X, centers))
            require(np.min(nearest[:, 1] - nearest[:, 0]) > 1e-6 * spread(X))
        # Stopping when np.allclose finds the centers unchanged must come to the same.
        visited = pairwise([start, *(centers for _, centers in taken)])
        require(len(taken) == 1 or not any(np.allclose(a, b, 2e-5, 2e-8) for a, b in visited))
    return taken


def scatter(n, p, k, scale=1.0, whole=False, trades=False):
    def draw(rng):
        X = scale * shifted(rng, blobs(rng, [n // k] * k, p, apart=1.0)[0])
        X = X.round().astype(int) if whole else X
        start = random_starts(X, k, 1, rng)[0]
        sizes = [np.bincount(labels) for labels, _ in path(X, start)]
        require(len(sizes) >= 3)
        # With `trades`, one round swaps points between clusters and leaves their sizes alone.
        require(not trades or any(np.array_equal(*pair) for pair in pairwise(sizes)))
        elsewhere = [*random_starts(X, k, 4, rng), X[:k]]
        right = Partition(lloyd(X, start)[0])
        require(not any(labels in right for labels in settle(X, np.array(elsewhere))[0]))
        return X, start

    return draw


def creeping(rounds, scale=1.0):
    """Between two groups lies a row of points, placed so that one a round changes sides."""

    def draw(rng):
        ends = rng.normal([[-1], [1]], 0.05, (2, rounds // 3))
        row, moved = np.zeros(rounds), np.arange(rounds + 1)
        for _ in range(30):
            passed = np.r_[0, row.cumsum()]
            left = (ends[0].sum() + passed) / (ends.shape[1] + moved)
            right = (ends[1].sum() + row.sum() - passed) / (ends.shape[1] + rounds - moved)
            borders = (left + right) / 2
            row = borders[:-1] - np.diff(borders) / 2
        along = np.r_[ends.flat, row]
        X = np.c_[along, rng.normal(0, 1e-3, len(along))]
        start = np.array([[left[0], 0], [right[0], 0]])
        turn = scale * np.linalg.qr(rng.normal(size=(2, 2))).Q
        X, start = rng.permutation(X) @ turn, start @ turn
        require(rounds - 2 <= len(path(X, start)) <= rounds)
        return X, start

    return draw


def settled(rng):
    """Seven rows of two groups each, with a center midway along each: poor, and rarely found."""
    rows = np.arange(28) % 7
    X = np.c_[30 * (np.arange(28) // 14), 8 * rows] + rng.normal(0, 0.4, (28, 2))
    X = shifted(rng, X)
    start = means(X, rows, 7)
    require(len(path(X, start)) == 1 and lloyd(X, start)[0] in Partition(rows))
    return rng.permutation(X), start


def duplicates(rng):
    X, start = scatter(18, 2, 3)(rng)
    return np.vstack([X, X[:5], X[:2]]) - X[0], start - X[0] + rng.normal(0, 0.1, start.shape)


def one_cluster(rng):
    X = shifted(rng, rng.normal(size=(7, 3)))
    return X, X[:1].copy()


def own_clusters(rng):
    X = shifted(rng, rng.normal(size=(5, 2)))
    return X, rng.permutation(X) + rng.normal(0, 0.05, X.shape)


def centers_by(X, k, middle):
    return lambda labels: CloseTo(middle(X, labels, k), scale=spread(X))


def ending_at(X, k, labels):
    return {"labels": Partition(labels, k=k), "centers": centers_by(X, k, means)}


def answer(X, centers):
    return ending_at(X, len(centers), path(X, centers)[-1][0])


def single_iteration(X, centers):
    taken = path(X, centers)
    return [ending_at(X, len(centers), labels) for labels, _ in (taken[0], taken[:2][-1])]


def stopped_early(X, centers):
    taken = [labels for labels, _ in path(X, centers)]
    # Whoever gets through the longest run does not stop early.
    stops = [Partition(labels) for labels in (taken[:-1] if len(taken) > 50 else taken)]
    return Pattern(
        test=lambda labels: any(labels in stop for stop in stops), example=lambda: taken[:10][-1]
    )


def integer_centers(X, centers):
    def cut(rounding, always):
        def middle(X, labels, k):
            exact = means(X, labels, k)
            return rounding(exact) if always or X.dtype.kind == "i" else exact

        return {"centers": centers_by(X, len(centers), middle)}

    return [cut(np.trunc, False), cut(np.floor, False), cut(np.round, False), cut(np.trunc, True)]


def start_ignored(X, centers):
    k, taken = len(centers), path(X, centers)
    right = Partition(taken[-1][0])
    at_rest = np.allclose(centers, taken[-1][1], atol=0)

    def test(labels):
        middles = means(X, labels, k)
        if not np.isfinite(middles).all():
            return None
        # Any method that uses the start stays at one that is already at rest.
        return squared(X, middles).argmin(axis=1) in Partition(labels) and not (
            at_rest and labels in right
        )

    def example():
        labels, wcss = settle(X, random_starts(X, k, 20, np.random.default_rng(0)))
        return labels[wcss.argmin()]

    return Pattern(test=test, example=example)


exercise = Exercise(
    solution=lloyd,
    returns=["labels", "centers"],
    examples=[
        (
            np.array([[1.0, 1], [2, 0], [4, 1], [6, 5], [9, 4], [9, 8], [12, 7]]),
            np.array([[0.0, 1], [3, 0]]),
        ),
        (
            np.array([[0, 0], [0, 3], [2, 1], [4, 6], [7, 0], [8, 1], [9, 3]]),
            np.array([[0, 0], [2, 1], [8, 1]]),
        ),
    ],
    cases={
        "plane": Case(scatter(24, 2, 3), exposes=["single-iteration", "manhattan-distance"]),
        "many-clusters": Case(scatter(48, 4, 6), exposes=["manhattan-distance"]),
        "integers": Case(scatter(24, 2, 3, scale=6, whole=True), exposes=["integer-centers"]),
        "wide": scatter(15, 16, 3),
        "tiny": creeping(15, scale=1e-5),
        "huge": scatter(24, 3, 4, scale=1e4),
        "duplicates": duplicates,
        "slow": creeping(57),
        "trade": scatter(21, 2, 3, trades=True),
        "settled": settled,
        "one-cluster": one_cluster,
        "own-clusters": own_clusters,
    },
    answer=answer,
    mistakes={
        "integer-centers": integer_centers,
        "median-centers": lambda X, centers: {"centers": centers_by(X, len(centers), medians)},
        "single-iteration": single_iteration,
        "manhattan-distance": lambda X, centers: ending_at(
            X, len(centers), path(X, centers, manhattan)[-1][0]
        ),
        "stopped-early": stopped_early,
        "start-ignored": start_ignored,
    },
    picture=lambda ax, X, start, labels, centers: pictures.clusters(ax, X, labels, centers),
)
