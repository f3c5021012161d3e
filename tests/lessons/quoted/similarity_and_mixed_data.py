from runpy import run_path

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.csgraph import laplacian
from sklearn.cluster import KMeans, spectral_clustering
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import normalize, scale

GIVEN = ("0.5",)  # A weight w, which here equals the cost of a mismatch, 2 w².


def six_students():
    W = np.kron(np.eye(2), 1 - np.eye(3))
    W[2, 3] = W[3, 2] = 1
    values, vectors = eigh(laplacian(W))
    alone = np.array([5, -1, -1, -1, -1, -1])
    ratio_cut = alone @ laplacian(W) @ alone / (alone @ alone)
    return [f"{ratio_cut:g}", *(f"{x:.2f}" for x in (values[1], *vectors[:, 1]))]


def wine_agreements():
    X, cultivars = load_wine(return_X_y=True)
    for table in (X, scale(X)):
        links = kneighbors_graph(table, 15).toarray()
        labels = spectral_clustering(links + links.T, n_clusters=3, random_state=0)
        yield f"{adjusted_rand_score(cultivars, labels):.2f}"


def bus_against_car():
    bus, car, _ = np.eye(3) / np.sqrt([0.5, 0.4, 0.1])
    return f"{((bus - car) ** 2).sum():g}"


def computed():
    return [*rings(), *six_students(), *wine_agreements(), bus_against_car()]


def rings():
    X = run_path("eigengrade/content/unsupervised/similarity-and-mixed-data/figures.py")[
        "two_rings"
    ]()
    outer = np.linalg.norm(X, axis=1) > 2

    def graph(sigma):
        return rbf_kernel(X, gamma=1 / (2 * sigma**2)) - np.eye(len(X))

    def finds_rings(sigma):
        vectors = eigh(laplacian(graph(sigma), normed=True), subset_by_index=(0, 1))[1]
        labels = KMeans(2, n_init=10, random_state=0).fit_predict(normalize(vectors))
        return len(set(labels == outer)) == 1

    widest = max(n / 10 for n in range(3, 16) if finds_rings(n / 10))
    W = graph(1)
    return [widest, f"{100 * 2 * W[outer][:, ~outer].sum() / W.sum():.1f}"]
