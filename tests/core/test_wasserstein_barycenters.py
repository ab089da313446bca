"""Barycenters of clouds and of densities, against closed forms, POT and scikit-learn."""

import numpy as np
import ot
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm
from sklearn.cluster import KMeans

from kmeot_core import InputError, Problem, barycenter, solve_emd, wasserstein
from kmeot_core.barycenters.clouds import rounds
from kmeot_core.barycenters.densities import on_a_grid, on_a_line

SEEDS = st.integers(0, 999)


def by_rows(points):
    return points[np.lexsort(points.T)]


@given(SEEDS, st.sampled_from([None, 1, 3, 24]))
def test_on_a_line_it_averages_the_quantiles(seed, size):
    random = np.random.default_rng(seed)
    clouds, weights = [random.normal(size=count) for count in (4, 12, 6)], random.dirichlet([1] * 3)
    quantiles = weights @ [np.sort(cloud).repeat(24 // len(cloud)) for cloud in clouds]
    found = barycenter(clouds, weights, size, seed)
    assert_allclose(np.sort(found[:, 0]), quantiles.reshape(size or 12, -1).mean(axis=1))


@given(SEEDS, st.floats(0.01, 0.99))
def test_of_two_clouds_it_is_the_displacement_interpolation(seed, time):
    source, target = np.random.default_rng(seed).normal(size=(2, 15, 3))
    between = (1 - time) * source + time * solve_emd(Problem(source, target)).transported
    assert_allclose(by_rows(barycenter([source, target], [1 - time, time])), by_rows(between))


@given(SEEDS, st.sampled_from([1e-6, 1, 1e6]))
def test_shifted_and_scaled_copies_give_the_mean_copy_in_any_unit(seed, unit):
    random = np.random.default_rng(seed)
    cloud, shifts = random.normal(size=(10, 2)), random.normal(1e3, 5, (3, 2))
    scales, weights = random.uniform(0.5, 2, 3), random.dirichlet([1] * 3)
    copies = [unit * random.permutation(k * cloud + t) for k, t in zip(scales, shifts, strict=True)]
    expected = unit * (weights @ scales * cloud + weights @ shifts)
    assert_allclose(by_rows(barycenter(copies, weights)), by_rows(expected))


@pytest.mark.parametrize("seed", range(3))
def test_it_is_pots_from_the_same_start_and_its_cost_falls(seed):
    random = np.random.default_rng(seed)
    clouds = [random.normal(k, [1 + k, 1], (count, 2)) for k, count in enumerate((30, 17, 22))]
    weights, masses = np.array([0.2, 0.5, 0.3]), [ot.unif(len(cloud)) for cloud in clouds]
    theirs = ot.lp.free_support_barycenter(clouds, masses, clouds[0], weights=weights)
    assert_allclose(barycenter(clouds, weights), theirs)
    costs = [each.cost for each in rounds(clouds, weights, clouds[0])]
    squares = [wasserstein(Problem(theirs, cloud)) ** 2 for cloud in clouds]
    assert (np.diff(costs) < 0).all() and costs[-1] == pytest.approx(weights @ squares)


@given(SEEDS, st.integers(1, 6))
def test_with_free_masses_it_is_k_means_whose_error_is_w2_squared(seed, count):
    cloud = np.random.default_rng(seed).normal(size=(40, 2))
    *_, last = rounds([cloud], np.ones(1), cloud[:count], free=True)
    theirs = KMeans(count, init=cloud[:count], n_init=1, tol=0).fit(cloud)
    assert_allclose(last.atoms, theirs.cluster_centers_)
    to_the_cloud = Problem(last.atoms, cloud, last.plans[0].sum(axis=1))
    assert last.cost == pytest.approx(theirs.inertia_ / 40)
    assert last.cost == pytest.approx(wasserstein(to_the_cloud) ** 2)


def test_a_cloud_of_no_weight_changes_nothing_and_a_seed_repeats():
    first, second, third = (np.random.default_rng(n).normal(size=(n, 2)) for n in (20, 14, 50))
    assert_allclose(barycenter([first, second, third], [1, 0, 0]), first)
    found = barycenter([first, second, third], [2, 1, 0], size=5, seed=3)
    assert_array_equal(found, barycenter((first, second), [4, 2], size=5, seed=3))


def test_data_frames_are_matched_by_name_and_an_array_can_hold_the_clouds():
    frame = pd.DataFrame({"x": [0.0, 1], "y": [10.0, 20]})
    assert_allclose(barycenter([frame, frame[["y", "x"]]]), frame)
    assert_allclose(barycenter(np.array([frame, frame + 2])), frame + 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"clouds": []}, "clouds is not a list"),
        ({"clouds": None}, "clouds is not a list"),
        ({"clouds": "points"}, "clouds is not a list"),
        ({"clouds": {"a": [1, 2]}}, "clouds is not a list"),
        ({"clouds": np.ones((5, 2))}, "clouds is not a list"),
        ({"clouds": pd.DataFrame({"x": [1, 2]})}, "clouds is not a list"),
        ({"clouds": [[1, 2], []]}, r"clouds\[1\] has shape"),
        ({"clouds": [[1, np.nan]]}, r"clouds\[0\] has nan"),
        ({"clouds": [[1, 2], [[1, 2]]]}, r"clouds\[1\] has 2 coordinates"),
        ({"clouds": [np.arange(4000)]}, "size is 4,000.*10 million"),
        ({"weights": [1]}, "Give 2 weights, one a cloud"),
        ({"weights": [1, -1]}, "weights has -1"),
        ({"weights": [0, 0]}, "weights are all 0"),
        ({"size": 0}, "size is 0"),
        ({"size": 2.5}, "size is 2.5"),
        ({"size": 10**6}, "size is 1000000"),
        ({"seed": -1}, "seed is -1"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(InputError, match=words):
        barycenter(**{"clouds": [[0, 1], [2, 3]], **arguments})


def test_the_barycenter_of_gaussians_on_a_line_has_their_mean_width():
    given = norm([[0], [4], [-1]], [[1], [0.2], [3]])
    quantiles, weights = given.ppf(np.linspace(0.01, 0.99, 30)), np.array([0.5, 0.3, 0.2])
    places, heights = on_a_line(quantiles, given.pdf(quantiles), weights)
    assert_allclose(heights, norm(1, 1.16).pdf(places))


def bell(centre, variance, side=64):
    across, down = (norm(each, variance**0.5).pdf(np.linspace(0, 1, side)) for each in centre)
    return np.outer(down, across) / (down.sum() * across.sum())


@pytest.mark.parametrize("epsilon", [0.001, 0.01])
def test_entropy_adds_half_of_epsilon_to_a_gaussians_variance(epsilon):
    images = np.array([bell(centre, 0.004) for centre in ((0.4, 0.4), (0.6, 0.4), (0.5, 0.6))])
    found = on_a_grid(images, np.array([0.5, 0.25, 0.25]), epsilon)
    assert np.abs(found - bell((0.475, 0.45), 0.004 + epsilon / 2)).sum() < 0.005
