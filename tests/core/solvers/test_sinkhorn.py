import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import rel_entr

from kmeot_core import Problem, solve_emd, solve_sinkhorn


@pytest.mark.parametrize(("seed", "m", "n"), [(0, 9, 7), (1, 6, 14), (3, 20, 20)])
def test_matches_pot(random_problem, seed, m, n):
    problem = random_problem(seed, m, n)
    a, b = problem.source_weights, problem.target_weights
    expected = ot.sinkhorn(a, b, problem.cost_matrix, 0.5, "sinkhorn_log", 10**5, 1e-12)
    solution = solve_sinkhorn(problem, 0.5)
    assert_allclose(solution.plan, expected, atol=1e-8)
    assert_allclose(solution.transform(problem.source), solution.transported, atol=1e-7)


@given(st.integers(0, 10**6), st.integers(1, 40), st.integers(1, 40), st.floats(-10, 3))
def test_converges_at_any_epsilon_and_stays_near_emd(seed, m, n, exponent):
    random = np.random.default_rng(seed)
    weights = random.dirichlet(np.ones(m)) if seed % 2 else None
    problem = Problem(random.normal(size=(m, 2)), random.normal(size=(n, 2)) + 3, weights)
    solution, exact = solve_sinkhorn(problem, 10**exponent), solve_emd(problem).transport_cost
    assert solution.converged
    assert solution.marginal_error < 1e-8
    assert solution.gap < 1e-6
    # The plan's mutual information is at most log min(m, n).
    assert -1e-6 <= solution.objective - exact <= 10**exponent * np.log(min(m, n)) + 1e-6


@pytest.mark.parametrize(("m", "n"), [(9, 7), (6, 14)])
@pytest.mark.parametrize("epsilon", [1e-3, 0.5, 100])
def test_the_objective_is_that_of_the_plan(random_problem, m, n, epsilon):
    problem = random_problem(1, m, n)
    solution = solve_sinkhorn(problem, epsilon)
    entropy = rel_entr(solution.plan, np.outer(problem.source_weights, problem.target_weights))
    assert solution.objective == pytest.approx(solution.transport_cost + epsilon * entropy.sum())
