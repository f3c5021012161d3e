import numpy as np

from grader import Exercise, Pattern, pictures, require
from grader.answers import AnyOf, CloseTo
from grader.data import blobs, renamed, shifted
from grader.reference.distances import euclidean, manhattan, squared
from grader.reference.kmeans import means
from grader.reference.validation import silhouette


def groups(sizes, p=2, apart=3.0, scale=1.0):
    def draw(rng):
        X, labels = blobs(rng, sizes, p, apart)
        return scale * shifted(rng, X), labels

    return draw


def any_labels(rng):
    """Every cluster, the one named -1 too, is the nearest other one for some point."""
    X, labels = groups([6, 5, 4, 3])(rng)
    own, _, mean, _ = tables(X, labels)
    require(len(set(np.where(own, np.inf, mean).argmin(axis=1))) == 4)
    return X, renamed(rng, labels)


def duplicates(rng):
    X, labels = groups([5, 4, 2])(rng)
    X[labels == 2] = X[labels == 2][0]
    return np.vstack([X, X[labels == 0][:2], X[labels == 1][:1]]), np.r_[labels, 0, 0, 0]


def overlapping(rng):
    """Some values are negative, and the nearest cluster is not always the nearest center's."""
    X, labels = groups([9, 8, 7, 6, 5], apart=0.7)(rng)
    own, _, mean, to_center = tables(X, labels)
    nearest = [np.where(own, np.inf, table).argmin(axis=1) for table in (mean, to_center)]
    require(silhouette(X, labels).min() < -0.1 and not np.array_equal(*nearest))
    return X, labels


def tables(X, labels, distance=euclidean):
    """Points by clusters: membership, sizes, mean distances, and distances to the centers."""
    names, index = np.unique_inverse(labels)
    own = index[:, None] == np.arange(len(names))
    sizes = own.sum(axis=0)
    return own, sizes, distance(X, X) @ own / sizes, distance(X, means(X, index, len(names)))


def terms(X, labels, distance=euclidean):
    own, sizes, mean, to_center = tables(X, labels, distance)
    size = own @ sizes
    return {
        "a": mean[own] * size / np.maximum(size - 1, 1),
        "a with self": mean[own],
        "a to center": to_center[own],
        "b": np.where(own, np.inf, mean).min(axis=1),
        "b over all": (mean * ~own) @ sizes / (len(X) - size),
        "b to center": np.where(own, np.inf, to_center).min(axis=1),
        "b farthest": np.where(own, 0, mean).max(axis=1),
    }, size == 1


def values(X, labels, a="a", b="b", distance=euclidean, lone=0):
    term, alone = terms(X, labels, distance)
    ratio = (term[b] - term[a]) / np.maximum(term[a], term[b])
    return CloseTo(np.where(alone, lone, ratio), scale=1)


def computed_with(**choices):
    """A mistake, with or without the rule for a cluster of one."""
    return lambda X, labels: AnyOf(*(values(X, labels, lone=lone, **choices) for lone in (0, 1)))


def centroid_distances(X, labels):
    pairs = ("a to center", "b to center"), ("a", "b to center"), ("a to center", "b")
    return [computed_with(a=a, b=b)(X, labels) for a, b in pairs]


def singleton_not_zero(X, labels):
    right, alone = values(X, labels), terms(X, labels)[1]
    return Pattern(
        test=lambda values: np.where(alone, 0, values) in right,
        example=lambda: np.where(alone, 1, silhouette(X, labels)),
        sees_nan=True,
    )


exercise = Exercise(
    solution=silhouette,
    returns=["values"],
    examples=[
        (np.array([[0.0], [2], [6], [9], [20]]), np.array([4, 4, 7, 7, -1])),
        (
            np.array([[0.0, 0], [0, 2], [3, 1], [5, 0], [6, 3], [1, 8], [2, 9]]),
            np.array([0, 0, 0, 1, 1, 2, 2]),
        ),
    ],
    cases={
        "blobs": groups([5, 4, 3]),
        "two-clusters": groups([11, 6], p=3),
        "overlapping": overlapping,
        "any-labels": any_labels,
        "singletons": groups([6, 1, 4, 1]),
        "nearly-all-alone": groups([1, 1, 2, 1, 1]),
        "duplicates": duplicates,
        "tiny": groups([6, 5, 4], scale=1e-5),
        "huge": groups([6, 5, 4], scale=1e4),
        "wide": groups([3, 3, 2], p=12, apart=1.0),
        "one-column": groups([5, 4, 3], p=1),
    },
    answer=values,
    mistakes={
        "self-included": computed_with(a="a with self"),
        "all-other-points": computed_with(b="b over all"),
        "farthest-cluster": computed_with(b="b farthest"),
        "squared-distances": computed_with(distance=squared),
        "manhattan-distance": computed_with(distance=manhattan),
        "centroid-distances": centroid_distances,
        "singleton-not-zero": singleton_not_zero,
    },
    picture=lambda ax, X, labels, values: pictures.bars(ax, values, labels),
)
