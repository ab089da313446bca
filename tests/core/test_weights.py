"""Histograms and other uneven weights: every result is finite, and counts points by weight."""

import inspect

import cvxpy as cp
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist

import kmeot_core as core
from kmeot_core import InputError, Problem, Solution, datasets
from kmeot_core.baselines.sinkhorn import default_epsilon
from kmeot_core.learners.learned import width_for
from kmeot_ui.catalog.clouds import Clouds
from kmeot_ui.catalog.hot_da import HOT_SETTINGS
from kmeot_ui.catalog.methods import METHODS, controls_of
from kmeot_ui.engine.settings import Scaled

from oracles import kme_optimum, mapping_optimum

TAKING_A_PROBLEM = [
    name
    for name in core.__all__
    if inspect.isfunction(function := getattr(core, name))
    and "problem" in inspect.signature(function).parameters
]


def histograms(bins, source, target):
    x = np.arange(bins)
    bells = (np.exp(-((x - mean) ** 2) / (2 * width**2)) for mean, width in (source, target))
    return Problem(x, x, *bells)


def called(name, problem, labels, target_labels):
    function = getattr(core, name)
    if name == "assess":
        return function(problem, core.solve_sinkhorn, labels, target_labels, classifier="svm")
    if name == "solve_regularized":
        return function(problem, lambda plan: 10 * cp.sum_squares(plan))
    if name == "solve_kme_frank_wolfe":
        return function(problem, iterations=50)
    return function(problem, *[labels] * ("labels" in inspect.signature(function).parameters))


def numbers_in(result, rows, columns, new):
    """All that a result says about these sources, these targets and some new points."""
    if isinstance(result, float | tuple):
        return [result]
    if hasattr(result, "after"):
        return [result.errors, *numbers_in(result.after(1), rows, columns, new)]
    numbers = [result.plan[np.ix_(rows, columns)], result.converged]
    if hasattr(result, "predict"):
        return [*numbers, result.objectives, result.predict(new)]
    if not isinstance(result, Solution):
        mapped = result.transform(new, [result.classes[0]] * len(new))
        numbers += [result.classes, result.clusters[columns], result.class_plan, result.margin]
        return [*numbers, result.transported[rows], mapped]
    numbers += [result.objective, result.transport_cost, result.spread, result.marginal_error]
    numbers += [result.transported[rows & ~result.unmapped], result.gap or 0]
    if result.method in ("kme", "sinkhorn", "unbalanced", "truncated"):
        numbers += [result.weights_for(new)[:, columns], core.map_by_sgd(result, new, steps=20)]
    if result.method not in ("emd", "quadratic", "partial", "group-lasso", "regularized"):
        numbers.append(result.transform(new))
    return numbers


