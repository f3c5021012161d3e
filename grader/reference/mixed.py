"""Records with both numeric and nominal features."""

import numpy as np


def prototype_cost(a: np.ndarray, b: np.ndarray, nominal: np.ndarray, gamma: float) -> float:
    """Of k-prototypes. `nominal` is true for the features that hold category codes."""
    return float(np.where(nominal, gamma * (a != b), np.square(a - b)).sum())
