import numpy as np

from grader.reference.pca import pca, standardize
from tests.bank.quoted import figures, usarrests


@figures("two-students-opposite-loadings")
def opposite_loadings():
    return [f"{weight:.2f}" for weight in pca(standardize(usarrests()), 1)[0][0]]


@figures("height-in-millimeters-axis")
def millimeters():
    S, units = np.array([[4, 8], [8, 25]]), ([1, 1], [10, 1], [1 / 2, 1 / 5], [1 / 10, 1])
    axes = (abs(np.linalg.eigh(S * np.outer(u, u)).eigenvectors[:, -1]) for u in units)
    return [4 * 10**2, *(round(np.degrees(np.arctan2(weight, height))) for height, weight in axes)]


@figures("rare-and-common-indicators")
def indicators():
    common, rare = np.arange(100) < 50, np.arange(100) < 1
    return [round(common.var() / rare.var()), round((1 - rare.mean()) / rare.std())]


@figures("zca-with-three-of-five")
def reduced_zca():
    axes, scores, variances = pca(np.random.default_rng(0).normal(size=(30, 5)), 3)
    eigenvalues = np.linalg.eigvalsh(np.cov((scores / np.sqrt(variances) @ axes).T))
    assert np.allclose(eigenvalues, [0, 0, 1, 1, 1])
    return [round(eigenvalues.sum())]


@figures("scoring-next-months-customers", given=["0.6", "0.8"])
def next_month():
    old, new = (80 - 50) / 10, (80 - 70) / 5
    return [f"{term:g}" for term in (0.6 * old, 0.8 * new, 0.6 * new, 0.6 * 80)]


@figures("nightly-refit-reverses-alerts", given=["0.6", "0.8"])
def nightly_refit():
    return [round(np.dot([5, 0], axis)) for axis in ([0.6, -0.8], [-0.6, 0.8], [0.6, 0.8])]
