"""Principal components, by the singular value decomposition."""

import numpy as np


def center(X: np.ndarray) -> np.ndarray:
    return np.asarray(X - X.mean(axis=0))


def standardize(X: np.ndarray, ddof: int = 0) -> np.ndarray:
    """Column z-scores. A constant column becomes 0."""
    varies = np.ptp(X, axis=0) > 0
    return np.asarray(varies * center(X) / np.where(varies, X.std(axis=0, ddof=ddof), 1))


def pca(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Components, scores and variances, with each axis's largest weight positive."""
    U, d, Vt = np.linalg.svd(center(X), full_matrices=False)
    signs = np.sign(Vt[np.arange(k), np.abs(Vt[:k]).argmax(axis=1)])
    return Vt[:k] * signs[:, None], U[:, :k] * d[:k] * signs, d[:k] ** 2 / (len(X) - 1)


def pve(X: np.ndarray, k: int) -> np.ndarray:
    squares = np.linalg.svdvals(center(X)) ** 2
    return np.asarray(squares[:k] / squares.sum())


def truncate(X: np.ndarray, rank: int) -> np.ndarray:
    """The closest matrix of this rank."""
    U, d, Vt = np.linalg.svd(X, full_matrices=False)
    return np.asarray(U[:, :rank] * d[:rank] @ Vt[:rank])
