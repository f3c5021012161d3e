import numpy as np

from tests.bank.quoted import figures


@figures("lle-place-from-weights")
def place_from_weights():
    weights = np.linalg.solve(np.array([[2, 3], [10, 7]]).T, [4, 4])
    assert np.isclose(weights.sum(), 1)
    placed = np.array([2, 14])
    found = [*weights, weights @ placed, placed.mean(), weights[::-1] @ placed]
    return [f"{number:g}" for number in found]


@figures("tsne-compare-final-losses", given=["1.10", "0.95", "0.60"])
def final_losses():
    return []


@figures("tsne-learning-rate-between-libraries")
def learning_rates():
    rate, factor = 300, 4
    return [rate * factor, rate // factor, round(rate * factor**0.5)]


@figures("cp-tensor-parameter-count")
def parameter_counts():
    shape, rank = np.array([20, 10, 6]), 3
    factors, flattened = rank * shape.sum(), rank * (shape[0] + shape[1:].prod())
    return [factors, factors + rank**3, flattened, shape.prod()]


@figures("tsne-negative-kl-term")
def divergences():
    p, q = np.array([4, 2, 1, 1]) / 8, np.array([1, 4, 2, 1]) / 8
    terms = p * np.log2(p / q)
    totals = [terms.sum(), terms.clip(0).sum(), np.abs(terms).sum(), q @ np.log2(q / p)]
    return [part for total in totals for part in float(total).as_integer_ratio()]


@figures("tsne-force-between-strangers")
def one_step():
    own, other = 8, 9
    step = 10 * 4 * (0 - 1 / 10) * (own - other) / (1 + (own - other) ** 2)
    return [f"{own - step:g}", f"{own + step:g}"]
