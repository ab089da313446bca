from functools import partial

import numpy as np
import ot
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.gaussian_process.kernels import RBF
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge

import kmeot_core as core
from kmeot_core import InputError, Problem
from kmeot_core.basics.barycentres import barycentres

from oracles import gram_matrix, kme_optimum, mapping_optimum


@pytest.mark.parametrize("seed", [0, 1])
def test_problem_6_with_delta_kernels_and_zero_radii_is_emd(random_problem, seed):
    problem = random_problem(seed)
    solution = core.solve_kme_constrained(problem, delta=0, theta=0, zeta=0, kernel="delta")
    assert solution.converged
    assert_allclose(solution.plan, core.solve_emd(problem).plan, atol=1e-5)


@pytest.mark.parametrize("seed", [0, 1])
def test_problem_6_with_the_radii_of_a_full_solution_has_its_cost(random_problem, seed):
    problem = random_problem(seed)
    full = core.solve_kme(problem, 0.5, 30, 30)
    g1, g2 = (gram_matrix(cloud, "gaussian", 0.5) for cloud in (problem.source, problem.target))
    r, c = (
        full.plan.sum(axis=1) - problem.source_weights,
        full.plan.sum(axis=0) - problem.target_weights,
    )
    delta, zeta = np.sqrt([[c @ g2 @ c, r @ g1 @ r], [r @ g1**2 @ r, c @ g2**2 @ c]])
    solution = core.solve_kme_constrained(problem, 0.5, delta, 0, zeta)
    assert solution.transport_cost == pytest.approx(full.transport_cost, rel=5e-3)
    assert (
        core.solve_kme_constrained(problem, 0.5, delta, 0.05, zeta).transport_cost
        < solution.transport_cost
    )


def test_problem_6_says_when_it_is_infeasible_or_too_large(random_problem):
    with pytest.raises(InputError, match=r"No plan fits these radii|gave up"):
        core.solve_kme_constrained(random_problem(0, 20, 20), 1, 0, 0, 0)
    with pytest.raises(InputError, match=r"at most 40 .* 'full'"):
        core.solve_kme_constrained(random_problem(0, 41))


@pytest.mark.parametrize("form", ["full", "separable", "simplified"])
def test_precomputed_matrices_give_the_same_plan_and_weights(random_problem, form):
    points = random_problem(0)
    problem = Problem(points.source, points.target, [0, *range(1, 9)])
    grams = tuple(gram_matrix(cloud, "gaussian", 0.7) for cloud in (problem.source, problem.target))
    bare = Problem.from_cost(problem.cost_matrix, problem.source_weights)
    given, plain = (
        core.solve_kme(bare, form=form, kernel=grams),
        core.solve_kme(problem, 0.7, form=form),
    )
    assert_allclose(given.plan, plain.plan, atol=1e-5)
    weights = grams[0] @ given.coefficients
    assert_allclose(
        weights / weights.sum(axis=1, keepdims=True), plain.weights_for(problem.source), atol=1e-3
    )
    assert core.solve_emd(bare).transport_cost == pytest.approx(
        core.solve_emd(problem).transport_cost
    )


BARE = Problem.from_cost([[0, 1], [1, 0]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: core.solve_kme(BARE), "Gram matrices"),
        (lambda: core.solve_sinkhorn(BARE).transported, "only a cost matrix"),
        (lambda: core.solve_kme(BARE, kernel=(np.eye(3), "delta")), "2 x 2"),
        (lambda: core.solve_kme(BARE, kernel=([[1, 2], [2, 1]], "delta")), "eigenvalue -1"),
        (lambda: Problem.from_cost([[-1]]), "0 or more"),
        (lambda: core.solve_otlin(Problem([0, 1], [1], cost="cityblock")), "squared Euclidean"),
    ],
)
def test_bad_matrices(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("metric", "power", "cost"),
    [("euclidean", 2, "sqeuclidean"), ("euclidean", 1, "euclidean"), ("cityblock", 1, "cityblock")],
)
def test_sgd_finds_the_closed_forms(random_problem, metric, power, cost):
    problem = random_problem(0, 30, 60)
    solution, points = core.solve_sinkhorn(problem, 3), problem.source[:6]
    weights = solution.weights_for(points)
    found, best = (
        core.map_by_sgd(solution, points, metric, power),
        barycentres(weights, problem.target, cost),
    )
    # A median's cost is nearly flat around it, so the costs agree more closely than the points.
    assert_allclose(found, best, atol=0.2)
    assert_allclose(
        *((weights * cdist(y, problem.target, cost)).sum(axis=1) for y in (found, best)), rtol=3e-3
    )


