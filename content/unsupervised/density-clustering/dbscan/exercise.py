import numpy as np

from grader import Case, Exercise, Pattern, pictures, require
from grader.answers import DensityClusters
from grader.data import blobs, shifted
from grader.reference.density import NOISE, components, dbscan
from grader.reference.distances import euclidean, manhattan, squared


def clear_of_rounding(X, eps, min_pts):
    require(np.abs(euclidean(X, X) / eps - 1).min() > 2e-3)
    return X, eps, min_pts


def scatter(sizes, p, eps, min_pts, scale=1.0):
    def draw(rng):
        X = shifted(rng, blobs(rng, sizes, p)[0])
        require(dbscan(X, eps, min_pts).max() >= 1)
        return clear_of_rounding(scale * X, scale * eps, min_pts)

    return draw


def tiny(rng):
    """A radius that is 1% longer gives other clusters, so no fixed allowance goes unnoticed."""
    X, eps, min_pts = scatter([12, 12], 2, 0.9, 4, scale=1e-5)(rng)
    right = within(X, eps, min_pts)
    require(not any(dbscan(X, longer * eps, min_pts) in right for longer in (1.01, 1.1)))
    return X, eps, min_pts


def grid(step, radius, min_pts, side=8):
    """Coordinates that are exact in binary, so that a distance can equal `eps`."""

    def draw(rng):
        cells = rng.choice(side**2, 30, replace=False)
        X = step * (np.c_[cells // side, cells % side] - 3.0)
        require(dbscan(X, step * radius, min_pts).max() >= 1)
        return X, step * radius, min_pts

    return draw


def bridge(rng):
    """Two clusters that reach the same point, with tails that only border points reach."""
    half = np.array([[0.9, 0], [1.3, 0.7], [1.3, -0.7], [2.1, 1.1]])
    X = np.vstack([[0, 0], half, -half]) + rng.normal(0, 0.01, (9, 2))
    turn = np.linalg.qr(rng.normal(size=(2, 2))).Q
    return clear_of_rounding(shifted(rng, rng.permutation(3 * X @ turn)), 3.0, 4)


def chain(rng):
    angles = np.arange(60) * 0.08 + rng.normal(0, 0.004, 60)
    arc = np.c_[np.cos(angles), np.sin(angles)]
    return clear_of_rounding(rng.permutation(np.vstack([arc, [[0, 0]]])), 0.11, 3)


def duplicates(rng):
    stacks = np.repeat(rng.permutation(20)[:5], [4, 3, 5, 1, 2])
    return rng.permutation(np.c_[stacks // 4, stacks % 4] * 2.0), 0.5, 4


def within(X, eps, min_pts):
    return DensityClusters(euclidean(X, X) <= eps, min_pts)


def border_left_as_noise(X, eps, min_pts):
    right, labels = within(X, eps, min_pts), dbscan(X, eps, min_pts)
    near = euclidean(X, X) <= eps

    def test(labels):
        hosts = (near & right.core).argmax(axis=1)
        stranded = (labels == NOISE) & ~right.core & ~right.noise
        return np.where(stranded, labels[hosts], labels) in right

    return Pattern(test=test, example=lambda: np.where(right.core, labels, NOISE))


def border_expands(X, eps, min_pts):
    """Clusters grew, at most as far as a chain of neighbors leads from a core point."""
    right, ours = within(X, eps, min_pts), dbscan(X, eps, min_pts)
    near = euclidean(X, X) <= eps
    pieces = components(near)
    farthest = np.where(np.isin(pieces, pieces[right.core]), pieces, NOISE)
    together = (ours[:, None] == ours) & right.core & right.core[:, None]

    def test(labels):
        same, clustered = labels[:, None] == labels, labels != NOISE
        return (
            clustered[~right.noise].all()
            and not clustered[farthest == NOISE].any()
            and same[together].all()
            and (pieces[:, None] == pieces)[same & clustered].all()
            and (same & right.core).any(axis=1)[clustered].all()
            and ((same & near).sum(axis=1) > 1)[clustered & ~right.core].all()
        )

    return Pattern(test=test, example=lambda: farthest)


COUNTING = ["self-not-counted", "self-counted-twice"]

exercise = Exercise(
    solution=dbscan,
    returns=["labels"],
    examples=[
        (
            np.array([[0.0, 0], [1, 0], [0, 1], [1, 1], [3, 1], [6, 6], [7, 6], [7, 7], [4, 9]]),
            2.0,
            3,
        ),
        (
            np.array([[0.0, 0], [0, 0.3], [0.3, 0], [0.3, 0.3], [0.7, 0.3], [1.1, 0.3], [3, 3]]),
            0.5,
            4,
        ),
    ],
    cases={
        "blobs": Case(
            scatter([14, 10, 8], 2, 0.8, 4),
            exposes=[*COUNTING, "border-left-as-noise", "border-expands", "squared-distances"],
        ),
        "space": Case(
            scatter([25, 20, 15], 4, 1.6, 5), exposes=["squared-distances", "manhattan-distance"]
        ),
        "grid": Case(grid(1.0, 1, 3), exposes=["strict-radius"]),
        "fine-grid": Case(
            grid(0.25, 5, 4, side=26), exposes=["strict-radius", "manhattan-distance"]
        ),
        "bridge": Case(bridge, exposes=["border-expands"]),
        "chain": chain,
        "duplicates": duplicates,
        "tiny": tiny,
        "huge": scatter([12, 12], 3, 1.3, 3, scale=1e4),
        "all-core": scatter([5, 4], 12, 4.0, 1),
        "all-noise": lambda rng: clear_of_rounding(rng.normal(size=(6, 2)), 1.5, 7),
    },
    answer=within,
    mistakes={
        "self-not-counted": lambda X, eps, min_pts: within(X, eps, min_pts + 1),
        "self-counted-twice": lambda X, eps, min_pts: within(X, eps, min_pts - 1),
        "strict-radius": lambda X, eps, min_pts: DensityClusters(euclidean(X, X) < eps, min_pts),
        "squared-distances": lambda X, eps, min_pts: [
            DensityClusters(squared(X, X) <= eps, min_pts),
            within(X, eps**2, min_pts),
        ],
        "manhattan-distance": lambda X, eps, min_pts: DensityClusters(
            manhattan(X, X) <= eps, min_pts
        ),
        "border-left-as-noise": border_left_as_noise,
        "border-expands": border_expands,
    },
    picture=lambda ax, X, eps, min_pts, labels: pictures.clusters(ax, X, labels, noise=NOISE),
)
