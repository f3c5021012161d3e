import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

GIVEN = ("15",)  # The chance with which the invented labels are flipped.


def gini(*nodes):
    """Of two classes, weighted by size."""
    return sum(2 * a * b / (a + b) for a, b in nodes) / np.sum(nodes)


def variance_of_mean(correlation, trees=100):
    return np.where(np.eye(trees), 1, correlation).mean()


def full_tree_error():
    X, y = load_breast_cancer(return_X_y=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return np.mean(cross_val_predict(DecisionTreeClassifier(random_state=0), X, y, cv=folds) != y)


def computed():
    root, even = gini((5, 5)), gini((4, 1), (1, 4))
    students = root, even, root - even, root - gini((5, 3), (0, 2))
    check = gini((8, 2)), gini((5, 0), (3, 2)), 2 / 10
    identity = 5 / 10 * 5 / 10, 4 / 5 - 1 / 5
    forests = variance_of_mean(0.6), variance_of_mean(0.2)
    percentages = [f"{100 * x:.0f}" for x in (full_tree_error(), (1 - 1 / 1000) ** 1000)]
    return [f"{x:g}" for x in (*students, *check, *identity, *forests)] + percentages
