import numpy as np
import pytest

from grader.reference.completion import observed_loss, rank_one_cell


def test_the_loss_leaves_out_missing_cells():
    X = np.array([[1, np.nan], [4, 5]])
    assert observed_loss(X, np.array([[2, 100], [4, 2]])) == 10


@pytest.mark.parametrize("cell", list(np.ndindex(2, 3)))
def test_any_cell_of_rank_one_is_recovered(cell):
    X = np.outer([2.0, 5], [3, 4, 7])
    hidden, X[cell] = X[cell], np.nan
    assert rank_one_cell(X, *cell) == hidden
