"""Kernel PCA, from the matrix of inner products in feature space."""

import numpy as np


def rbf(X: np.ndarray, sigma: float) -> np.ndarray:
    squared = np.square(X[:, None] - X[None]).sum(axis=2)
    return np.asarray(np.exp(-squared / (2 * sigma**2)))


def double_center(K: np.ndarray) -> np.ndarray:
    return np.asarray(K - K.mean(axis=0) - K.mean(axis=1, keepdims=True) + K.mean())


def training_scores(eigenvalue: float, unit_vector: np.ndarray) -> np.ndarray:
    """On the unit-length axis that an eigenpair of the centered kernel matrix stands for."""
    return np.asarray(np.sqrt(eigenvalue) * unit_vector)
