import numpy as np
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from grader.reference.whitening import correlation, whiten

from .quoted import usarrests


def test_correlation_matches_numpy():
    X = usarrests()
    assert_allclose(correlation(np.cov(X.T)), np.corrcoef(X.T))


def test_new_rows_are_whitened_with_the_stored_fit():
    train, new = np.split(usarrests(), [40])
    fit = PCA(3, whiten=True, svd_solver="full").fit(train)
    whitened = whiten(new, fit.mean_, fit.components_, fit.explained_variance_)
    assert_allclose(whitened, fit.transform(new))
