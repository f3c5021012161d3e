import numpy as np
import pytest
from scipy.spatial.distance import squareform
from sklearn.cluster import OPTICS, MeanShift
from sklearn.metrics import pair_confusion_matrix, rand_score

from grader.reference import density, kmeans, validation

X = np.random.default_rng(0).normal(size=(30, 2))


def test_plus_plus_chances_follow_the_nearest_center():
    line = np.array([[0], [1], [7], [10]])
    assert kmeans.plus_plus_chances(line, line[[0, 3]]) == pytest.approx([0, 0.1, 0.9, 0])


def test_core_distances_match_optics():
    assert density.core_distances(X, 4) == pytest.approx(
        OPTICS(min_samples=4).fit(X).core_distances_
    )


def test_mutual_reachability_by_hand():
    found = density.mutual_reachability(np.array([[0], [1], [3], [9]]), 3)
    assert squareform(found, checks=False).tolist() == [3, 3, 9, 3, 8, 8]


def test_windows_settle_where_mean_shift_does():
    center = X[0]
    for _ in range(50):
        center = density.window(X, center, 1).mean(axis=0)
    assert center == pytest.approx(MeanShift(bandwidth=1, seeds=X[:1]).fit(X).cluster_centers_[0])


def test_pair_counts_match_scikit_learn():
    a, b = np.random.default_rng(0).integers(3, size=(2, 40))
    pairs = pair_confusion_matrix(a, b) // 2
    assert validation.pairs_together(a, b) == (pairs[1, 1], pairs[1].sum(), pairs[:, 1].sum())
    assert validation.rand(a, b) == pytest.approx(rand_score(a, b))
