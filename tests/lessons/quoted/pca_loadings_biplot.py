from runpy import run_path

import numpy as np
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from tests.bank.quoted import DATA, PEOPLE, usarrests

GIVEN = ()
CALIFORNIA = 4


def fitted(X):
    return PCA(2, svd_solver="full").fit(X)


def written(places, *numbers):
    return [f"{x:.{places}f}" for x in np.hstack(numbers)]


def people():
    model = fitted(PEOPLE)
    scores = model.transform(PEOPLE)
    halfway = model.inverse_transform(scores[-1:] * [1, 0])[0]
    return (
        written(3, model.components_[0])
        + written(2, scores[-1], scores[0, 0])
        + written(1, halfway)
        + written(0, 100 * model.explained_variance_ratio_[0])
    )


def students():
    marks = run_path(DATA.parent / "pca-loadings-biplot/figures.py")["MARKS"]
    return written(1, 100 * fitted(np.transpose(marks)).explained_variance_ratio_.sum())


def states():
    X = usarrests()
    mean, sd = X.mean(axis=0), X.std(axis=0, ddof=1)
    model = fitted(Z := (X - mean) / sd)
    V, kept = model.components_.T, model.explained_variance_ratio_.sum()
    cosines = [
        A[0] @ A[2] / np.linalg.norm(A[[0, 2]], axis=1).prod()
        for A in (V, V * np.sqrt(model.explained_variance_))
    ]
    murder = model.inverse_transform(model.transform(Z))[CALIFORNIA, 0]
    return (
        written(2, V.ravel(), cosines, np.corrcoef(X.T)[0, 2], murder, sd[0], mean[0], sd[0] ** 2)
        + written(1, 100 * kept, murder * sd[0] + mean[0], X[CALIFORNIA, 0])
        + written(3, fitted(X).components_[0, :2])
    )


def wines():
    names = ["alcohol", "proline", "color_intensity", "hue", "flavanoids", "ash"]
    Z = scale(load_wine(as_frame=True).data[names])
    values, V = np.linalg.eigh(R := np.corrcoef(Z.T))
    kept = V[:, -2:] ** 2 @ values[-2:]
    return written(2, Z[0] @ V[:, -1], R[0, -1]) + written(0, 100 * kept.mean(), 100 * kept[-1])


def computed():
    return people() + students() + states() + wines()
