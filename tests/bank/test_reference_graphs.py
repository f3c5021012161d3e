from numpy.testing import assert_allclose
from scipy.sparse import csgraph

from grader.reference.graphs import from_edges, laplacian, shortest_paths

W = from_edges(7, [(0, 1, 2), (1, 2, 1), (0, 2, 5), (2, 3, 4), (4, 5, 3)])


def test_edges_go_both_ways():
    assert from_edges(3, [(2, 0, 4)]).tolist() == [[0, 0, 4], [0, 0, 0], [4, 0, 0]]


def test_laplacian_matches_scipy():
    assert_allclose(laplacian(W), csgraph.laplacian(W))


def test_shortest_paths_match_scipy():
    assert_allclose(shortest_paths(W), csgraph.shortest_path(W))
