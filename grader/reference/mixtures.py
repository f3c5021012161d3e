"""Soft clustering: the steps of EM, and fuzzy memberships."""

import numpy as np


def responsibilities(weights: np.ndarray, densities: np.ndarray) -> np.ndarray:
    """`densities` has a column for each component."""
    joint = weights * densities
    return np.asarray(joint / joint.sum(axis=-1, keepdims=True))


def weighted_means(X: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The M-step's mean for each column of responsibilities."""
    return np.asarray(shares.T @ X / shares.sum(axis=0)[:, None])


def memberships(distances: np.ndarray, m: float) -> np.ndarray:
    """Of fuzzy c-means. A point that lies on centers is shared equally among just those."""
    on_center = distances == 0
    pull = np.where(on_center, 1.0, distances) ** (-2 / (m - 1))
    pull = np.where(on_center.any(axis=-1, keepdims=True), on_center, pull)
    return np.asarray(pull / pull.sum(axis=-1, keepdims=True))
