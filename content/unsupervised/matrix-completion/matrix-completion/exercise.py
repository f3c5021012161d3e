from itertools import islice

import numpy as np

from grader import Exercise, Pattern, pictures, require
from grader.answers import CloseTo, Completion
from grader.reference.completion import complete, mean_filled, rounds
from grader.reference.pca import center, truncate

TOLERANCE = 1e-2


def plain(rank):
    return lambda M: truncate(M, rank)


def recentering(rank):
    return lambda M: truncate(center(M), rank) + M.mean(axis=0)


def centering_once(X, rank):
    means = np.nanmean(X, axis=0)
    return lambda M: truncate(M - means, rank) + means


def after(count, X, approximate):
    return next(islice(rounds(X, approximate), count - 1, None))[0]


def screen(X, rank, slow):
    """Keep a case where every sensible stopping rule passes with room, and every shortcut fails."""
    observed = ~np.isnan(X)
    require(min(observed.sum(axis=0).min(), observed.sum(axis=1).min()) >= rank + 2)
    run = rounds(X, plain(rank))
    early = list(islice(run, 20))
    pace = np.abs(early[-1][0] - early[-2][0]).max() / np.nanstd(X)
    require(1.5e-3 < pace < 6e-3 if slow else pace < 1e-2)  # A quick first look.
    fills, errors = map(np.array, zip(*early, *islice(run, 180), strict=True))
    off = np.abs(fills - fills[-1]).max(axis=(1, 2)) / np.nanstd(X)
    gains = -np.diff(errors)
    require(off[4] > 3 * TOLERANCE and off[99] < TOLERANCE / 4)
    require(off[19] > 1.2 * TOLERANCE or not slow)
    require(gains[-1] < 1e-9 * errors[-1])
    require(off[np.argmax(gains < 1e-7 * errors[1:])] < TOLERANCE / 4)
    require(
        off[np.argmax(gains < 1e-7 * np.nansum(X**2))] < TOLERANCE * 0.7
    )  # As ISLP's lab stops.
    require(off[np.isclose(fills[1:], fills[:-1]).all(axis=(1, 2)).argmax()] < TOLERANCE / 2)
    for wrong in recentering(rank), centering_once(X, rank), plain(rank + 1), plain(rank - 1):
        require(np.abs(after(100, X, wrong) - fills[-1]).max() > 3 * TOLERANCE * np.nanstd(X))


def table(n, p, rank, scale=1.0, zeros=0, slow=False):
    def draw(rng):
        signal = rng.normal(size=(n, rank)) @ rng.normal(size=(rank, p))
        X = signal + rng.normal(0, 0.2, (n, p)) + rng.normal(size=p)
        X.flat[np.abs(X).argsort(axis=None)[:zeros]] = 0
        X.flat[rng.choice(X.size, X.size // (6 if slow else 10), replace=False)] = np.nan
        screen(scale * X, rank, slow)
        return scale * X, rank

    return draw


def nothing_missing(rng):
    return rng.normal(2, 1, (6, 4)), 2


def close_to(X, filled):
    return Completion(X, filled, tolerance=TOLERANCE)


def observed_overwritten(X, rank):
    starts = complete(X, rank), mean_filled(X)
    return [CloseTo(truncate(M, rank), scale=np.nanstd(X), tolerance=TOLERANCE) for M in starts]


def settled_under(X, rank, methods, rivals=()):
    """A wrong method may converge slowly, so ask which method would leave the result alone."""
    missing, right = np.isnan(X), close_to(X, complete(X, rank))

    def least_step(completed, among):
        return min(np.abs(method(completed) - completed)[missing].max() for method in among)

    def test(completed):
        if completed in right:
            return None
        if completed not in close_to(X, completed):
            return False
        share = least_step(completed, methods) / least_step(completed, [plain(rank), *rivals])
        return None if 0.05 < share < 0.5 else share <= 0.05

    require(missing.any())
    return Pattern(test=test, example=lambda: after(200, X, methods[0]))


def recentered(X, rank):
    # Means plus rank r is nearly rank r + 1, so that one must be ruled out too.
    methods = recentering(rank), centering_once(X, rank)
    return [settled_under(X, rank, [method], rivals=[plain(rank + 1)]) for method in methods]


def wrong_rank(X, rank):
    others = [other for other in range(5) if other != rank]
    return [
        settled_under(X, rank, [plain(other) for other in (typical, *others)])
        for typical in (rank + 1, rank - 1)
    ]


def stopped_early(X, rank):
    path = np.array([filled for filled, _ in islice(rounds(X, plain(rank)), 200)])
    return Pattern(
        test=lambda completed: (
            np.abs(path - completed).max(axis=(1, 2)).min() < 1e-4 * np.nanstd(X)
        ),
        example=lambda: path[4],
    )


nan = np.nan

exercise = Exercise(
    solution=complete,
    returns=["completed"],
    examples=[
        (np.array([[1, 2, 3], [2, 4, nan], [3, 6, 9], [nan, 8, 12]]), 1),
        (np.array([[5, 1, 4, 2], [4, nan, 5, 1], [1, 5, 2, 6], [2, 4, 1, nan], [6, 3, 5, 3]]), 2),
    ],
    cases={
        "rank-one": table(12, 5, 1),
        "rank-two": table(20, 8, 2),
        "rank-three": table(20, 8, 3),
        "wide": table(10, 16, 2),
        "zeros": table(20, 8, 2, zeros=24),
        "tiny": table(20, 8, 2, scale=1e-5),
        "huge": table(20, 8, 1, scale=1e4),
        "slow": table(12, 5, 1, slow=True),
        "nothing-missing": nothing_missing,
    },
    answer=lambda X, rank: close_to(X, after(300, X, plain(rank))),
    mistakes={
        "observed-overwritten": observed_overwritten,
        "column-means-only": lambda X, rank: close_to(X, mean_filled(X)),
        "single-pass": lambda X, rank: Completion(X, after(1, X, plain(rank)), tolerance=1e-4),
        "stopped-early": stopped_early,
        "recentered": recentered,
        "wrong-rank": wrong_rank,
    },
    picture=lambda ax, X, rank, completed: pictures.cells(ax, X, completed),
)
