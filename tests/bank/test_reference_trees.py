import numpy as np
from numpy.testing import assert_allclose
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from grader.reference.trees import cost_complexity, error_rate, gain, gini, rss


def test_gains_by_hand():
    children = np.array([[4, 1], [1, 4]])
    assert_allclose([gini(children[0]), gain(children)], [0.32, 0.18])
    assert_allclose(gain(children, error_rate), 0.3)


def test_gain_of_unequal_children_matches_scikit_learn():
    children = np.array([[7, 1], [5, 15]])
    x, y = (np.repeat(values, children.ravel()) for values in ([0, 0, 1, 1], [0, 1, 0, 1]))
    tree = DecisionTreeClassifier().fit(x[:, None], y).tree_
    assert_allclose(gain(children), tree.compute_feature_importances(normalize=False)[0])


def test_pruning_matches_scikit_learn():
    X, y = np.arange(4)[:, None], np.array([1, 3, 10, 14])
    costs, leaves = np.array([rss(y), rss(y[:2]) + rss(y[2:]), rss(y[:2]), 0]), np.arange(1, 5)
    for alpha in (1, 3, 7, 9, 99, 101):
        pruned = DecisionTreeRegressor(ccp_alpha=alpha / len(y)).fit(X, y)
        assert leaves[cost_complexity(costs, leaves, alpha).argmin()] == pruned.get_n_leaves()
