import numpy as np

from grader.reference.density import window
from tests.bank.quoted import figures


@figures("mean-shift-window-loses-a-point")
def two_steps():
    X = np.array([[2], [9], [10], [11]])
    first = window(X, np.array([6]), 5)
    second = window(X, first.mean(axis=0), 5)
    assert (len(first), len(second)) == (4, 3)
    assert np.array_equal(window(X, second.mean(axis=0), 5), second)
    return [f"{first.mean():g}", f"{second.mean():g}"]
