import numpy as np

from grader.reference.distances import squared
from tests.bank.quoted import figures


@figures("blood-type-integer-codes")
def integer_codes():
    codes = np.arange(4)[:, None]
    costs = squared(codes, codes)
    return [costs[0, 3], costs[0, 1]]


@figures("one-hot-mismatch-weight")
def mismatch_weight():
    cities = np.eye(5, dtype=int)
    mismatch = squared(cities, cities)[0, 1]
    return [mismatch, *(round(6 * cost**0.5) for cost in (mismatch, 1, 4, len(cities)))]


@figures("spectral-neighbor-count-bridges")
def neighbors_in_the_other_crescent():
    own = 100 - 1
    return [own, 120 - own]


@figures("singular-metric-matrix")
def singular_metric():
    gaps = np.array([[0, 5], [4, 2], [10, 7], [2, 0]]) - [4, 1]
    distances = [round((gap @ np.ones((2, 2)) @ gap) ** 0.5) for gap in gaps]
    assert np.argmin(distances) == 0
    return distances
