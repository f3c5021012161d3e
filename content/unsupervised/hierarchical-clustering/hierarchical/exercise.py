import numpy as np

from grader import Case, Exercise, Pattern, pictures, require
from grader.answers import AnyOf, CloseTo, MergeSequence
from grader.data import shifted
from grader.reference.distances import euclidean, squared
from grader.reference.hierarchy import linkage

METHODS = ("single", "complete", "average", "centroid", "ward")


def scatter(method, n, p, scale=1.0):
    return lambda rng: (scale * shifted(rng, rng.normal(0, 2, (n, p))), method)


def grid(method):
    """Twelve points on a small grid, one of them twice: many distances tie, and one is zero."""

    def draw(rng):
        cells = rng.choice(20, 11, replace=False)
        return rng.permutation(np.c_[cells // 4, cells % 4][np.arange(12) % 11] * 1.0), method

    return draw


def inversion(rng):
    X, method = scatter("centroid", 10, 3)(rng)
    require(np.diff(linkage(X, method)[:, 2]).min() < -0.05)
    return X, method


def tree(X, method, **options):
    return MergeSequence(euclidean(X, X), method, **options)


def squared_distances(X, method):
    on_squares = MergeSequence(squared(X, X), method)
    if method not in ("centroid", "ward"):
        return [on_squares, tree(X, method)]
    no_root = tree(X, method, height=np.square)
    if method == "ward":  # Its formula can be squared in too many ways to list.
        return [None, AnyOf(no_root, tree(X, method))]
    return [AnyOf(no_root, on_squares, tree(X, method)), no_root]


def unweighted_by_size(X, method):
    if method == "ward":
        return [None] * 3
    forms = {"average": "weighted", "centroid": "median"}
    affected = ["average", "centroid"], ["average"], ["centroid"]
    return [tree(X, forms[method] if method in some else method) for some in affected]


def ward_increase(X, method):
    heights = (lambda h: h**2 / 2), (lambda h: h / np.sqrt(2)), np.square
    return [tree(X, method, height=h) if method == "ward" else tree(X, method) for h in heights]


def heights_sorted(X, method):
    right, ours = tree(X, method), linkage(X, method)
    rising = ours[np.argsort(ours[:, 2], kind="stable")]
    distances = squared(X, X)[np.triu_indices(len(X), 1)]
    has_ties = len(np.unique(distances)) < len(distances)

    def test(Z):
        if has_ties and method == "centroid":
            return None  # Another tie-break could have another inversion, or none.
        if np.any(np.diff(Z[:, 2]) < -1e-9 * ours[:, 2].max()):
            return False
        if Z in right or has_ties:
            return Z in right or None
        return Z[:, 2] in CloseTo(rising[:, 2]) and np.array_equal(*np.sort([Z[:, 3], ours[:, 3]]))

    return Pattern(test=test, example=lambda: ours if has_ties else rising)


points = np.array([[0.0, 0], [0, 2], [3, 0], [7, 3], [8, 9]])

exercise = Exercise(
    solution=linkage,
    returns=["Z"],
    examples=[(points, method) for method in ("complete", "single", "average", "centroid", "ward")],
    cases={
        **{method: scatter(method, 12, 2) for method in METHODS},
        **{f"{method}-ties": grid(method) for method in METHODS},
        "inversion": Case(inversion, exposes=["heights-sorted"]),
        "tiny": scatter("average", 14, 3, scale=1e-5),
        "tiny-ward": scatter("ward", 10, 3, scale=1e-5),
        "huge": scatter("ward", 20, 3, scale=1e4),
        "wide": scatter("complete", 6, 10),
        "one-column": scatter("single", 8, 1),
        "two-rows": scatter("centroid", 2, 3),
    },
    answer=tree,
    mistakes={
        "single-complete-swapped": lambda X, method: tree(
            X, {"single": "complete", "complete": "single"}.get(method, method)
        ),
        "squared-distances": squared_distances,
        "unweighted-by-size": unweighted_by_size,
        "ward-increase-as-height": ward_increase,
        "heights-sorted": heights_sorted,
    },
    picture=lambda ax, X, method, Z: pictures.dendrogram(ax, Z),
)
