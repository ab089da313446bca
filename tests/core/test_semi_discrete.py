"""Laguerre cells and their ascent, against exact transport from a fine grid."""

import numpy as np
import ot
import pytest
from numpy.testing import assert_allclose

from kmeot_core.semi_discrete import LaguerreCells, dual_ascent

GRID = (np.indices((90, 90)).reshape(2, -1).T + 0.5) / 90


@pytest.mark.parametrize("seed", range(6))
def test_cells_have_the_mass_and_the_cost_of_their_places(seed):
    random = np.random.default_rng(seed)
    cells = LaguerreCells(random.random((6, 2)), 0.1 * seed * random.normal(size=6))
    owners = cells.owners(GRID)
    assert cells.masses.sum() == pytest.approx(1)
    assert_allclose(cells.masses, np.bincount(owners, minlength=6) / len(GRID), atol=0.006)
    squares = ((GRID - cells.targets[owners]) ** 2).sum(axis=1)
    assert cells.cost == pytest.approx(squares.mean(), rel=0.01)


def test_the_ascent_ends_at_the_optimal_potentials():
    targets, weights = np.array([[0.1, 0.2], [0.5, 0.3], [0.4, 0.9]]), np.array([0.5, 0.2, 0.3])
    best = dual_ascent(targets, weights, 0.2, 200)[-1]
    cost, log = ot.emd2([], weights, ot.dist(GRID, targets), log=True)
    assert_allclose(best.masses, weights, atol=1e-9)
    assert best.cost == pytest.approx(cost, rel=1e-3)
    assert_allclose(best.potentials, log["v"] - log["v"].mean(), atol=0.003)
