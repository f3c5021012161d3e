from functools import cache

import numpy as np

from grader.reference.completion import complete
from grader.reference.pca import standardize, truncate
from tests.bank.quoted import figures, usarrests


@cache
def correlations():
    """With the hidden values, over many masks: of completion, and of the full table's PCA."""
    X, rng = standardize(usarrests()), np.random.default_rng(0)
    missing = np.zeros((5000, *X.shape), bool)
    for mask in missing:
        mask[rng.choice(50, 20, replace=False), rng.integers(4, size=20)] = True
    masked = np.where(missing, np.nan, X)
    filled = np.where(missing, np.nanmean(masked, axis=1, keepdims=True), X)
    for _ in range(30):  # All the masks at once, for speed.
        axis = np.linalg.eigh(filled.mT @ filled).eigenvectors[..., -1:]
        filled = np.where(missing, filled @ axis @ axis.mT, X)
    assert np.allclose(filled[0], complete(masked[0], 1), atol=1e-3)
    oracle, pairs = truncate(X, 1), zip(filled, missing, strict=True)
    return np.transpose([np.corrcoef([X[m], one[m], oracle[m]])[0, 1:] for one, m in pairs])


@figures("one-mask-below-the-average", given=["0.81", "0.07", "0.75"])
def one_mask():
    assert 0.81 - 0.75 < 0.07
    return [f"{0.81 + 2 * 0.07:.2f}"]


@figures("complete-data-benchmark")
def benchmark():
    return [f"{mean:.2f}" for mean in correlations().mean(axis=1)]


@figures("rows-left-after-dropping", given=["0.05"])
def rows_left():
    cell = 1 - 0.05
    return [f"{share:.2f}" for share in (cell**20, cell, 1 - cell**20)]


@figures("perfectly-correlated-imputations")
def correlated_imputations():
    truth, a, b = rows = np.array([[1, 2, 3, 4], [12, 14, 16, 18], [1, 3, 2, 4]])
    return [*(f"{r:g}" for r in np.corrcoef(rows)[0, 1:]), min(a - truth), max(abs(b - truth))]


@figures("column-means-on-correlated-data", given=["0.60"])
def column_means():
    kept = 2 / 3
    return [round(12 * kept), *(f"{0.6 * kept**power:.2f}" for power in (1 / 2, -1 / 2))]
