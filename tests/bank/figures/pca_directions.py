import numpy as np

from grader.reference.pca import center, pca, variance_along
from tests.bank.quoted import figures


@figures("doubled-weights-more-variance")
def doubled_weights():
    S = np.diag([6, 1])
    return [round(variance_along(S, np.array([length, 0]))) for length in (1, 2, 3)]


@figures("variance-as-the-line-turns")
def turning_line():
    turns = np.radians(np.array([75, 120, 210]) - 30)
    S = np.diag([9, 1])
    return [S.trace(), *(round(variance_along(S, np.array([np.cos(t), np.sin(t)]))) for t in turns)]


@figures("components-of-a-wide-table")
def wide_table():
    n, p = 18, 500
    X = np.random.default_rng(0).normal(size=(n, p))
    return [np.linalg.matrix_rank(center(X)), p, np.linalg.matrix_rank(X), p - 1]


@figures("scores-on-a-parabola")
def parabola():
    first = np.arange(-4, 5, 2)
    Z = np.column_stack([first, first**2 / 4 - 2])
    assert np.allclose(pca(Z, 2)[1], Z)
    return [round(score) for score in Z.flat]


@figures("two-programs-tied-eigenvalues", given=["0.6", "0.8"])
def tied_eigenvalues():
    v = np.array([0.6, 0.8, 0])
    return [f"{x:g}" for x in (*v[:2] ** 2, variance_along(np.diag([4, 4, 1]), v))]


@figures("what-a-full-rotation-keeps")
def full_rotation():
    variances = np.linalg.eigvalsh([[5, 4], [4, 5]])
    return [round(x) for x in (*variances, variances.sum())]


@figures("why-the-top-eigenvector")
def top_eigenvector():
    return [round(x) for x in np.linalg.eigvalsh([[5, 0, 0], [0, 4, 3], [0, 3, 4]])]
