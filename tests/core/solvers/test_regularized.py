import cvxpy as cp
import numpy as np
import ot
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from kmeot_core import InputError, Problem, solve_quadratic, solve_regularized


@pytest.mark.parametrize("seed", range(2))
def test_known_penalties_give_known_plans(random_problem, seed):
    problem = random_problem(seed)
    a, b, cost = problem.source_weights, problem.target_weights, problem.cost_matrix
    quadratic = solve_quadratic(problem, 50)
    for penalty, expected in (
        (lambda plan: 0 * cp.sum(plan), ot.emd(a, b, cost)),
        (lambda plan: -cp.sum(cp.entr(plan)), ot.sinkhorn(a, b, cost, 1)),
        (lambda plan: 25 * cp.sum_squares(plan), quadratic.plan),
    ):
        solution = solve_regularized(problem, penalty)
        assert solution.converged and solution.gap is None
        assert_allclose(solution.plan, expected, atol=2e-4)
    assert solution.objective == pytest.approx(quadratic.objective, rel=1e-5)


@settings(max_examples=10)
@given(st.integers(0, 999), st.integers(-6, 6), st.sampled_from([0, 1e4]))
def test_the_marginals_are_exact_and_the_plan_ignores_units(seed, power, distance):
    random, unit = np.random.default_rng(seed), 10.0**power
    source, target = random.normal(size=(6, 2)), random.normal(size=(5, 2))
    weights = random.uniform(0.01, 1, 6), random.uniform(0.01, 1, 5)
    usual = solve_regularized(Problem(source, target, *weights), lambda p: 9 * cp.sum_squares(p))
    problem = Problem(unit * source, unit * (target + distance), *weights)
    solution = solve_regularized(problem, lambda plan: 9 * unit**2 * cp.sum_squares(plan))
    assert solution.converged and solution.marginal_error < 1e-14 and solution.plan.min() >= 0
    assert_allclose(solution.plan, usual.plan, atol=1e-3)


@pytest.mark.parametrize("far", [2e4, 1e7])
@pytest.mark.parametrize("targets", [8, 11])
def test_a_stray_row_in_each_cloud_does_not_throw_it(far, targets):
    """With unequal clouds some mass has to make the long trip."""
    random = np.random.default_rng(0)
    problem = Problem(*(np.r_[random.normal(size=(n, 2)), [[far, 0]]] for n in (8, targets)))
    solution = solve_regularized(problem, lambda plan: 25 * cp.sum_squares(plan))
    assert solution.converged and solution.marginal_error < 1e-6
    assert_allclose(solution.plan, solve_quadratic(problem, 50).plan, atol=1e-3)


def test_a_forbidden_pair_is_never_used():
    problem = Problem.from_cost([[0, 5, 1], [1, np.inf, 1], [2, 2, 2]])
    solution = solve_regularized(problem, lambda plan: 100 * cp.max(plan))
    assert solution.plan[1, 1] == 0 and solution.marginal_error < 1e-6
    assert solution.plan.max() == pytest.approx(1 / 6, abs=1e-5)


@pytest.mark.parametrize(
    ("problem", "penalty", "words"),
    [
        (Problem([0, 1], [2, 3]), lambda plan: -cp.sum_squares(plan), "not convex"),
        (Problem([0, 1], [2, 3]), cp.square, r"shape \(2, 2\)"),
        (Problem([0, 1], [2, 3]), lambda plan: None, "cvxpy expression"),
        (Problem([0, 1], [2, 3]), lambda plan: -cp.log(plan[0, 0] - 2), "No coupling"),
        (Problem.from_cost([[0, np.inf], [1, np.inf]]), cp.max, "forbid"),
        (Problem(np.arange(201), np.arange(200)), cp.max, "40,000 pairs"),
    ],
)
def test_what_cannot_be_solved_is_refused(problem, penalty, words):
    with pytest.raises(InputError, match=words):
        solve_regularized(problem, penalty)
