import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.decomposition import PCA
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold
from sklearn.preprocessing import scale

from tests.bank.quoted import PEOPLE, usarrests

GIVEN = ("90",)


def fitted(X):
    return PCA(svd_solver="full").fit(X)


def held_out_r2(X, y, count):
    for train, test in KFold(5, shuffle=True, random_state=0).split(X):
        Z = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
        scores = Z @ np.linalg.eigh(np.cov(Z[train].T))[1][:, -count:]
        slopes = np.linalg.lstsq(scores[train], y[train])[0]
        yield r2_score(y[test], y[train].mean() + scores[test] @ slopes)


def patients():
    X, y = load_diabetes(return_X_y=True, scaled=False)
    rest = fitted(scale(X)).explained_variance_ratio_[4:].sum()
    return [f"{np.mean([*held_out_r2(X, y, m)]):.2f}" for m in (3, 4)] + [f"{100 * rest:.0f}"]


def computed():
    X, rng = usarrests(), np.random.default_rng(0)
    signal = rng.normal(size=(200, 3)) @ rng.normal(size=(3, 30))
    factors = fitted(scale(signal + 1.2 * rng.normal(size=(200, 30))))
    noise = rng.normal(size=(200, 30))
    running = factors.explained_variance_ratio_.cumsum()
    assert (running < 0.9).sum() + 1 == 17
    assert (30 * factors.explained_variance_ratio_ > 1).sum() == 4
    assert (np.linalg.eigvalsh(np.corrcoef(noise.T)) > 1).sum() == 14

    model = fitted(scale(X))
    shares = model.explained_variance_ratio_
    whole = [shares[:2].sum(), shares[2:].sum(), running[2]]
    return [
        *patients(),
        *(f"{4 * x:.2f}" for x in shares),
        *(f"{100 * x:.1f}" for x in shares[:2]),
        *(f"{100 * x:.0f}" for x in (*whole, *fitted(PEOPLE).explained_variance_ratio_)),
        *(f"{x:.4f}" for x in (4 * shares[1], model.explained_variance_[1])),
        int(100 * fitted(X).explained_variance_ratio_[:2].sum()),
    ]
