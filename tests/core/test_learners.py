"""JDOT and MADAOT: each step against cvxpy, and the whole on moons."""

import pickle

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kmeot_core import InputError, Problem, datasets, fit_classifier, jdot, madaot, solve_emd
from kmeot_core.learners.madaot import Objective
from kmeot_core.steps import finish

from oracles import gram_matrix, root

LABELS = np.arange(9) % 2
LEARNERS = [jdot, madaot]


def plan_variable(problem):
    plan = cp.Variable(problem.cost_matrix.shape, nonneg=True)
    sums = cp.sum(plan, 1) == problem.source_weights, cp.sum(plan, 0) == problem.target_weights
    return plan, list(sums)


@pytest.mark.parametrize("seed", range(4))
def test_jdot_ends_where_neither_step_can_improve(random_problem, seed):
    problem, labels, alpha, ridge = random_problem(seed), np.arange(9) % 3, 0.05, 0.02
    learned = jdot(problem, labels, alpha, ridge, width=2)
    one_hot, half = np.eye(3)[labels], root(gram_matrix(problem.target, "gaussian", 2 / 2**0.5))

    weights = cp.Variable((7, 3))
    scores = half @ weights
    misses = sum(
        learned.plan[i, j] * cp.sum_squares(one_hot[i] - scores[j])
        for i, j in np.argwhere(learned.plan)
    )
    fitted = cp.Problem(cp.Minimize(misses + ridge * cp.sum_squares(weights))).solve(cp.CLARABEL)
    assert learned.objectives[-1] == pytest.approx(
        fitted + alpha * np.vdot(learned.plan, problem.cost_matrix), rel=1e-6
    )
    assert_array_equal(learned.predict(problem.target), scores.value.argmax(axis=1))

    cost = alpha * problem.cost_matrix + ((one_hot[:, None] - scores.value) ** 2).sum(axis=2)
    plan, marginals = plan_variable(problem)
    least = cp.Problem(cp.Minimize(cp.sum(cp.multiply(cost, plan))), marginals).solve(cp.CLARABEL)
    assert np.vdot(cost, learned.plan) == pytest.approx(least, rel=1e-5)


def tiny_objective(problem):
    points = np.vstack([problem.source, problem.target])
    features = gram_matrix(points, "gaussian", 1.0)[:, :5]
    a = problem.source_weights
    balanced = a / (2 * np.bincount(LABELS, a)[LABELS])
    return Objective(problem, features[:9], features[9:], 2.0 * LABELS - 1, balanced, 0.5, 1e-3)


def mismatch_tables(made, w):
    """For each feature, a table by source and target. `w` may be a variable."""
    source, target = made.source @ w, made.target @ w
    return [
        cp.abs(
            cp.outer(cp.multiply(source, made.source[:, k]), np.ones(7))
            - cp.outer(np.ones(9), cp.multiply(target, made.target[:, k]))
        )
        for k in range(5)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_each_step_of_madaot_comes_near_its_optimum(random_problem, seed):
    made = tiny_objective(problem := random_problem(seed))
    first = solve_emd(problem).plan

    def worst(plan, w):
        return cp.max(
            cp.hstack([cp.sum(cp.multiply(plan, each)) for each in mismatch_tables(made, w)])
        )

    w = cp.Variable(5)
    hinge = made.balanced @ cp.pos(1 - cp.multiply(made.signs, made.source @ w))
    least = cp.Problem(cp.Minimize(hinge + 0.5 * worst(first, w) + 1e-3 * cp.sum_squares(w))).solve(
        cp.CLARABEL
    )
    assert made.value(w.value, first) == pytest.approx(least, rel=1e-6)
    found = made.better_classifier(np.zeros(5), first)
    assert least - 1e-6 <= made.value(found, first) <= 1.01 * least < 1

    plan, marginals = plan_variable(problem)
    least = cp.Problem(cp.Minimize(worst(plan, cp.Constant(found))), marginals).solve(cp.CLARABEL)
    better = finish(made.better_plan(found, first))
    assert least - 1e-6 <= made.mismatches(found, better).max() <= 1.0102 * least
    assert_allclose(better.sum(axis=1), problem.source_weights)
    assert_allclose(better.sum(axis=0), problem.target_weights)


@pytest.mark.parametrize("learn", LEARNERS)
@pytest.mark.parametrize("seed", range(3))
def test_the_objective_falls_and_turned_moons_are_learnt(learn, seed):
    moons = datasets.moons(80, 45, seed=seed)
    learned, (points, truth) = (
        learn(Problem(moons.source, moons.target), moons.source_labels),
        moons.fresh,
    )
    assert learned.converged and (np.diff(learned.objectives) <= 1e-12).all()
    assert learned.objectives[-1] < learned.objectives[0]
    unadapted = fit_classifier(moons.source, moons.source_labels)(points) == truth
    assert (learned.predict(points) == truth).mean() > unadapted.mean() + 0.05


@pytest.mark.parametrize("learn", LEARNERS)
def test_units_names_and_weightless_points_change_nothing(learn):
    moons = datasets.moons(30, 20)
    names, plain = (
        np.array(["left", "right"]),
        learn(Problem(moons.source, moons.target), moons.source_labels),
    )
    source, target = (1e4 * each + 7 for each in (moons.source, moons.target))
    other = pickle.loads(pickle.dumps(learn(Problem(source, target), names[moons.source_labels])))
    assert_array_equal(other.predict(target), names[plain.predict(moons.target)])
    weights = np.append(0, np.ones(29))
    assert not learn(Problem(source, target, weights, weights), moons.source_labels).plan[0].any()


def test_bad_input_is_named(random_problem):
    problem = random_problem(0)
    with pytest.raises(InputError, match="only two classes, and the source has 3"):
        madaot(problem, np.arange(9) % 3)
    with pytest.raises(InputError, match="ridge"):
        jdot(problem, LABELS, ridge=0)
    with pytest.raises(InputError, match="3 coordinates"):
        jdot(problem, LABELS).predict(np.zeros((1, 3)))
