"""The two functions that both graders are given, as a student would write them."""

import random

PCA = """\
import numpy as np

def pca(X, k):
    centered = X - X.mean(axis=0)
    values, vectors = np.linalg.eigh(centered.T @ centered / (len(X) - 1))
    components = vectors[:, ::-1][:, :k].T
    return components, centered @ components.T, values[::-1][:k]
"""

LLOYD = """\
import numpy as np

def lloyd(X, centers):
    labels = None
    while True:
        nearest = ((X[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1)
        if labels is not None and (nearest == labels).all():
            return labels, centers
        labels = nearest
        centers = np.array([X[labels == j].mean(axis=0) for j in range(len(centers))])
"""

ANSWERS = {"pca": PCA, "kmeans-lloyd": LLOYD}

WRONG = {
    "pca": [
        PCA.replace("X - X.mean(axis=0)", "X"),
        PCA.replace("(len(X) - 1)", "len(X)"),
        PCA.replace("vectors[:, ::-1]", "vectors"),
    ],
    "kmeans-lloyd": [
        LLOYD.replace(" and (nearest == labels).all()", ""),
        LLOYD.replace("return labels, centers", "return labels, centers.round()"),
    ],
}
ENDLESS = "def endless(*args):\n    while True:\n        pass\npca = lloyd = endless\n"


def varied(source):
    """With its input scaled in the last few digits, so that no cache has seen its outputs."""
    return source.replace("):\n", f"):\n    X = X * {1 + random.uniform(0, 1e-9)!r}\n", 1)
