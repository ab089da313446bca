"""Each method's potentials give back its plan."""

import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import kmeot_core as core


@st.composite
def problems(draw):
    """Of any shape and unit, and every other one has points of no weight on both sides."""
    seed, m, n = draw(st.integers(0, 999)), draw(st.integers(2, 9)), draw(st.integers(2, 9))
    random, unit = np.random.default_rng(seed), draw(st.sampled_from([1e-3, 1, 1e4]))
    a, b = (np.r_[seed % 2, random.uniform(0.1, 1, count - 1)] for count in (m, n))
    source, target = unit * random.normal(size=(m, 2)), unit * random.normal(2, 1, (n, 2))
    return core.Problem(source, target, a, b), unit**2


def surplus(solution):
    return np.add.outer(*solution.potentials) - solution.problem.cost_matrix


@pytest.mark.parametrize(
    ("solve", "settings"),
    [
        (core.solve_sinkhorn, {}),
        (core.solve_unbalanced, {}),
        (core.solve_truncated, {"steps": 3}),
        (core.solve_truncated, {"steps": 4}),
    ],
)
@given(problems(), st.sampled_from([1e-3, 0.3, 50]))
def test_an_entropic_plan(solve, settings, made, share):
    (problem, unit), weights = made, (made[0].source_weights, made[0].target_weights)
    solution = solve(problem, share * unit, **settings)
    plan = np.outer(*weights) * np.exp(surplus(solution) / (share * unit))
    assert_allclose(solution.plan, plan, atol=1e-9)


@given(problems(), st.sampled_from([1e-3, 3, 500]))
def test_a_quadratic_plan(made, share):
    problem, unit = made
    solution = core.solve_quadratic(problem, share * unit)
    assert_allclose(solution.plan, surplus(solution).clip(0) / (share * unit), atol=1e-8)


@given(problems())
def test_emds_potentials_solve_the_dual_problem(made):
    (problem, unit), solution = made, core.solve_emd(made[0])
    (f, g), a, b = solution.potentials, problem.source_weights, problem.target_weights
    assert surplus(solution).max() <= 1e-9 * unit
    assert_allclose(surplus(solution)[solution.plan > 0], 0, atol=1e-9 * unit)
    assert a @ f + b @ g == pytest.approx(unit * ot.emd2(a, b, problem.cost_matrix / unit))


def test_sinkhorns_are_pots_up_to_a_constant(random_problem):
    problem = random_problem(1)
    a, b = problem.source_weights, problem.target_weights
    _, log = ot.sinkhorn(a, b, problem.cost_matrix, 0.5, stopThr=1e-13, log=True)
    theirs = np.add.outer(0.5 * np.log(log["u"] / a), 0.5 * np.log(log["v"] / b))
    assert_allclose(np.add.outer(*core.solve_sinkhorn(problem, 0.5).potentials), theirs, atol=1e-6)


@pytest.mark.parametrize("solve", [core.solve_emd, core.solve_sinkhorn, core.solve_unbalanced])
def test_they_are_finite_and_read_only_beside_forbidden_pairs(solve):
    cost = [[0, 5, np.inf], [1, np.inf, 2], [np.inf, np.inf, np.inf]]
    for potential in solve(core.Problem.from_cost(cost, [1, 1, 0], [1, 1, 0])).potentials:
        assert np.isfinite(potential).all() and not potential.flags.writeable


@pytest.mark.parametrize("solve", [core.solve_kme, core.solve_partial, core.solve_otlin])
def test_other_methods_have_none(random_problem, solve):
    assert solve(random_problem(0)).potentials is None
