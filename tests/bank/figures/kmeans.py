import numpy as np

from grader.reference.distances import squared
from grader.reference.kmeans import means, medians, own_squares, steps
from tests.bank.quoted import figures


@figures("kmeans-run-to-the-end")
def run_to_the_end():
    X = np.array([[1], [3], [7], [14], [16]])
    return [f"{round(centers[1, 0], 2):g}" for _, centers in steps(X, X[:2])]


@figures("kmeans-best-of-many-starts")
def other_starts():
    return [200 - 37]


@figures("kmeans-center-must-be-a-row")
def medoid_totals():
    X = np.array([[0, 0], [1, 3], [2, 1], [4, 4], [13, 7]])
    return [round(np.abs(X - center).sum()) for center in [*X, np.median(X, axis=0)]]


@figures("kmeans-variants-claims")
def median_is_no_member():
    X = np.array([[0, 1], [1, 5], [4, 0]])
    center = medians(X, np.zeros(3), 1)
    assert squared(X, center).min() > 0
    return center[0].astype(int)


@figures("kmeans-pairwise-identity")
def both_objectives():
    X, labels = np.array([[0], [2]]), np.zeros(2)
    wss = own_squares(X, labels, means(X, labels, 1)).sum()
    term = squared(X, X).sum() / len(X)
    return [f"{n:g}" for n in (term, wss, 36 * wss / term, 36 * term / wss, 36 * 3)]
