"""Missing-value codes, forbidden pairs, and other costs that dwarf those that matter."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linear_sum_assignment

import kmeot_core as core
from kmeot_core import InputError, Problem
from kmeot_core.baselines.sinkhorn import sinkhorn_steps
from kmeot_core.kme.forms import FORMS
from kmeot_core.steps import finish

from oracles import kme_optimum, plan_optimum

CODE = 99999999
NEVER = [1e3, 1e9, 1e16, 1e30, np.inf]
KEEP_TO_ALLOWED_PAIRS = {
    "emd": core.solve_emd,
    "partial": partial(core.solve_partial, mass=0.5),
    "sinkhorn": partial(core.solve_sinkhorn, epsilon=0.3),
    "quadratic": partial(core.solve_quadratic, gamma=10),
    "unbalanced": partial(core.solve_unbalanced, epsilon=0.3, tau=2),
    "group lasso": lambda problem: core.solve_group_lasso(
        problem, np.arange(len(problem.source)) % 2, 0.3, 0.5
    ),
}


def with_codes(code, in_source=1, in_target=1, sizes=(100, 100)):
    random = np.random.default_rng(0)
    source, target = random.normal(size=(sizes[0], 2)), random.normal(size=(sizes[1], 2)) + 1
    source[:in_source, 0] = target[:in_target, 0] = code
    return Problem(source, target)


@pytest.mark.parametrize(
    ("solve", "cost"), [(core.solve_emd, 1.8446), (core.solve_partial, 0.38628)]
)
def test_a_missing_value_code_in_both_clouds(solve, cost):
    solution = solve(with_codes(CODE))
    assert solution.converged
    assert solution.transport_cost == pytest.approx(cost, rel=5e-5)


@pytest.mark.parametrize("form", FORMS)
def test_kme_beside_a_missing_value_code(form):
    solution, near = (core.solve_kme(with_codes(x), 0.3, 100, 100, form) for x in (CODE, 30))
    assert solution.converged
    assert solution.gap < 1e-2 * solution.objective
    assert solution.objective == pytest.approx(near.objective, rel=5e-3)
    if form == "simplified":
        assert solution.objective == pytest.approx(kme_optimum(with_codes(30), 0.3, 100, 100, form))


@pytest.mark.parametrize("repeated", [[0], [1], [0, 1]], ids=["source", "target", "both"])
def test_full_where_most_points_are_one_repeated_code(repeated):
    def problem(code):
        plain = with_codes(code, 5, 5, (8, 8))
        clouds = [plain.source.copy(), plain.target.copy()]
        for side in repeated:
            clouds[side][:5, 1] = 0
        return Problem(*clouds)

    solution = core.solve_kme(problem(99999), 0.4, 30, 30)
    assert solution.converged
    optimum = kme_optimum(problem(30), 0.4, 30, 30, "full")
    assert solution.objective == pytest.approx(optimum, rel=1e-2)


@pytest.mark.parametrize("name", ["emd", "sinkhorn", "quadratic"])
def test_a_code_that_must_travel_leaves_the_other_pairs_right(name):
    """Its cost makes any gap look small, so it is the plan that is compared."""
    solve = KEEP_TO_ALLOWED_PAIRS[name]
    far, near = (solve(with_codes(code, 2, 1, (40, 40))) for code in (CODE, 1e4))
    assert far.converged
    assert_allclose(far.plan[2:], near.plan[2:], atol=1e-4)


def test_the_rounding_of_unequal_weights_is_not_charged_at_the_codes_cost():
    far, near = (core.solve_emd(with_codes(code, 1, 3, (70, 210))) for code in (CODE, 30))
    assert far.transport_cost == pytest.approx(near.transport_cost)


@pytest.mark.parametrize("enormous", [1e20, 1e40])
def test_where_rounding_swallows_the_other_costs_emd_is_right_or_says_not(enormous):
    random = np.random.default_rng(0)
    cost = random.uniform(size=(30, 30))
    cost[:3, 1:] = enormous * random.uniform(1, 2, (3, 29))  # Three rows, and one cheap column.
    solution = core.solve_emd(Problem.from_cost(cost))
    rest = cost[3:, solution.plan[3:].any(axis=0)]
    best = rest[linear_sum_assignment(rest)].sum() / 30
    assert np.vdot(cost[3:], solution.plan[3:]) == pytest.approx(best) or not solution.converged
    assert solution.converged or enormous > 1e30


def test_a_warm_start_is_right_beside_a_code():
    problem = with_codes(CODE)
    warm = finish(sinkhorn_steps(problem, 0.11, core.solve_sinkhorn(problem, 0.1)))
    assert_allclose(warm.plan, core.solve_sinkhorn(with_codes(30), 0.11).plan, atol=1e-8)


def test_frank_wolfes_bound_is_true_beside_a_code():
    solution = core.solve_kme_frank_wolfe(with_codes(CODE, sizes=(10, 10)), 0.3, 30, 30)
    optimum = kme_optimum(with_codes(30, sizes=(10, 10)), 0.3, 30, 30, "simplified")
    assert solution.objective - solution.gap <= optimum * (1 + 1e-7)
    assert solution.objective == pytest.approx(optimum, rel=1e-2)


def test_geometric_medians_beside_a_code():
    plans = [with_codes(code, sizes=(20, 20)) for code in (CODE, 100)]
    far, near = (
        core.solve_sinkhorn(Problem(each.source, each.target, cost="euclidean"), 0.5)
        for each in plans
    )
    assert_allclose(far.transported[1:], near.transported[1:], atol=1e-5)


@pytest.mark.parametrize("penalty", [1e16, 1e40])
def test_a_penalty_too_stiff_for_full_gives_a_plan_and_says_so(penalty):
    solution = core.solve_kme(with_codes(0, 0, 0, (15, 15)), 0.3, penalty, penalty)
    assert not solution.converged
    assert solution.plan.sum() == pytest.approx(1)


def test_full_is_no_worse_than_separable_beside_tiny_weights():
    plain, weights = with_codes(0, 0, 0, (20, 20)), np.where(np.arange(20) < 4, 1e-12, 1)
    problem = Problem(plain.source, plain.target, weights, weights)
    full, separable = (core.solve_kme(problem, form=form) for form in ("full", "separable"))
    assert full.objective <= separable.objective * (1 + 1e-2)


def test_quadratic_gives_a_plan_under_enormous_costs_and_tiny_weights():
    source = [[0, 2], [2, 2], [1, 0], [2, 2]]
    target = [[1e15, -1.5], [0, -0.4], [1.2, -0.2], [0.1, 1.4]]
    problem = Problem(source, target, None, [1e-12, 0.3, 1e-12, 1], cost="euclidean")
    assert core.solve_quadratic(problem).marginal_error < 1e-4


def test_unbalanced_converges_between_very_distant_clouds():
    near = with_codes(0, 0, 0, (40, 40))
    solution = core.solve_unbalanced(Problem(near.source, near.target + 1e5))
    assert solution.converged
    assert solution.gap < 1e-9 * solution.objective


@pytest.mark.parametrize("never", NEVER)
def test_forbidden_pairs(never):
    solution = core.solve_emd(Problem.from_cost([[never, 1, 3], [2, never, 1], [1, 4, never]]))
    assert solution.converged
    assert solution.transport_cost == solution.objective == pytest.approx(1)


def sparse_costs(never, share, size):
    random = np.random.default_rng(1)
    cost, forbidden = random.uniform(size=(size, size)), random.random((size, size)) < share
    forbidden[range(size), random.permutation(size)] = False
    return np.where(forbidden, never, cost)


@pytest.mark.parametrize("share", [0.1, 0.9])
@pytest.mark.parametrize("never", NEVER)
def test_many_forbidden_pairs(never, share):
    solution = core.solve_emd(Problem.from_cost(sparse_costs(never, share, 80)))
    cost = sparse_costs(np.inf, share, 80)
    assert solution.converged
    assert solution.transport_cost == pytest.approx(cost[linear_sum_assignment(cost)].mean())


@pytest.mark.parametrize("never", [1e12, 1e30, np.inf])
@pytest.mark.parametrize("solve", KEEP_TO_ALLOWED_PAIRS.values(), ids=KEEP_TO_ALLOWED_PAIRS)
def test_other_solvers_keep_to_the_allowed_pairs(solve, never):
    cost = sparse_costs(never, 0.6, 20)
    solution, moderate = (solve(Problem.from_cost(c)) for c in (cost, np.minimum(cost, 60)))
    assert solution.converged
    assert not solution.plan[cost > 1].any()
    assert solution.objective == pytest.approx(moderate.objective, rel=1e-3)


def test_weighted_forbidden_pairs_match_cvxpy():
    weights = np.random.default_rng(2).uniform(0.8, 1, (2, 20))
    problem = Problem.from_cost(sparse_costs(np.inf, 0.6, 20), *weights)
    assert core.solve_emd(problem).objective == pytest.approx(plan_optimum(problem))


def test_forbidden_pairs_do_not_throw_the_defaults():
    usual = core.solve_sinkhorn(Problem.from_cost(sparse_costs(np.inf, 0, 20))).parameters
    problems = [Problem.from_cost(sparse_costs(never, 0.3, 20)) for never in (1e9, np.inf)]
    for solution in map(core.solve_sinkhorn, problems):
        assert solution.converged
        assert solution.parameters["epsilon"] == pytest.approx(usual["epsilon"], rel=0.3)


@pytest.mark.parametrize(
    "cost",
    [
        [[1, np.inf], [2, np.inf]],
        [[np.inf, np.inf], [1, 2]],
        [[0, np.inf, np.inf], [0, np.inf, np.inf], [0, 0, 0]],
    ],
)
@pytest.mark.parametrize("name", ["emd", "sinkhorn", "quadratic", "group lasso"])
def test_with_no_feasible_plan_mass_must_stay_behind(name, cost):
    problem = Problem.from_cost(cost)
    with pytest.raises(InputError, match="No plan avoids"):
        KEEP_TO_ALLOWED_PAIRS[name](problem)
    for lenient in ("partial", "unbalanced"):
        solution = KEEP_TO_ALLOWED_PAIRS[lenient](problem)
        assert solution.converged
        assert np.isfinite(solution.objective)


@pytest.mark.parametrize(
    "solve",
    [
        core.solve_truncated,
        partial(core.solve_kme, kernel="delta"),
        partial(core.solve_kme_constrained, kernel="delta"),
        partial(core.solve_kme_frank_wolfe, kernel="delta"),
    ],
)
def test_a_solver_that_cannot_honour_a_forbidden_pair_says_so(solve):
    with pytest.raises(InputError, match="cannot keep mass off a forbidden pair"):
        solve(Problem.from_cost([[np.inf, 1], [1, 2]]))


@pytest.mark.parametrize(
    ("cost", "message"),
    [
        ([[np.inf]], "forbids every pair"),
        ([[1, -np.inf]], "-inf in row 0, column 1"),
        ([[1], [np.nan]], "nan in row 1, column 0"),
        ([[-1, 1], [2, 1e30]], "0 or more"),
    ],
)
def test_unusable_costs_are_named(cost, message):
    with pytest.raises(InputError, match=message):
        Problem.from_cost(cost)


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_a_cost_that_is_negative_by_rounding(precision):
    points = np.random.default_rng(0).normal(size=(50, 7)).astype(precision)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    cost = 1 - points @ points.T
    solution = core.solve_emd(Problem.from_cost(cost))
    assert cost.min() < 0
    assert solution.converged
    assert 0 <= solution.transport_cost < 10 * np.finfo(precision).eps
