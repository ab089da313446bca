"""Sinkhorn's algorithm step by step, against the loop of the textbooks and against POT."""

import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import logsumexp

from kmeot_core import InputError, Problem, sinkhorn_history, solve_sinkhorn, solve_truncated


def textbook_plans(problem, epsilon, steps):
    log_a, log_b = np.log(problem.source_weights), np.log(problem.target_weights)
    log_plan = log_b - problem.cost_matrix / epsilon
    for step in range(steps):
        if step % 2 == 0:
            log_plan += (log_a - logsumexp(log_plan, axis=1))[:, None]
        else:
            log_plan += log_b - logsumexp(log_plan, axis=0)
        yield np.exp(log_plan)


@given(st.integers(0, 999), st.integers(1, 9), st.integers(1, 9), st.floats(-4, 2))
def test_every_step_is_the_textbooks_at_any_epsilon(seed, m, n, exponent):
    random, epsilon = np.random.default_rng(seed), 10**exponent
    a, b = (10 ** random.uniform(-6 * (seed % 2), 0, count) for count in (m, n))
    problem = Problem(random.normal(size=(m, 2)), random.normal(2, 1, (n, 2)), a, b)
    history = sinkhorn_history(problem, epsilon, steps=150)
    plans = list(textbook_plans(problem, epsilon, len(history.errors)))
    a, b = problem.source_weights, problem.target_weights
    errors = [abs(plan.sum(axis=1) - a).sum() + abs(plan.sum(axis=0) - b).sum() for plan in plans]
    assert_allclose(history.errors, errors, atol=1e-8)
    assert not history.broke_down and (history.converged or len(plans) == 150)
    for step in {1, len(plans) // 2 + 1, max(len(plans) - 1, 1), len(plans)}:
        assert_allclose(history.after(step).plan, plans[step - 1], atol=1e-8)
        assert_allclose(solve_truncated(problem, epsilon, step).plan, plans[step - 1], atol=1e-8)


@pytest.mark.parametrize("log", [True, False])
def test_it_ends_at_pots_plan_by_a_constant_factor_an_iteration(random_problem, log):
    problem = random_problem(1)
    a, b = problem.source_weights, problem.target_weights
    history = sinkhorn_history(problem, 0.5, log=log)
    plan, errors = history.after(len(history.errors)).plan, history.errors
    assert history.converged and errors[-1] <= 1e-9 < errors[-2]
    assert_allclose(plan, ot.sinkhorn(a, b, problem.cost_matrix, 0.5, stopThr=1e-12), atol=1e-8)
    second = np.linalg.svd(plan / np.sqrt(np.outer(a, b)), compute_uv=False)[1]
    assert errors[-1] / errors[-3] == pytest.approx(second**2, rel=1e-3)


@pytest.mark.parametrize(("shift", "has_steps"), [(26, True), (26.5, True), (30, False)])
def test_plain_scaling_breaks_down_where_logarithms_do_not(shift, has_steps):
    """At 26 it settles, but on a plan that lacks the pairs which underflowed."""
    problem = Problem([0, 1, 2], shift + np.arange(3))
    plain, logs = (sinkhorn_history(problem, 1, log=log) for log in (False, True))
    assert (plain.broke_down, plain.converged, len(plain.errors) > 0) == (True, False, has_steps)
    assert_allclose(logs.after(len(logs.errors)).plan, solve_sinkhorn(problem, 1).plan, atol=1e-8)
    with pytest.raises(InputError, match="step"):
        plain.after(len(plain.errors) + 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"epsilon": 0}, "epsilon is 0"),
        ({"steps": 0}, "steps is 0"),
        ({"steps": 2.5}, "steps is 2.5"),
        ({"steps": 10**6}, "steps is 1,000,000.* 250,000"),
        ({"tolerance": -1}, "tolerance is -1"),
        ({"log": "no"}, "log is 'no'"),
        ({"problem": Problem.from_cost([[0, np.inf], [1, 2]])}, "forbidden pair"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(InputError, match=words):
        sinkhorn_history(**{"problem": Problem(range(50), range(50)), **arguments})
