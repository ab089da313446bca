"""Inputs that trip other tools, and the contract that every solver keeps."""

import dataclasses
import pickle
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas import DataFrame
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array, csr_matrix

from kmeot_core import (
    InputError,
    Problem,
    datasets,
    fit_classifier,
    hot_da,
    solve_emd,
    solve_kme,
    solve_sinkhorn,
)

SOLVERS = {"emd": solve_emd, "sinkhorn": solve_sinkhorn} | {
    form: partial(solve_kme, form=form) for form in ("full", "separable", "simplified")
}
every_solver = pytest.mark.parametrize("solve", SOLVERS.values(), ids=SOLVERS)


def test_small_epsilon_against_a_large_cost():
    solution = solve_sinkhorn(Problem([0, 1], [30, 31]), 0.1)
    assert solution.converged
    assert solution.transport_cost == pytest.approx(900.0000454, abs=1e-7)
    assert_allclose(np.diag(solution.plan), 0.4999773, atol=1e-7)


def test_emd_has_no_iteration_cap():
    points = np.random.default_rng(0).normal(size=(3000, 2))
    solution = solve_emd(Problem(points, points + 3))
    assert solution.converged
    assert solution.transport_cost == pytest.approx(18, rel=1e-9)


@pytest.mark.parametrize("cost", ["sqeuclidean", "euclidean", "cityblock"])
def test_emd_is_the_best_assignment(random_problem, cost):
    problem = random_problem(0, 30, 30, 3, cost)
    best = problem.cost_matrix[linear_sum_assignment(problem.cost_matrix)].mean()
    assert solve_emd(problem).transport_cost == pytest.approx(best)


def test_weights_are_normalised():
    assert solve_emd(Problem([0, 1], [0, 1], [1, 3], [1, 1])).transport_cost == pytest.approx(0.25)


def test_integer_input():
    assert solve_emd(Problem(np.array([0, 2]), np.array([1, 5]))).transport_cost == 5


@every_solver
@pytest.mark.parametrize("factor", [1e-8, 1e8])
def test_units_do_not_matter(solve, factor, random_problem):
    plain = random_problem(0, 20, 25)
    scaled = Problem(plain.source * factor, plain.target * factor)
    assert_allclose(solve(scaled).plan, solve(plain).plan, atol=1e-6)


@every_solver
def test_single_precision_far_from_the_origin(solve, random_problem):
    problem = random_problem(0)
    far = [(cloud + 1e4).astype(np.float32) for cloud in (problem.source, problem.target)]
    near = [cloud.astype(float) - 1e4 for cloud in far]
    assert_allclose(solve(Problem(*far)).plan, solve(Problem(*near)).plan, atol=1e-9)


def test_a_point_with_no_mass_is_unmapped():
    solution = solve_emd(Problem([0, 1, 2], [10, 11, 12], [0.5, 0, 0.5]))
    assert_allclose(solution.transported[:, 0], [31 / 3, np.nan, 35 / 3])
    assert solution.unmapped.tolist() == [False, True, False]


@every_solver
def test_points_of_zero_weight_change_nothing(solve):
    padded = solve(Problem([0, 50, 2, 3], [4, 5, -9], [1, 0, 1, 2], [1, 1, 0]))
    plain = solve(Problem([0, 2, 3], [4, 5], [1, 1, 2]))
    assert_allclose(padded.plan[[0, 2, 3], :2], plain.plan)
    assert padded.objective == pytest.approx(plain.objective)


@pytest.mark.parametrize("cost", ["cityblock", "euclidean"])
def test_the_map_follows_the_cost(cost):
    assert solve_emd(Problem([0], [0, 1, 11], cost=cost)).transported[0, 0] == 1


@pytest.mark.parametrize("name", list(SOLVERS)[1:])
def test_a_distant_new_point(name):
    moved = SOLVERS[name](Problem([0, 1, 2], [5, 6, 7])).transform([100, -1e9])
    assert ((moved >= 5) & (moved <= 7)).all()


def test_emd_says_why_it_maps_no_new_points():
    with pytest.raises(InputError, match="no map for new"):
        solve_emd(Problem([0], [1])).transform([0.5])


def test_transport_cost_is_not_the_objective():
    solution = solve_sinkhorn(Problem([0, 1], [0, 1]), 1)
    assert solution.transport_cost == pytest.approx(0.268941, abs=1e-6)
    assert solution.objective == pytest.approx(-np.log((1 + np.exp(-1)) / 2))


