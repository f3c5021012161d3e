"""The probabilities of t-SNE."""

import numpy as np

from .distances import squared


def perplexity(p: np.ndarray) -> float:
    p = p[p > 0]
    return float(2 ** -(p @ np.log2(p)))


def student_kernel(Z: np.ndarray) -> np.ndarray:
    """For each pair of points of a map, and 0 for a point with itself."""
    return np.asarray((1 - np.eye(len(Z))) / (1 + squared(Z, Z)))


def map_similarities(Z: np.ndarray) -> np.ndarray:
    """The matrix Q, which sums to 1 over all ordered pairs."""
    kernel = student_kernel(Z)
    return np.asarray(kernel / kernel.sum())
