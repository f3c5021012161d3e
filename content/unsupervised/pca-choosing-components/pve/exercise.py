import numpy as np

from grader import Exercise, pictures, require
from grader.answers import CloseTo
from grader.data import falling, shifted, with_spectrum
from grader.reference.pca import center, pve, standardize


def cloud(n, p, k, scale=1.0):
    return lambda rng: (
        scale * shifted(rng, with_spectrum(rng, n, falling(rng, min(n - 1, p)), p)),
        k,
    )


def degenerate(rng):
    X, _ = cloud(7, 3, 3)(rng)
    return np.insert(X[rng.permutation(10) % 7], 1, 0.0, axis=1), 3


def tied(rng):
    return shifted(rng, with_spectrum(rng, 16, np.repeat(falling(rng, 3), [1, 3, 1]))), 3


def shares(A, power=1.0):
    """Each eigenvalue's share, largest first, for data that are taken as they are."""
    values = np.maximum(np.linalg.eigvalsh(A.T @ A)[::-1], 0) ** power
    return values / values.sum()


def proportions(values):
    return CloseTo(values, scale=1)


def standardized(X, k):
    require(X.std(axis=0).min() > 0)
    return proportions(shares(standardize(X))[:k])


def divided_by_kept_only(X, k):
    kept = shares(center(X))[:k]
    return proportions(kept / kept.sum())


exercise = Exercise(
    solution=pve,
    returns=["proportions"],
    examples=[
        (np.array([[13.0, 5, 1], [7, 5, 1], [10, 7, 1], [10, 3, 1], [10, 5, 2], [10, 5, 0]]), 2),
        (np.array([[3.0, 10, -4], [5, 14, -3], [4, 19, -7], [8, 13, -6], [1, 11, -5]]), 3),
    ],
    cases={
        "tall": cloud(12, 4, 3),
        "one-component": cloud(25, 5, 1),
        "all-components": cloud(20, 6, 6),
        "wide": cloud(6, 10, 3),
        "tiny": cloud(14, 4, 2, scale=1e-5),
        "huge": cloud(14, 4, 2, scale=1e4),
        "degenerate": degenerate,
        "tie": tied,
        "two-rows": cloud(2, 3, 1),
    },
    answer=lambda X, k: proportions(shares(center(X))[:k]),
    mistakes={
        "not-centered": lambda X, k: proportions(shares(X)[:k]),
        "standardized": standardized,
        "singular-values-not-squared": lambda X, k: proportions(shares(center(X), 0.5)[:k]),
        "divided-by-kept-only": divided_by_kept_only,
        "cumulative": lambda X, k: proportions(shares(center(X)).cumsum()[:k]),
        "smallest-first": lambda X, k: proportions(shares(center(X))[::-1][:k]),
        "percent": lambda X, k: CloseTo(100 * shares(center(X))[:k]),
    },
    picture=lambda ax, X, k, proportions: pictures.bars(ax, proportions),
)
