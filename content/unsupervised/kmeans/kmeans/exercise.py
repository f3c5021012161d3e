import numpy as np

from grader import Exercise, Limits, Pattern, pictures, require
from grader.answers import CloseTo, KMeansOptimum
from grader.reference.distances import manhattan, spread, squared
from grader.reference.kmeans import (
    kmeans,
    means,
    medians,
    own_squares,
    plus_plus_starts,
    random_starts,
    settle,
    steps,
)

WITHIN = 0.01


def seed_from(rng):
    return int(rng.integers(1, 10**6))


def rugged(p, k, scale=1.0):
    """One start finds the best in 30 to 50% of tries: fifty are safe, and one is not."""

    def draw(rng):
        X = scale * (rng.uniform(0, 10, (rng.integers(24, 41), p)) + rng.uniform(-20, 20, p))
        wcss = settle(X, random_starts(X, k, 60, rng))[1]
        require(0.25 < np.mean(wcss <= (1 + WITHIN) * wcss.min()) < 0.5)  # A quick first look.
        rates = KMeansOptimum(X, k, within=WITHIN).hit_rates
        require(rates.min() >= 0.3 and rates.max() <= 0.5)
        return X, k, seed_from(rng)

    return draw


def slow(rng):
    """Most starts find the best, but hardly any within two rounds."""
    X = rng.uniform(0, [14, 10, 10, 10, 10, 10, 10, 10], (260, 8))
    starts = np.vstack([random_starts(X, 2, 300, rng), plus_plus_starts(X, 2, 300, rng)])
    early = settle(X, starts, rounds=2)[1].min()
    require(early > (1 + WITHIN) * settle(X, starts[:60])[1].min())
    require(KMeansOptimum(X, 2, within=WITHIN).hit_rates.min() >= 0.4)
    return X, 2, seed_from(rng)


def wcss_as(X, k, measure):
    """Whoever compares runs by another measure may also keep another fixed point."""
    total = np.square(X - X.mean(axis=0)).sum()

    def expected(labels, centers):
        value = measure(own_squares(X, labels, centers), labels)
        return CloseTo(value, scale=value or total)

    return {"wcss": expected, "labels": KMeansOptimum(X, k, within=None)}


def answer(X, k, seed):
    total = np.square(X - X.mean(axis=0)).sum()
    return {
        "labels": KMeansOptimum(X, k, within=WITHIN),
        "centers": lambda labels: CloseTo(means(X, labels, k), scale=spread(X)),
        "wcss": lambda labels, centers: CloseTo(own_squares(X, labels, centers).sum(), scale=total),
    }


def assigned(X, labels, centers, distance=squared):
    gaps, own = distance(X, centers), labels[:, None] == np.arange(len(centers))
    return (own & (gaps <= (1 + 1e-5) * gaps.min(axis=1, keepdims=True))).any(axis=1).all()


def centered(X, labels, centers, middle=means):
    return centers in CloseTo(middle(X, labels, len(centers)), scale=spread(X))


def at_rest(X, labels, centers):
    return assigned(X, labels, centers) and centered(X, labels, centers)


def runs(X, k, distance=squared):
    """The steps of a few runs that keep all their clusters."""
    starts = random_starts(X, k, 12, np.random.default_rng(0))
    taken = ([*steps(X, start, distance)] for start in starts)
    return [run for run in taken if np.isfinite(run[-1][1]).all()]


def worst(X, fits):
    return max(fits, key=lambda fit: own_squares(X, *fit).sum())[0]


def poor_local_optimum(X, k, seed):
    return Pattern(
        test=lambda labels, centers: at_rest(X, labels, centers),
        example=lambda: worst(X, [run[-1] for run in runs(X, k)]),
    )


def not_converged(X, k, seed):
    def test(labels, centers):
        if at_rest(X, labels, centers) or len(set(labels)) < k:
            return None
        is_centered = centered(X, labels, centers)
        if is_centered and np.mean(squared(X, centers).argmin(axis=1) == labels) <= 0.6:
            return None  # One round from an unlucky start, or labels that were never assigned.
        half_a_step = is_centered or assigned(X, labels, centers)
        return half_a_step and not centered(X, labels, centers, medians)

    return Pattern(test=test, example=lambda: runs(X, k)[0][0][0])


def manhattan_distance(X, k, seed):
    def test(labels, centers):
        if assigned(X, labels, centers, manhattan) and centered(X, labels, centers):
            return None if at_rest(X, labels, centers) else True
        return False

    def example():
        ends = [run[-1] for run in runs(X, k, manhattan) if assigned(X, *run[-1], manhattan)]
        return max(ends, key=lambda end: not at_rest(X, *end))[0]

    return Pattern(test=test, example=example)


def wcss_not_squared(X, k, seed):
    return [
        wcss_as(X, k, lambda squares, _: np.sqrt(squares).sum()),
        wcss_as(X, k, lambda squares, _: np.sqrt(squares.sum())),
    ]


def wcss_averaged(X, k, seed):
    return [
        wcss_as(X, k, lambda squares, _: squares.mean()),
        wcss_as(X, k, lambda squares, _: squares.sum() / k),
        wcss_as(X, k, lambda squares, _: squares.sum() / X.size),
        wcss_as(X, k, lambda squares, labels: means(squares[:, None], labels, k).sum()),
    ]


exercise = Exercise(
    solution=kmeans,
    returns=["labels", "centers", "wcss"],
    examples=[
        (np.array([[0.0, 0], [0, 2], [1, 1], [6, 0], [6, 4], [12, 9], [14, 9]]), 3, 0),
        (np.array([[0.0, 0], [0, 4], [6, 0.5], [6, 4], [1, 1.5], [7, 3]]), 2, 1),
    ],
    cases={
        "plane-three": rugged(2, 3),
        "plane-four": rugged(2, 4),
        "space-three": rugged(3, 3),
        "space-four": rugged(3, 4),
        "plane-again": rugged(2, 3),
        "space-again": rugged(3, 3),
        "tiny": rugged(2, 3, scale=1e-5),
        "huge": rugged(2, 4, scale=1e4),
        "slow": slow,
        "one-cluster": lambda rng: (rng.normal(5, 2, (9, 2)), 1, 0),
        "own-clusters": lambda rng: (rng.normal(5, 2, (10, 12)), 10, seed_from(rng)),
    },
    answer=answer,
    mistakes={
        "median-centers": lambda X, k, seed: {
            "centers": lambda labels: CloseTo(medians(X, labels, k), scale=spread(X))
        },
        "wcss-not-squared": wcss_not_squared,
        "wcss-averaged": wcss_averaged,
        "manhattan-distance": manhattan_distance,
        "not-converged": not_converged,
        "poor-local-optimum": poor_local_optimum,
    },
    picture=lambda ax, X, k, seed, labels, centers, wcss: pictures.clusters(ax, X, labels, centers),
    limits=Limits(cpu_seconds=20),
)
