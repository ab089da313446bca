"""Untuned, every method gives a sensible answer, wherever the target and its strays lie."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import kmeot_core as core
from kmeot_core import Problem, datasets, solve_kme, solve_kme_frank_wolfe
from kmeot_core.basics.strays import strays
from kmeot_core.solution import map_error
from kmeot_ui.catalog.methods import METHODS

MOONS = datasets.moons(120)
SMALL = datasets.moons(24, noise=0.1)
LETS_MASS_GO = ("unbalanced", "partial", "kme-constrained", "truncated")


def untuned(name, source, target):
    method = METHODS[name]
    labels = [SMALL.source_labels] * method.needs_labels
    return method.solve(Problem(source, target), *labels, **method.fixed)


@pytest.mark.parametrize(("dimension", "radii"), [(2, 0), (2, 50), (10, 5), (100, 50)])
@pytest.mark.parametrize(
    "generate",
    [
        datasets.gaussians,
        datasets.gaussian_to_split,
        datasets.gaussian_to_ring,
        datasets.gaussian_to_modes,
    ],
)
def test_untuned_methods_beat_emd(generate, dimension, radii):
    """A small sample of what benchmarks/defaults.py measures."""
    errors = dict.fromkeys(["emd", "sinkhorn", "kme-separable", "kme-full"], 0)
    for seed in range(2):
        sample = generate(40, dimension, seed=seed)
        offset = radii * np.sqrt(sample.source.var(axis=0).mean())
        for name in errors:
            solution = untuned(name, sample.source, sample.target + offset)
            assert solution.converged
            assert solution.marginal_error < 0.15
            errors[name] += map_error(solution.transported, sample.true_map(sample.source) + offset)
    assert errors.pop("emd") > max(errors.values())


@pytest.mark.parametrize("shift", [50, 1e4])
@pytest.mark.parametrize("name", [name for name in METHODS if name not in LETS_MASS_GO])
def test_moving_the_target_only_moves_the_result(name, shift):
    near, far = (untuned(name, SMALL.source, SMALL.target + x) for x in (3, shift))
    assert far.converged
    # KME's marginals give a little, and it is the cheap points that they favour.
    allowed = 0.1 if name.startswith("kme") else 0.02
    assert np.linalg.norm(far.transported - shift - (near.transported - 3), axis=1).mean() < allowed


def test_unbalanced_keeps_the_shape_of_a_distant_target():
    solution = core.solve_unbalanced(Problem(SMALL.source, SMALL.target + 500))
    assert solution.transported.var(axis=0).sum() > 0.8 * SMALL.target.var(axis=0).sum()


def test_otker_reaches_a_distant_target_from_new_points():
    solution = core.solve_otker(Problem(SMALL.source, SMALL.target + 1e4))
    assert np.abs(solution.transform(1.5 * SMALL.source) - 1e4).max() < 3


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("name", [name for name, method in METHODS.items() if method.settings])
def test_one_stray_row_changes_no_default(name, side):
    clouds = [SMALL.source.copy(), SMALL.target.copy()]
    clouds[side][3] = 999
    clean = untuned(name, SMALL.source, SMALL.target).parameters
    for key, value in untuned(name, *clouds).parameters.items():
        if not isinstance(value, str):
            assert value == pytest.approx(clean[key], rel=0.25), key


def test_a_code_in_a_third_of_the_rows_changes_no_default():
    target = MOONS.target.copy()
    target[::3, 0] = 99999999
    clean, coded = (Problem(MOONS.source, cloud).scales for cloud in (MOONS.target, target))
    assert vars(coded) == pytest.approx(vars(clean), rel=0.1)


def test_ordinary_clouds_have_no_strays():
    samples = [datasets.outliers(), datasets.blobs(imbalance=8), datasets.gaussians(1000, 1)]
    assert not any(strays(x).any() for each in samples for x in (each.source, each.target))


def test_a_far_point_with_much_of_the_weight_is_no_stray():
    points = np.append(np.arange(20.0), 500)[:, None]
    assert np.flatnonzero(strays(points)).tolist() == [20]
    assert not strays(points, np.append(np.ones(20), 10)).any()


def test_the_breadth_of_round_gaussians_is_their_centred_mean_cost():
    source, target = np.random.default_rng(0).normal(size=(2, 1000, 9))
    assert Problem(source, target + 70).scales.breadth == pytest.approx(18, rel=0.05)


@pytest.mark.parametrize("far", [999, 99999999])
@pytest.mark.parametrize("side", ["source", "target"])
def test_hot_da_sets_a_stray_row_aside_and_names_it(side, far):
    clouds = {"source": MOONS.source.copy(), "target": MOONS.target.copy()}
    clouds[side][17] = far
    result = core.hot_da(Problem(**clouds), MOONS.source_labels)
    predict = core.fit_classifier(result.transported, MOONS.source_labels)
    assert result.converged
    assert (predict(MOONS.fresh[0]) == MOONS.fresh[1]).mean() >= 0.99
    assert len(result.notes) == 1
    assert f"Row 17 of the {side}" in result.notes[0]
    assert_allclose(result.plan.sum(axis=1), 1 / 120)
    assert_allclose(120 * result.plan @ clouds["target"], result.transported, atol=1e-6)


def test_hot_da_keeps_a_small_class_that_lies_far_off():
    random, labels = np.random.default_rng(0), np.repeat([0, 1], [94, 6])
    source, target = random.normal(size=(2, 100, 2)) + 80 * labels[:, None]
    result = core.hot_da(Problem(source, target), labels, n_neighbors=4)
    assert strays(target).sum() == 6
    assert_array_equal(result.clusters, labels)
    assert (result.matching, result.notes) == ({0: 0, 1: 1}, [])


def test_hot_da_is_not_thrown_by_where_the_target_lies():
    near, far = (
        core.hot_da(Problem(MOONS.source, MOONS.target + x), MOONS.source_labels) for x in (0, 500)
    )
    assert_allclose(far.transported - 500, near.transported, atol=1e-5)


def test_a_stray_does_not_throw_the_classifiers_width():
    points = MOONS.target.copy()
    points[17] = 999
    predict = core.fit_classifier(points, MOONS.target_labels)
    assert (predict(MOONS.fresh[0]) == MOONS.fresh[1]).mean() >= 0.99


@pytest.mark.parametrize("solve", [solve_kme, partial(solve_kme_frank_wolfe, iterations=5)])
@pytest.mark.parametrize(
    ("lam", "nu", "used"), [(10, None, 10), ((1, 2), None, (1, 2)), (10, (None, 3), (10, 3))]
)
def test_nu_follows_lambda_unless_it_is_given(random_problem, solve, lam, nu, used):
    assert solve(random_problem(0), lam=lam, nu=nu).parameters["nu"] == used


def test_a_small_lambda_alone_lets_mass_go():
    sample = datasets.gaussians(30)
    problem = Problem(sample.source, sample.target)
    assert solve_kme(problem).marginal_error < 0.15 < 1 < solve_kme(problem, lam=1).marginal_error


def test_a_much_wider_source_gets_a_sigma_of_its_own_unless_one_is_given():
    source, target = np.random.default_rng(0).normal(size=(2, 40, 3))
    problem = Problem(5 * source, target)
    widths = solve_kme(problem, form="separable").parameters["sigma"]
    for cloud, sigma in zip((problem.source, problem.target), widths, strict=True):
        gram = np.exp(-cdist(cloud, cloud, "sqeuclidean") / (2 * sigma**2))
        assert gram.sum(axis=1).mean() == pytest.approx(2.5)
    assert solve_kme(problem, 0.7, form="separable").parameters["sigma"] == 0.7
    with_a_stray = np.vstack([source, [1e3, 0, 0]])
    for clouds in ((2 * source, target), (source, 5 * target), (with_a_stray, target)):
        assert np.ndim(solve_kme(Problem(*clouds), form="separable").parameters["sigma"]) == 0
