"""Generators of inputs. Each takes the case's random generator first."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

__all__ = ["blobs", "falling", "renamed", "shifted", "with_spectrum"]


def falling(rng: Generator, count: int) -> np.ndarray:
    """Positive numbers that fall by clear steps: `falling(rng, 3)` may be 7.1, 3.2, 1.9."""
    return rng.uniform(8, 20) * np.cumprod(rng.uniform(0.35, 0.65, count))


def with_spectrum(
    rng: Generator, n: int, variances: np.ndarray, p: int | None = None
) -> np.ndarray:
    """Centered rows with exactly these principal variances, on random axes in `p` columns.

    with_spectrum(rng, 20, np.array([4.0, 4.0, 1.0]))  # A repeated eigenvalue.
    """
    rank = len(variances)
    noise = rng.normal(size=(n, rank))
    scores = np.linalg.qr(noise - noise.mean(axis=0)).Q
    axes = np.linalg.qr(rng.normal(size=(p or rank, rank))).Q
    X: np.ndarray = scores * np.sqrt((n - 1) * variances) @ axes.T
    return X


def shifted(rng: Generator, X: np.ndarray) -> np.ndarray:
    """Move each column off zero by a few times the data's spread: `shifted(rng, X)`."""
    p = X.shape[1]
    moved: np.ndarray = X + X.std() * rng.uniform(2, 6, p) * rng.choice([-1, 1], p)
    return moved


def blobs(
    rng: Generator, sizes: Sequence[int], p: int = 2, apart: float = 3.0
) -> tuple[np.ndarray, np.ndarray]:
    """Round groups of unit spread, in shuffled rows: `X, labels = blobs(rng, [8, 5, 12])`."""
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centers = apart * rng.normal(size=(len(sizes), p))
    return centers[labels] + rng.normal(size=(len(labels), p)), labels


def renamed(rng: Generator, labels: np.ndarray) -> np.ndarray:
    """The same partition under names that have gaps and include -1: `renamed(rng, labels)`."""
    names, index = np.unique(labels, return_inverse=True)
    others = rng.choice(
        np.r_[-40:-1, len(labels) : len(labels) + 300], len(names) - 1, replace=False
    )
    return rng.permutation(np.append(others, -1))[index]
