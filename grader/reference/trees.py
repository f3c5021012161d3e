"""What a decision tree measures when it splits and prunes."""

from collections.abc import Callable

import numpy as np

Impurity = Callable[[np.ndarray], float]


def gini(counts: np.ndarray) -> float:
    return float(1 - np.square(counts / counts.sum()).sum())


def error_rate(counts: np.ndarray) -> float:
    return float(1 - counts.max() / counts.sum())


def split_impurity(children: np.ndarray, impurity: Impurity = gini) -> float:
    """Weighted by size. `children` has a row of class counts for each child."""
    return float(np.average([impurity(child) for child in children], weights=children.sum(axis=1)))


def gain(children: np.ndarray, impurity: Impurity = gini) -> float:
    return impurity(children.sum(axis=0)) - split_impurity(children, impurity)


def rss(y: np.ndarray) -> float:
    """Of a leaf that predicts its mean."""
    return float(np.square(y - y.mean()).sum())


def cost_complexity(costs: np.ndarray, leaves: np.ndarray, alpha: float) -> np.ndarray:
    return np.asarray(costs + alpha * leaves)
