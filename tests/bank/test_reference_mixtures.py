import numpy as np
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from grader.reference.mixtures import memberships, responsibilities, weighted_means


def test_a_converged_mixture_is_a_fixed_point_of_both_steps():
    X = np.random.default_rng(0).normal(size=(90, 2)) + np.repeat([0, 3], [30, 60])[:, None]
    fit = GaussianMixture(2, tol=1e-12, max_iter=1000, random_state=0).fit(X)
    parts = zip(fit.means_, fit.covariances_, strict=True)
    densities = np.column_stack([multivariate_normal(*part).pdf(X) for part in parts])
    shares = responsibilities(fit.weights_, densities)
    assert_allclose(shares, fit.predict_proba(X))
    assert_allclose(weighted_means(X, shares), fit.means_, atol=1e-4)


def test_memberships_by_hand():
    distances = np.array([[1, 2, 2], [0, 3, 1], [0, 0, 5]])
    assert_allclose(memberships(distances, 2), [[2 / 3, 1 / 6, 1 / 6], [1, 0, 0], [0.5, 0.5, 0]])
    assert_allclose(memberships(distances[0], 3), [0.5, 0.25, 0.25])
