import numpy as np
from scipy.cluster.hierarchy import linkage

from grader.reference.hierarchy import between
from tests.bank.quoted import figures


@figures("linkage-one-remote-member")
def remote_member():
    A, B = np.array([[0], [24], [25], [26]]), np.array([[28], [29]])
    return [f"{between(a, B, method):g}" for a in (A, A[1:]) for method in ("single", "complete")]


@figures("linkage-centroid-second-merge")
def inversion():
    X = np.array([[0.0, 0], [14, 0], [7, 13]])
    first, second = linkage(X, "centroid")[:, 2]
    return [f"{h:.3g}" for h in (first, second, first + second, linkage(X, "single")[1, 2])]


@figures("linkage-two-singletons")
def both_linkages():
    X, methods = np.array([[0.0], [4], [10]]), ("single", "complete", "average")
    return [f"{height:g}" for method in methods for height in linkage(X, method)[:, 2]]
