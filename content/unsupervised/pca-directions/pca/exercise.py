import numpy as np

from grader import Exercise, Pattern, pictures, require
from grader.answers import AnyOf, CloseTo, Eigenvectors
from grader.data import falling, shifted, with_spectrum
from grader.reference.pca import center, pca, standardize


def cloud(n, p, k, scale=1.0):
    return lambda rng: (
        scale * shifted(rng, with_spectrum(rng, n, falling(rng, min(n - 1, p)), p)),
        k,
    )


def tied(n, repeats, k):
    def draw(rng):
        variances = np.repeat(falling(rng, len(repeats)), repeats)
        return shifted(rng, with_spectrum(rng, n, variances)), k

    return draw


def plane(rng):
    X = with_spectrum(rng, 12, falling(rng, 2) * [1, 0.25])
    return X + X.std() * rng.uniform(1, 2, 2) * rng.choice([-1, 1], 2), 2


def close(rng):
    return shifted(rng, with_spectrum(rng, 16, rng.uniform(4, 9) * 0.85 ** np.arange(5))), 4


def degenerate(rng):
    X, k = cloud(7, 3, 3)(rng)
    return np.insert(X[rng.permutation(10) % 7], 0, 0.0, axis=1), k


def axes_of(A, ranks, ddof=1):
    return Eigenvectors(A.T @ A / (len(A) - ddof), ranks)


def scores_of(A):
    return lambda components: CloseTo(A @ components.T, scale=np.abs(A).max())


def analysis(A, ranks):
    """The answer for data `A` that are taken as they are, with no further centering."""
    axes = axes_of(A, ranks)
    return {"components": axes, "scores": scores_of(A), "variances": CloseTo(axes.values)}


def centered_wrong_axis(X, k):
    wrong = X - X.mean(), X - X.mean(axis=1, keepdims=True)
    return [*(analysis(A, range(k)) for A in wrong), *({"scores": scores_of(A)} for A in wrong)]


def standardized(X, k):
    require(X.std(axis=0).min() > 0)
    scores = [scores_of(standardize(X, ddof)) for ddof in (0, 1)]
    either = {"scores": lambda components: AnyOf(*(of(components) for of in scores))}
    return analysis(standardize(X), range(k)) | either


def eigenvectors_as_rows(X, k):
    p = X.shape[1]
    require(not axes_of(center(X), range(p)).has_ties)
    rows = pca(X, p)[0].T

    def test(components):
        ours, theirs = np.sort(np.abs(rows)), np.sort(np.abs(components))
        return np.abs(theirs[:, None] - ours).max(axis=2).min(axis=1).max() < 1e-4

    return Pattern(test=test, example=lambda: rows[:k])


def axes_not_orthogonal(X, k):
    axes = axes_of(center(X), range(k))

    def test(components):
        skewed = np.abs(np.triu(components @ components.T, 1)).max() > 1e-5
        return axes.are_eigenvectors(components).all() and (skewed or components in axes)

    def example():
        rows = pca(X, k)[0]
        rows = np.isclose(axes.values, axes.values[:, None], atol=0) * np.tri(k) @ rows
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    return Pattern(test=test, example=example)


def sign_flipped_alone(X, k):
    require(not axes_of(center(X), range(k)).has_ties)

    def test(scores, components):
        signs = np.sign(np.sum(scores * (center(X) @ components.T), axis=0))
        return scores * signs in scores_of(center(X))(components)

    axes, right, _ = pca(X, k)
    return Pattern(test=test, example=lambda: {"components": axes, "scores": -right})


def scores_unscaled(X, k):
    def unit_columns(components):
        scores = center(X) @ components.T
        return CloseTo(scores / np.linalg.norm(scores, axis=0))

    return {"scores": unit_columns}


def singular_values(X, k):
    d = np.linalg.svdvals(center(X))[:k]
    return [{"variances": CloseTo(d)}, {"variances": CloseTo(d / (len(X) - 1))}]


exercise = Exercise(
    solution=pca,
    returns=["components", "scores", "variances"],
    examples=[
        (np.array([[2.0, 1], [14, 10], [5, 9.5], [11, 1.5], [8, 5.5]]), 2),
        (np.array([[3.0, 10, -4], [5, 14, -3], [4, 19, -7], [8, 13, -6], [1, 11, -5]]), 2),
    ],
    cases={
        "plane": plane,
        "tall": cloud(30, 5, 3),
        "one-component": cloud(15, 4, 1),
        "all-components": cloud(20, 6, 6),
        "wide": cloud(5, 9, 4),
        "tiny": cloud(14, 3, 3, scale=1e-5),
        "huge": cloud(14, 4, 2, scale=1e4),
        "degenerate": degenerate,
        "close": close,
        "tie": tied(14, [1, 3, 1], 4),
        "two-ties": tied(18, [2, 2, 1], 5),
        "tie-at-the-cut": tied(16, [1, 4], 4),
        "two-rows": cloud(2, 3, 1),
    },
    answer=lambda X, k: analysis(center(X), range(k)),
    mistakes={
        "not-centered": lambda X, k: analysis(X, range(k)),
        "centered-wrong-axis": centered_wrong_axis,
        "standardized": standardized,
        "smallest-first": lambda X, k: [
            analysis(center(X), range(-1, -k - 1, -1)),
            analysis(center(X), reversed(range(k))),
            analysis(center(X), range(-k, 0)),
        ],
        "eigenvectors-as-rows": eigenvectors_as_rows,
        "axes-not-orthogonal": axes_not_orthogonal,
        "scores-from-raw-data": lambda X, k: {"scores": scores_of(X)},
        "scores-unscaled": scores_unscaled,
        "sign-flipped-alone": sign_flipped_alone,
        "ddof-zero": lambda X, k: {"variances": CloseTo(axes_of(center(X), range(k), 0).values)},
        "singular-values-as-variances": singular_values,
    },
    picture=lambda ax, X, k, components, scores, variances: pictures.axes(
        ax, X, components, scores, variances
    ),
)
