"""scikit-learn, SciPy and the textbook's figures, put in our conventions, must pass."""

from dataclasses import replace

import numpy as np
import pytest

from coursepack.library import BUNDLED, problems
from grader.grading import grade, run_examples
from grader.reference.pca import standardize
from tests.support.sources import PCA

OUTSIDE = {
    "pca": """
from sklearn.decomposition import PCA
def pca(X, k):
    fit = PCA(k, svd_solver="full").fit(X)
    return fit.components_, fit.transform(X), fit.explained_variance_
""",
    "pve": """
from sklearn.decomposition import PCA
def pve(X, k):
    return PCA(k, svd_solver="full").fit(X).explained_variance_ratio_
""",
    "matrix-completion": """
import numpy as np
from scipy.optimize import minimize
def complete(X, rank):  # The same objective, by another method altogether.
    missing, scale = np.isnan(X), np.nanstd(X)
    filled = np.where(missing, np.nanmean(X, axis=0), X) / scale
    def error(cells):
        filled[missing] = cells
        U, d, Vt = np.linalg.svd(filled, full_matrices=False)
        rest = U[:, rank:] * d[rank:] @ Vt[rank:]
        return np.sum(rest**2), 2 * rest[missing]
    if missing.any():
        filled[missing] = minimize(error, filled[missing], jac=True).x
    return filled * scale
""",
    "kmeans-lloyd": """
from sklearn.cluster import KMeans
def lloyd(X, centers):
    fit = KMeans(len(centers), init=centers, n_init=1, tol=0).fit(X)
    return fit.labels_, fit.cluster_centers_
""",
    "kmeans": """
from sklearn.cluster import KMeans
def kmeans(X, k, seed):
    fit = KMeans(k, n_init=50, random_state=seed).fit(X)
    return fit.labels_, fit.cluster_centers_, fit.inertia_
""",
    "hierarchical": "from scipy.cluster.hierarchy import linkage",
    "cut-tree": """
import numpy as np
from scipy.cluster.hierarchy import fcluster
def cut_tree(Z, k):  # SciPy cuts by height, so it gets the rows' order as heights.
    Z[:, 2] = np.arange(1, len(Z) + 1)
    return fcluster(Z, len(Z) + 1.5 - k, "distance")
""",
    "dbscan": """
from sklearn.cluster import DBSCAN
def dbscan(X, eps, min_pts):
    return DBSCAN(eps, min_samples=min_pts).fit_predict(X)
""",
    "silhouette": "from sklearn.metrics import silhouette_samples as silhouette",
    "adjusted-rand": "from sklearn.metrics import adjusted_rand_score as adjusted_rand",
}


def exercise(slug):
    return problems()[f"unsupervised/{slug}"].exercise


@pytest.mark.parametrize("slug", OUTSIDE)
def test_the_library_passes(slug, sandbox):
    with_libraries = replace(exercise(slug), profile="library")
    assert run_examples(sandbox, with_libraries, OUTSIDE[slug])["status"] == "passed"
    for seed in range(3):
        report = grade(sandbox, with_libraries, OUTSIDE[slug], seed)
        assert report["status"] == "passed", report


@pytest.mark.parametrize("slug", sorted(OUTSIDE.keys() - {"matrix-completion"}))
def test_but_only_where_it_is_allowed(slug, graded):
    assert graded(slug, OUTSIDE[slug])["score"] == 0


def test_scipys_cut_tree_goes_by_height(sandbox):
    source = "import scipy.cluster.hierarchy as h\ncut_tree = lambda Z, k: h.cut_tree(Z, k)[:, 0]"
    report = grade(sandbox, replace(exercise("cut-tree"), profile="library"), source, 0)
    assert report["mistakes"] == ["cut-by-height"]


def test_pca_on_usarrests_gives_the_textbooks_figures(sandbox):
    path = BUNDLED / "unsupervised/data/usarrests.csv"
    X = standardize(np.loadtxt(path, delimiter=",", skiprows=1, usecols=(1, 2, 3, 4)), ddof=1)
    [shown] = run_examples(sandbox, replace(exercise("pca"), examples=[(X, 4)]), PCA)["shown"]
    assert shown["outcome"] == "passed"
    components, _, variances = (np.array(part["value"]) for part in shown["valid"])
    assert variances == pytest.approx([2.4802, 0.9898, 0.3566, 0.1734], abs=5e-5)
    assert components[0] == pytest.approx([0.5359, 0.5832, 0.2782, 0.5434], abs=5e-5)
    assert components[1] == pytest.approx([-0.4182, -0.1880, 0.8728, 0.1673], abs=5e-5)
    shares = [0.62006039, 0.24744129, 0.08914080, 0.04335752]
    assert exercise("pve").solution(X, 4) == pytest.approx(shares, abs=5e-9)