@every_solver
@pytest.mark.parametrize(
    "clouds", [([0], [0]), ([1], [2, 3]), ([1, 2], [3]), ([1] * 4, [1] * 3), ([0, 1, 5], [0, 1, 5])]
)
def test_degenerate_clouds(solve, clouds):
    solution = solve(Problem(*clouds))
    assert solution.converged
    assert solution.plan.min() >= 0
    assert solution.plan.sum() == pytest.approx(1)


@every_solver
def test_reordering_the_points_reorders_the_plan(solve, random_problem):
    problem = random_problem(2)
    backwards = Problem(problem.source[::-1], problem.target)
    assert_allclose(solve(backwards).plan[::-1], solve(problem).plan, atol=1e-4)


@every_solver
def test_solutions_are_immutable_and_picklable(solve, random_problem):
    solution = solve(random_problem(1))
    with pytest.raises(dataclasses.FrozenInstanceError):
        solution.objective = 0
    for array in (solution.plan, solution.transported, solution.problem.source):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    assert_allclose(pickle.loads(pickle.dumps(solution)).plan, solution.plan)


def test_a_sparse_matrix_is_as_the_dense_one(random_problem):
    problem = random_problem(0)
    source, cost = np.maximum(problem.source, 0), np.floor(problem.cost_matrix)
    assert_array_equal(Problem(csr_matrix(source), coo_array(problem.target)).source, source)
    assert_array_equal(Problem.from_cost(csr_matrix(cost)).cost_matrix, cost)
    solution, predict = solve_sinkhorn(problem), fit_classifier(csr_matrix(source), range(9), "1nn")
    assert_array_equal(solution.transform(csr_matrix(source)), solution.transform(source))
    assert predict(csr_matrix(source[:1])) == 0


def test_data_frames_are_matched_by_their_columns_names():
    sample = datasets.moons(30)
    source, target = (DataFrame(x, columns=["x", "y"]) for x in (sample.source, sample.target))
    swapped, labels = source[["y", "x"]], sample.source_labels
    problem = Problem(source, target[["y", "x"]])
    assert_array_equal(problem.target, sample.target)
    assert_array_equal(Problem(source, target.add_suffix(" after")).target, sample.target)
    for use in (
        solve_sinkhorn(problem).transform,
        partial(hot_da(problem, labels).transform, labels=labels),
        fit_classifier(source, labels),
    ):
        assert_array_equal(use(swapped), use(sample.source))
    with pytest.raises(InputError, match=r"columns \['y', 'z'\], which do not match"):
        Problem(source, target.set_axis(["y", "z"], axis=1))


PAIR = Problem([0, 1], [2, 3])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Problem([[0, 1], [2, np.nan]], [[0, 0]]), "source has nan in row 1, column 1"),
        (lambda: Problem([0], [1, 2, np.inf]), "target has inf in row 2, column 0"),
        (lambda: Problem([], [1]), "one or more points"),
        (lambda: Problem([[0, 1], [2]], [1]), "equal length"),
        (lambda: Problem([0], [1e-200]), "Scale them up"),
        (lambda: Problem(coo_array((10**6, 10**6)), [1]), "too large to fill in"),
        (lambda: Problem([1j], [1]), "complex"),
        (lambda: Problem([[0, 1]], [1]), "2 coordinates"),
        (lambda: Problem([0, 1], [1], [1, -1]), "not negative"),
        (lambda: Problem([0, 1], [1], [0, 0]), "all 0"),
        (lambda: Problem([0], [1], cost="l7"), "cityblock"),
        (lambda: solve_sinkhorn(PAIR, 0), "epsilon is 0"),
        (lambda: solve_kme(PAIR, sigma=np.nan), "sigma is nan"),
        (lambda: solve_kme(PAIR, lam=(1, 2, 3)), "pair"),
        (lambda: solve_kme(PAIR).transform([[1, 2]]), "1 coordinates"),
        (lambda: solve_kme(PAIR, kernel="delta").transform([0.5]), "delta"),
        (lambda: solve_kme(Problem(np.arange(601), [0])), "separable"),
        (lambda: solve_kme(Problem(np.arange(6000), [0]), form="separable"), "25 million"),
        (lambda: solve_emd(Problem(np.arange(10**5), np.arange(10**5))), "25 million"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_core_stays_light():
    code = "import sys, kmeot_core; print({'streamlit', 'plotly', 'cvxpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
