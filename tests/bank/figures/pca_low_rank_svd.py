import numpy as np

from grader.reference.pca import pca, truncate
from tests.bank.quoted import figures

from .pca_loadings_biplot import two_places


@figures("squared-error-of-twelve-people", given=["61.4", "3.7"])
def twelve_people():
    n, variances = 12, np.array([61.4, 3.7])
    scores = pca(np.random.default_rng(0).normal(size=(n, 2)), 2)[1]
    X, second = scores / scores.std(axis=0, ddof=1) * np.sqrt(variances), variances[1]
    error = ((X - truncate(X, 1)) ** 2).sum()
    return [n - 1, *two_places([error, 100 * error / (X**2).sum(), second, n * second, second**2])]


@figures("few-axes-of-very-wide-data")
def wide_data():
    n, p, size = 200, 100_000, np.dtype(float).itemsize
    return [n * p * size // 10**6, p * p * size // 10**9]


@figures("tiny-eigenvalue-lost-in-rounding")
def tiny_eigenvalue():
    return [round(np.log10(x)) for x in (1e-10**2, np.finfo(float).eps)]


@figures("what-dropping-the-second-axis-loses", given=["0.6", "0.8"])
def dropped_axis():
    mean, v, x = np.array([[170, 65], [0.6, 0.8], [185, 60]])
    score, vertical = (x - mean) @ v, mean + (x - mean)[0] / v[0] * v
    return [round(number) for number in (score, *(mean + score * v), *vertical)]
