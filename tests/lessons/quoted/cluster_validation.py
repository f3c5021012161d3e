import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import entropy
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.metrics import (
    adjusted_rand_score,
    davies_bouldin_score,
    normalized_mutual_info_score,
    silhouette_samples,
    silhouette_score,
)
from sklearn.preprocessing import scale

from tests.bank.quoted import DATA

GIVEN = ("10", "20")  # The share of rows to drop.


def mean_silhouette(X, k):
    return silhouette_score(X, KMeans(k, n_init=50, random_state=0).fit_predict(X))


def on_wines():
    raw, cultivars = load_wine(return_X_y=True)
    X, rng = scale(raw), np.random.default_rng(0)
    for table in (raw, X):
        labels = KMeans(3, n_init=30, random_state=0).fit_predict(table)
        yield silhouette_score(table, labels)
        yield adjusted_rand_score(cultivars, labels)
    model = KMeans(3, n_init=5, random_state=0)
    shuffled = [rng.permuted(X, axis=0) for _ in range(20)]
    yield np.mean([silhouette_score(table, model.fit_predict(table)) for table in shuffled])


def more_scores():
    yield f"{davies_bouldin_score([[0], [2], [10], [12]], [0, 0, 1, 1]):.1f}"
    for other in ([0, 0, 1, 1, 2, 2], [*range(6)]):
        yield f"{normalized_mutual_info_score([0, 0, 0, 1, 1, 1], other):.2f}"
        yield f"{entropy(np.bincount(other), base=2):.3f}"


def computed():
    rng = np.random.default_rng(0)
    groups = np.repeat([(2.5, 2), (5.5, 6), (9.5, 3)], 20, axis=0) + 0.7 * rng.normal(size=(60, 2))
    noise = rng.uniform((0.5, 0.5), (11.5, 7.5), (60, 2))
    genes = np.loadtxt(DATA / "nci60.csv.gz", delimiter=",", skiprows=1, usecols=range(1, 6831))
    genes, pca = scale(genes), PCA(7, svd_solver="full")
    five = pca.fit_transform(genes)[:, :5]
    scores = [
        *on_wines(),
        silhouette_samples([[0], [2], [10], [12]], [0, 0, 1, 1])[0],
        mean_silhouette(groups, 3),
        mean_silhouette(noise, 2),
        mean_silhouette(noise, 3),
        adjusted_rand_score([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2]),
        adjusted_rand_score(
            *(fcluster(linkage(X, "complete"), 4, "maxclust") for X in (genes, five))
        ),
    ]
    by_chance, kept = 0.1**2 + 0.9**2, pca.explained_variance_ratio_.sum()
    pairs = 6 * 3 / 15, (6 + 3) / 2
    shares = f"{100 * by_chance:.0f}", f"{100 * kept:.1f}"
    return [*(f"{x:.2f}" for x in scores), *pairs, *shares, *more_scores()]
