"""The parts of the active-set method that only save time, so that no result would show a fault."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kmeot_core import Problem, datasets
from kmeot_core.baselines.emd import cheapest_plan
from kmeot_core.kme.forms import kernel_sides
from kmeot_core.kme.sparse_forms import SparseForm, WarmStart
from kmeot_core.kme.tableau import walk
from kmeot_core.steps import finish, ignore

from oracles import plan_optimum


def best_of_mass_one(hessian, linear, free):
    """The minimum over the `free` variables, whatever their signs, from Lagrange's conditions."""
    ones = np.ones((np.count_nonzero(free), 1))
    system = np.block([[hessian[np.ix_(free, free)], ones], [ones.T, 0]])
    best = np.zeros(len(linear))
    best[free] = np.linalg.solve(system, np.append(-linear[free], 1))[:-1]
    return best


@pytest.mark.parametrize("seed", range(10))
def test_a_walk_ends_at_the_best_point_of_the_variables_that_it_keeps(seed):
    random = np.random.default_rng(seed)
    root, linear = random.normal(size=(12, 15)), 5 * random.normal(size=12)
    hessian, masses = root @ root.T, random.dirichlet(np.ones(12))
    newton = best_of_mass_one(hessian, linear, np.full(12, True))
    assert newton.min() < 0
    spread = np.linalg.solve(hessian, np.ones(12))
    end = walk(np.linalg.cholesky(hessian), masses, newton - masses, spread)
    assert end.min() == 0
    assert_allclose(end, best_of_mass_one(hessian, linear, end > 0), atol=1e-9)
    before, after = (x @ hessian @ x / 2 + linear @ x for x in (masses, end))
    assert after < before


def test_the_cheapest_plan_has_a_price_for_points_with_no_weight():
    random = np.random.default_rng(0)
    cost, (a, b) = random.uniform(size=(9, 9)), random.uniform(size=(2, 9))
    a[:3] = b[-2:] = 0
    problem = Problem.from_cost(cost, a, b)
    a, b = problem.source_weights, problem.target_weights
    plan, (f, g) = cheapest_plan(a, b, cost)
    assert np.vdot(cost, plan) == pytest.approx(plan_optimum(problem))
    assert a @ f + b @ g == pytest.approx(np.vdot(cost, plan))
    slack = cost - np.add.outer(f, g)
    for axis in (0, 1):
        assert_allclose(slack.min(axis=axis), 0, atol=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_under_a_stiff_penalty_the_start_is_far_closer_than_emds_plan(seed):
    sample = datasets.gaussians(100, seed=seed)
    problem = Problem(sample.source, sample.target)
    source, target = kernel_sides(problem, None, None, None, "gaussian")
    form = SparseForm(problem, source, target, True, WarmStart())
    solver, weights = form.solver, (source.weights, target.weights)

    def objective(plan):
        marginals = zip((plan.sum(axis=1), plan.sum(axis=0)), solver.hessians, strict=True)
        return np.vdot(solver.cost, plan) + sum(x @ hessian @ x / 2 for x, hessian in marginals)

    optimum = finish(form.solve(ignore)).lower
    start = objective(finish(solver.first_support(*weights)).dense())
    emd = objective(cheapest_plan(*weights, solver.cost)[0])
    assert optimum <= start < optimum + (emd - optimum) / 10
