import numpy as np
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import scale

from tests.bank.quoted import DATA, PEOPLE, usarrests

GIVEN = ("1",)


def first_axis(X):
    return PCA(1, svd_solver="full").fit(X).components_[0]


def wines():
    X, y = load_wine(return_X_y=True)
    variances, old = np.linalg.eigvalsh(np.cov(X.T)), X[y < 2]
    shift = (X[y == 2].mean(axis=0) - old.mean(axis=0)) / old.std(axis=0)
    return [f"{100 * variances[-1] / variances.sum():.1f}", f"{shift @ first_axis(scale(old)):.2f}"]


def accuracies():
    """Of the nearest neighbor on 50 components, plain and whitened, for each fold."""
    table = np.loadtxt(DATA / "digits.csv.gz", delimiter=",", skiprows=1)
    X, y = table[:, 1:], table[:, 0]
    for train, test in StratifiedKFold(5).split(X, y):
        values, V = np.linalg.eigh(np.cov(X[train].T))
        tables = (X @ V[:, -50:] / values[-50:] ** power for power in (0, 0.5))
        yield [np.mean(y[train][cdist(Z[test], Z[train]).argmin(1)] == y[test]) for Z in tables]


def computed():
    X = usarrests()
    angles = [np.degrees(np.arctan2(*first_axis(PEOPLE * [unit, 1])[::-1])) for unit in (1, 10)]
    murder, assault = X[:, :2].var(axis=0, ddof=1)
    assert round(assault) == 6945
    indicators = [np.var(np.arange(100) < ones) for ones in (50, 1)]
    figures = [*angles, murder, *indicators, *first_axis(scale(X)), np.corrcoef(PEOPLE.T)[0, 1]]
    figures.extend(np.mean([*accuracies()], axis=0))
    return [f"{x:.2f}" for x in figures] + [f"{x:.3f}" for x in first_axis(X)[:2]] + wines()
