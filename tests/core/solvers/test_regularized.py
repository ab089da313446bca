import cvxpy as cp
import numpy as np
import ot
import pytest
from numpy.testing import assert_allclose

import kmeot_core as core
from kmeot_core import datasets
from kmeot_core.baselines.potentials import potential, witness
from kmeot_core.baselines.sinkhorn import default_epsilon
from kmeot_core.map_study import fitted_gaussian_map
from kmeot_ui.catalog.methods import EPSILON

from oracles import plan_optimum

LABELS = np.arange(9) % 3


def marginals(plan, problem):
    return (
        (cp.sum(plan, axis=1), problem.source_weights),
        (cp.sum(plan, axis=0), problem.target_weights),
    )


def optimum(problem, penalty, constraints):
    return plan_optimum(
        problem,
        lambda plan: penalty(plan, marginals(plan, problem)),
        lambda plan: constraints(plan, marginals(plan, problem)),
    )


def exact(plan, sums):
    return [got == wanted for got, wanted in sums]


def entropy(plan, sums):
    return cp.sum(cp.kl_div(plan, np.outer(sums[0][1], sums[1][1])))


def groups(plan):
    return sum(cp.sum(cp.norm(plan[label == LABELS], axis=0)) for label in range(3))


CASES = {
    "quadratic": (
        lambda p: core.solve_quadratic(p, 20),
        lambda plan, _: 10 * cp.sum_squares(plan),
        exact,
        1e-4,
    ),
    "unbalanced": (
        lambda p: core.solve_unbalanced(p, 0.3, 2),
        lambda plan, sums: (
            0.3 * entropy(plan, sums) + 2 * sum(cp.sum(cp.kl_div(*pair)) for pair in sums)
        ),
        lambda plan, sums: [],
        1e-4,
    ),
    "partial": (
        lambda p: core.solve_partial(p, 0.6),
        lambda plan, sums: 0,
        lambda plan, sums: [cp.sum(plan) == 0.6, *(got <= wanted for got, wanted in sums)],
        1e-6,
    ),
    "group lasso": (
        lambda p: core.solve_group_lasso(p, LABELS, 0.3, 2),
        lambda plan, sums: 0.3 * entropy(plan, sums) + 2 * groups(plan),
        exact,
        1e-2,
    ),
}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("solve", "penalty", "constraints", "tolerance"), CASES.values(), ids=CASES
)
def test_matches_cvxpy(random_problem, seed, solve, penalty, constraints, tolerance):
    problem = random_problem(seed)
    solution, best = solve(problem), optimum(problem, penalty, constraints)
    assert solution.converged
    assert solution.objective == pytest.approx(best, rel=tolerance)
    assert solution.gap is None or solution.objective - solution.gap <= best * (1 + 1e-6)


def test_unbalanced_at_a_small_epsilon():
    random = np.random.default_rng(0)
    source, target = random.normal(size=(20, 2)), random.normal(size=(25, 2)) + np.array([2, 0])
    solution = core.solve_unbalanced(core.Problem(source, target), 0.01, 100)
    assert solution.converged
    assert solution.objective == pytest.approx(6.76456, abs=1e-5)


@pytest.mark.parametrize("tau", [0.1, None, 100])
def test_unbalanced_blurs_more_all_along_the_slider_of_epsilon(tau):
    sample = datasets.gaussians()
    problem = core.Problem(sample.source, sample.target)
    epsilons = default_epsilon(problem) * np.logspace(EPSILON.low, EPSILON.high, 11)
    solutions = [core.solve_unbalanced(problem, epsilon, tau) for epsilon in epsilons]
    assert all(solution.converged for solution in solutions)
    assert (np.diff([solution.spread for solution in solutions]) > 0).all()


def test_unbalanced_on_the_default_gaussians():
    sample = datasets.gaussians()
    solution = core.solve_unbalanced(core.Problem(sample.source, sample.target), 0.007)
    assert solution.spread == pytest.approx(2.4, abs=0.05)
    assert_allclose(solution.transform(sample.source), solution.transported, atol=1e-7)


def test_sinkhorn_one_step_at_a_time(random_problem):
    problem = random_problem(1)
    first, second, last = (core.solve_truncated(problem, 1, steps) for steps in (1, 2, 600))
    assert_allclose(first.plan.sum(axis=1), problem.source_weights)
    assert_allclose(second.plan.sum(axis=0), problem.target_weights)
    assert (first.converged, last.converged) == (False, True)
    assert_allclose(last.plan, core.solve_sinkhorn(problem, 1).plan, atol=1e-8)


def reduced_cost(solution):
    problem = solution.problem
    f, g = potential(solution, 0, problem.source), potential(solution, 1, problem.target)
    return problem.cost_matrix - f[:, None] - g


def test_mass_moves_where_the_reduced_cost_is_least(random_problem):
    problem = random_problem(1)
    for solution in (core.solve_emd(problem), core.solve_kme(problem, form="simplified")):
        reduced = reduced_cost(solution)
        assert_allclose(reduced[solution.plan > 1e-5], reduced.min(), atol=1e-3)
    entropic = core.solve_sinkhorn(problem, 0.7)
    independent = np.outer(problem.source_weights, problem.target_weights)
    assert_allclose(independent * np.exp(-reduced_cost(entropic) / 0.7), entropic.plan, atol=1e-8)


def test_the_witness_measures_the_penalised_discrepancy(random_problem):
    problem = random_problem(0)
    solution = core.solve_kme(problem, lam=(0, 5), nu=0, form="simplified")
    excess = solution.plan.sum(axis=0) - problem.target_weights
    penalty = 5 * excess @ witness(solution, 1, problem.target)
    assert solution.objective - solution.transport_cost == pytest.approx(penalty)


@pytest.mark.parametrize("dimension", [3, 30])
def test_the_fitted_gaussian_map_matches_the_ridged_covariances(dimension):
    random = np.random.default_rng(0)
    source, target = random.normal(size=(8, dimension)), 2 * random.normal(size=(8, dimension)) + 1
    move = fitted_gaussian_map(source, target, 0.5)
    matrix = move(np.eye(dimension)) - move(np.zeros((1, dimension)))
    first, second = (
        np.cov(x.T, bias=True) + 0.5 * x.var(axis=0).mean() * np.eye(dimension)
        for x in (source, target)
    )
    assert_allclose(matrix @ first @ matrix, second, atol=1e-9)
    assert_allclose(move(source).mean(axis=0), target.mean(axis=0))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("factor", [0.01, 1, 100])
@pytest.mark.parametrize(("m", "n"), [(40, 40), (7, 90), (60, 1)])
def test_quadratic_has_exact_marginals_and_the_plan_of_pot(m, n, factor):
    random = np.random.default_rng(m)
    clouds = random.normal(size=(m, 2)), 2 * random.normal(size=(n, 2))
    problem = core.Problem(*clouds, random.uniform(0.1, 1, m), random.uniform(0.1, 1, n))
    gamma = factor * 0.003 * m * n * problem.scales.breadth
    ours = core.solve_quadratic(problem, gamma)
    weights = problem.source_weights, problem.target_weights
    theirs = ot.smooth.smooth_ot_semi_dual(
        *weights, problem.cost_matrix, gamma, stopThr=1e-14, numItermax=5000
    )
    assert ours.marginal_error < 1e-8
    assert_allclose(ours.plan, theirs, atol=1e-5)
