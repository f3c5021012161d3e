"""Rescaling: of columns by their spread, and of scores by theirs."""

import numpy as np


def correlation(S: np.ndarray) -> np.ndarray:
    """The covariance matrix after standardizing."""
    spread = np.sqrt(np.diag(S))
    return np.asarray(S / np.outer(spread, spread))


def first_share(S: np.ndarray) -> float:
    """The first component's PVE, from a covariance matrix."""
    return float(np.linalg.eigvalsh(S)[-1] / np.trace(S))


def whiten(X: np.ndarray, mean: np.ndarray, axes: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """PCA whitening with a stored fit, whose axes are in rows."""
    return np.asarray((X - mean) @ axes.T / np.sqrt(variances))


def cumulative_shares(variances: np.ndarray) -> np.ndarray:
    """Cumulative PVE, from the variances of all the components."""
    return np.asarray(np.cumsum(variances) / variances.sum())
