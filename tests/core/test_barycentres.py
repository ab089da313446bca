import cvxpy as cp
import numpy as np
import pytest

from kmeot_core.basics.barycentres import barycentres

NORMS = {"sqeuclidean": cp.sum_squares, "euclidean": cp.norm2, "cityblock": cp.norm1}


@pytest.mark.parametrize("cost", NORMS)
@pytest.mark.parametrize("dimension", [1, 2, 12])
def test_minimises_the_expected_cost(cost, dimension):
    random = np.random.default_rng(dimension)
    points = random.normal(size=(8, dimension))
    weights = np.vstack([random.dirichlet(np.full(8, spread), 3) for spread in (0.1, 0.5, 5)])
    for row, found in zip(weights, barycentres(weights, points, cost), strict=True):
        y = cp.Variable(dimension)
        expected = sum(w * NORMS[cost](y - point) for w, point in zip(row, points, strict=True))
        optimum = cp.Problem(cp.Minimize(expected)).solve(cp.CLARABEL)
        y.value = found
        assert expected.value <= optimum + 1e-6


def test_an_even_split_goes_to_the_middle():
    points = np.array([[0.0, 0.0], [2.0, 4.0]])
    assert barycentres(np.ones((1, 2)), points, "cityblock").tolist() == [[1, 2]]
