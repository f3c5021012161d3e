import numpy as np

from grader.reference.mixed import prototype_cost


def test_a_mismatch_costs_gamma_whatever_the_codes():
    a, b = np.array([1, 5, 1, 2, 3]), np.array([3, 2, 4, 2, 4])
    assert prototype_cost(a, b, np.arange(5) >= 2, 1.5) == 4 + 9 + 2 * 1.5