def test_sgd_for_a_higher_power():
    solution = core.solve_sinkhorn(Problem([0], [0, 1], None, [8, 1]))
    # 8 y^3 = (1 - y)^3 at the minimum of 8 y^4 + (1 - y)^4.
    assert core.map_by_sgd(solution, [0], power=4)[0, 0] == pytest.approx(1 / 3, abs=0.01)


def test_frank_wolfe_approaches_the_optimum_with_a_true_gap(random_problem):
    problem, gaps = random_problem(1), []
    solution = core.solve_kme_frank_wolfe(problem, 0.5, 10, 10, watch=gaps.append)
    optimum = kme_optimum(problem, 0.5, 10, 10, "simplified")
    assert solution.objective - solution.gap <= optimum <= solution.objective <= 1.005 * optimum
    assert gaps[-1] < gaps[0] / 100


@pytest.mark.parametrize("dimension", [2, 30])
@pytest.mark.parametrize(
    ("solve", "options"),
    [
        (core.solve_otlin, {"kernel": "linear"}),
        (partial(core.solve_otker, width=3), {"kernel": "gaussian", "sigma": 3}),
    ],
)
def test_mapping_reaches_the_optimum_of_pots_loss(random_problem, solve, options, dimension):
    problem = random_problem(0, d=dimension)
    centre = problem.source.mean(axis=0)
    model = ot.da.MappingTransport(mu=1, eta=0.01, bias=True, max_iter=30, log=True, **options)
    model.fit(Xs=problem.source - centre, Xt=problem.target - centre)
    solution, optimum = solve(problem), mapping_optimum(problem, 1, 0.01, options.get("sigma"))
    assert solution.converged
    assert solution.objective == pytest.approx(optimum, rel=1e-6)
    assert solution.objective == pytest.approx(model.log_["loss"][-1], rel=1e-3)


@pytest.mark.parametrize("dimension", [2, 30])
def test_the_fitted_maps_are_ridge_regressions_on_the_plan(random_problem, dimension):
    problem = random_problem(0, d=dimension)
    source, new = problem.source, np.random.default_rng(9).normal(size=(9, dimension))
    linear, curved = core.solve_otlin(problem, ridge=2), core.solve_otker(problem, 1, 0.1, 3)
    moves = Ridge(2).fit(source, linear.transported - source).predict(new)
    assert_allclose(linear.transform(new), new + moves, atol=1e-8)
    kernel, centre = RBF(3) + 1, source.mean(axis=0)
    regression = KernelRidge(0.1, kernel="precomputed")
    regression.fit(kernel(source), curved.transported - centre)
    assert_allclose(curved.transform(new), centre + regression.predict(kernel(new, source)))


def test_otker_on_repeated_rows():
    source, target = np.random.default_rng(0).integers(18, 81, (2, 100, 2))
    source[1] = source[0]
    solution = core.solve_otker(Problem(source, target))
    optimum = mapping_optimum(solution.problem, 1, 0.01, solution.parameters["width"])
    assert solution.converged
    assert solution.objective == pytest.approx(optimum, rel=1e-3)
    assert 18 <= solution.transported.min() < solution.transported.max() <= 80
    assert np.abs(solution.transform(source) - solution.transported).max() < 15


@pytest.mark.parametrize("unit", [1e-9, 1e9])
@pytest.mark.parametrize("solve", [core.solve_otlin, core.solve_otker])
def test_mapping_in_any_units(random_problem, solve, unit):
    problem = random_problem(0, 20, 20)
    plain, scaled = solve(problem), solve(Problem(problem.source * unit, problem.target * unit))
    assert_allclose(scaled.plan, plain.plan, atol=1e-7)
    assert_allclose(scaled.transform([[unit, 0]]) / unit, plain.transform([[1, 0]]), atol=1e-6)