@pytest.mark.parametrize("name", TAKING_A_PROBLEM)
@settings(max_examples=4)
@given(st.integers(0, 999), st.booleans())
def test_points_of_no_weight_change_nothing(name, seed, is_uneven):
    """They lie anywhere among the rows, near and far, and some have a class of their own."""
    moons, random = datasets.moons(14, seed=seed), np.random.default_rng(seed)
    a, b = random.uniform(0.3, 1, (2, 14)) if is_uneven else np.ones((2, 14))
    places = random.integers(0, 15, (2, 30))

    def padded(values, side, added):
        return np.insert(values, places[side], added, axis=0)

    junk = random.normal(size=(2, 30, 2)) * random.choice([1, 1e3], (2, 30, 1))
    larger = Problem(
        padded(moons.source, 0, junk[0]),
        padded(moons.target, 1, junk[1]),
        padded(a, 0, 0),
        padded(b, 1, 0),
    )
    labels = moons.source_labels, moons.target_labels
    more_labels = [
        padded(each, side, random.integers(0, 3, 30)) for side, each in enumerate(labels)
    ]
    plain = called(name, Problem(moons.source, moons.target, a, b), *labels)
    every, new = np.ones(14, bool), moons.source[:3] + 0.1
    kept = larger.source_weights > 0, larger.target_weights > 0
    found = numbers_in(called(name, larger, *more_labels), *kept, new)
    for ours, expected in zip(found, numbers_in(plain, every, every, new), strict=True):
        assert_allclose(ours, expected, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("kind", ["svm", "1nn"])
def test_a_classifier_ignores_points_of_no_weight(kind):
    moons = datasets.moons(40)
    points, labels = np.vstack([moons.source, moons.target]), moons.source_labels
    padded = core.fit_classifier(points, [*labels, *[2] * 40], kind, weights=np.repeat([3, 0], 40))
    assert_array_equal(padded(points), core.fit_classifier(moons.source, labels, kind)(points))


@pytest.mark.parametrize(
    ("problem", "exact"),
    [(histograms(30, (6, 1.5), (18, 1.5)), 144), (histograms(100, (20, 5), (60, 10)), 1625)],
)
@pytest.mark.parametrize("form", ["full", "separable", "simplified"])
def test_kme_converges_on_histograms_near_their_exact_cost(problem, exact, form):
    solution = core.solve_kme(problem, form=form)
    assert solution.converged
    assert solution.transport_cost == pytest.approx(exact, rel=0.02)


@pytest.mark.parametrize("name", TAKING_A_PROBLEM)
def test_tails_near_underflow_leave_everything_finite(name):
    problem, labels = histograms(100, (20, 2), (60, 2)), np.arange(100) % 2
    result = called(name, problem, labels, labels)
    rows, columns = problem.source_weights > 0, problem.target_weights > 0
    for numbers in numbers_in(result, rows, columns, np.array([[0.0], [20], [99]])):
        assert np.isfinite(numbers).all()
    if name == "sinkhorn_divergence":
        assert result == pytest.approx(40**2)
    elif name not in ("solve_truncated", "sinkhorn_history", "solve_kme_frank_wolfe"):
        assert getattr(result, "converged", True)


@pytest.mark.parametrize("sigma", [0.3, 1.5])
@pytest.mark.parametrize("seed", range(3))
def test_full_is_optimal_under_very_uneven_weights(seed, sigma):
    random = np.random.default_rng(seed)
    clouds, weights = random.normal(size=(2, 9, 2)), 1e4 ** random.random((2, 9))
    problem = Problem(clouds[0], clouds[1] + 1, *weights)
    solution, optimum = (
        core.solve_kme(problem, sigma, 30, 30),
        kme_optimum(problem, sigma, 30, 30, "full"),
    )
    assert solution.converged
    assert solution.objective == pytest.approx(optimum, rel=5e-3)
    assert solution.objective - solution.gap <= optimum * (1 + 1e-5)


@pytest.mark.parametrize("width", [None, 1.0], ids=["otlin", "otker"])
def test_fitted_maps_are_optimal_under_weights(random_problem, width):
    problem = random_problem(1)
    solve, more = (core.solve_otker, [width]) if width else (core.solve_otlin, [])
    optimum = mapping_optimum(problem, 0.5, 0.1, width)
    assert solve(problem, 0.5, 0.1, *more).objective == pytest.approx(optimum, rel=1e-3)


def test_otlins_map_is_the_weighted_regression_on_its_plan(random_problem):
    problem = random_problem(1)
    solution = core.solve_otlin(problem, ridge=1e-9)
    design = np.column_stack([problem.source, np.ones(9)])
    roots = np.sqrt(problem.source_weights)[:, None]
    fitted = np.linalg.lstsq(roots * design, roots * solution.transported)[0]
    assert_allclose(solution.transform(problem.source), design @ fitted, atol=1e-6)


def test_quadratic_converges_on_two_pictures():
    grid = np.mgrid[:12, :12].reshape(2, -1).T
    blobs = (
        np.exp(-((grid - centre) ** 2).sum(axis=1) / size) for centre, size in ((3, 3), (8, 5))
    )
    assert core.solve_quadratic(Problem(grid, grid, *blobs)).converged


def test_nearly_empty_bins_change_no_default():
    def defaults(problem):
        labels = np.arange(len(problem.source)) % 2
        sliders = [*controls_of(METHODS.values()), *HOT_SETTINGS.values()]
        clouds = Clouds(problem, labels)
        own = (s.from_data(clouds) for s in sliders if isinstance(s, Scaled) and not s.needs)
        found = np.hstack(list(own))
        learned = core.jdot(problem, labels)
        return [*found, core.mmd(problem), width_for(problem, None), learned.objectives[-1]]

    plain = histograms(20, (6, 3), (12, 4))
    x, weights = np.arange(120), (plain.source_weights, plain.target_weights)
    wider = Problem(x, x, *(np.append(each, [1e-12] * 100) for each in weights))
    assert defaults(wider) == pytest.approx(defaults(plain), rel=1e-5)


def test_mmds_default_is_the_median_over_pairs_drawn_by_weight():
    x, repeats = np.array([0.0, 1, 4, 11, 30]), [5, 4, 1, 1, 1]
    distances = pdist(np.repeat(x, repeats)[:, None])
    problem = Problem(x, x + 2, repeats, repeats)
    assert core.mmd(problem) == core.mmd(problem, np.median(distances[distances > 0]))


def test_spread_counts_each_source_by_its_weight():
    # The heavy source supplies two targets equally, and the light one a third.
    solution = core.solve_emd(Problem([0, 9], [-1, 1, 9], [8, 2], [4, 4, 2]))
    assert solution.spread == pytest.approx(0.8 * 2 + 0.2 * 1)


DATES = np.array([["2020-01-01", "2020-01-02"], ["2020-01-03", "NaT"]], "datetime64[D]")
GAPS = {
    "masked": np.ma.masked_equal([[1, 2], [3, -999]], -999),
    "dates": DATES,
    "durations": DATES - DATES[0, 0],
    "dates beside numbers": pd.DataFrame({"x": [1.0, 2], "day": DATES[:, 1]}),
    "nullable": pd.DataFrame({"x": [1.0, 2], "y": pd.array([1, None], "Int64")}),
    "arrow": pa.table({"x": [1.0, 2], "y": [1, None]}),
}


@pytest.mark.parametrize("points", GAPS.values(), ids=GAPS)
def test_a_value_that_is_marked_as_missing_is_refused_by_its_place(points):
    with pytest.raises(InputError, match="row 1, column 1"):
        Problem(points, [[0, 0]])


def test_dates_count_in_days_whatever_their_unit():
    problem = Problem(DATES[0], (DATES[0] + 3).astype("datetime64[ns]"))
    assert core.wasserstein(problem) == pytest.approx(3)


def test_a_masked_weight_is_refused_and_an_empty_mask_is_not():
    with pytest.raises(InputError, match=r"source_weights .* row 1"):
        Problem([0, 1], [0], np.ma.masked_equal([1, 9], 9))
    assert type(Problem(np.ma.masked_equal([0, 1], 9), [0]).source) is np.ndarray


def test_a_series_is_matched_to_its_points_by_index():
    points = pd.DataFrame({"x": [0.0, 10, 11]}, index=["p", "q", "r"])
    weights, labels = pd.Series({"r": 0, "q": 1, "p": 3}), pd.Series({"r": 1, "q": 1, "p": 0})
    problem = Problem(points, points, weights, weights)
    assert problem.source_weights.tolist() == problem.target_weights.tolist() == [0.75, 0.25, 0]
    assert problem.classes(labels).codes.tolist() == [0, 1, 1]
    assert core.fit_classifier(points, labels)([[0]]) == [0]
    costs = pd.DataFrame(problem.cost_matrix, points.index, points.index)
    assert Problem.from_cost(costs, None, weights).target_weights.tolist() == [0.75, 0.25, 0]
    with pytest.raises(InputError, match="another index"):
        Problem(points, points, weights.rename({"r": "s"}))


def test_arrow_tables_are_matched_by_their_columns_names():
    source, target = pa.table({"x": [0, 1], "y": [5, 6]}), pa.table({"y": [5, 6], "x": [2, 3]})
    solution = core.solve_sinkhorn(Problem(source, target), 0.01)
    assert solution.transport_cost == pytest.approx(4)
    assert_allclose(solution.transform(pa.table({"y": [5], "x": [0]})), [[2, 5]])


@pytest.mark.parametrize(
    ("solve", "sizes"),
    [
        (core.solve_otker, (6000, 2)),
        (core.solve_otlin, (6000, 2)),
        (core.solve_unbalanced, (2, 6000)),
        (lambda problem: core.jdot(problem, [0, 1]), (2, 6000)),
    ],
)
def test_the_limit_on_pairs_holds_within_one_cloud(solve, sizes):
    with pytest.raises(InputError, match="6,000 by 6,000"):
        solve(Problem(*map(range, sizes)))


@settings(max_examples=60)
@given(st.integers(0, 999), st.sampled_from([1, 0.1]))
def test_sinkhorn_converges_between_any_two_bells(seed, factor):
    random = np.random.default_rng(seed)
    bells = zip(random.uniform(0, 80, 2), np.exp(random.uniform(-1.5, 2.5, 2)), strict=True)
    problem = histograms(80, *bells)
    assert core.solve_sinkhorn(problem, factor * default_epsilon(problem)).converged
