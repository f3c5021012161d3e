import numpy as np
from numpy.testing import assert_allclose
from scipy.stats import entropy

from grader.reference.embedding import map_similarities, perplexity


def test_perplexity_matches_scipy():
    p = np.array([0.5, 0.3, 0.2, 0])
    assert_allclose(perplexity(p), np.exp(entropy(p)))


def test_map_similarities_by_hand():
    expected = np.array([[0, 5, 1], [5, 0, 2], [1, 2, 0]]) / 16
    assert_allclose(map_similarities(np.array([[0], [1], [3]])), expected)
