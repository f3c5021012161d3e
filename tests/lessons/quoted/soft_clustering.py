from runpy import run_path

import numpy as np
from scipy.special import digamma
from scipy.stats import norm
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture

GIVEN = ("2.1", "2.5")  # The new petals.
ROUTES = np.array([0, 4])


def shares(values):
    return values / values.sum()


def converged(X, means):
    start = {"weights_init": np.full(3, 1 / 3), "precisions_init": np.tile(np.eye(2), (3, 1, 1))}
    fit = GaussianMixture(3, means_init=means, tol=1e-9, max_iter=1000, reg_covar=0, **start)
    return fit.fit(X).score_samples(X).sum()


def computed():
    figures = run_path("eigengrade/content/unsupervised/soft-clustering/figures.py")
    ends = [converged(figures["three_clouds"](), means) for means in figures["STARTS"].values()]
    halfway, densities = shares(norm.pdf(2, ROUTES)), norm.pdf(1, ROUTES)
    near, far = (shares(1 / (delay - ROUTES) ** 2) for delay in (1, 20))
    petals = GaussianMixture(2, n_init=5, tol=1e-6, random_state=0).fit(load_iris().data[:, [2]])
    counts = np.array([8, 1])
    faded = np.exp(digamma(0.1 + counts))
    return [
        f"{petals.score([[12]]):.1f}",
        *(f"{x:.2f}" for x in (shares(counts)[1], *faded, shares(faded)[1])),
        *(f"{x:.1f}" for x in (*ends, *halfway, *near)),
        *(f"{x:.2f}" for x in (shares(densities)[0], *far)),
        *(f"{x:.4f}" for x in densities),
    ]
