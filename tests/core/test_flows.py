"""Each pull against finite differences, and each flow against what is known of it."""

from functools import partial

import numpy as np
import ot
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import energy_distance, norm

import kmeot_core as core
from kmeot_core.flows import pulls
from kmeot_core.flows.descent import descend

DISTANCES = {
    "wasserstein": pulls.wasserstein_to,
    "entropic": partial(pulls.entropic_to, epsilon=0.8),
    "sinkhorn": partial(pulls.sinkhorn_to, epsilon=0.8),
    "energy": pulls.energy_to,
    "mmd": partial(pulls.mmd_to, sigma=0.8),
    "kl": partial(pulls.kl_to, sigma=0.8),
}
BELL = norm.ppf((np.arange(40) + 0.5) / 40)[:, None]


def clouds(seed, m=6, n=6, d=2):
    random = np.random.default_rng(seed)
    return random.normal(size=(m, d)), random.normal(1, 1, (n, d))


@pytest.mark.parametrize("name", DISTANCES)
@pytest.mark.parametrize("n", [6, 9])
def test_a_pull_is_the_steepest_descent(name, n):
    source, target = clouds(0, n=n)
    distance, slopes = DISTANCES[name](target), np.zeros_like(source)
    for index in np.ndindex(source.shape):
        step = np.zeros_like(source)
        step[index] = 1e-4
        slopes[index] = (distance(source + step)[0] - distance(source - step)[0]) / 2e-4
    tolerance = 0.02 if name == "kl" else 1e-4  # Its integral is a sum over a few nodes.
    assert_allclose(distance(source)[1], -len(source) * slopes, atol=tolerance)


def test_the_values_are_those_of_the_public_distances_of_pot_and_of_scipy():
    source, target = clouds(1, n=9, d=1)
    problem, entropic = core.Problem(source, target), ot.solve_sample(source, target, reg=0.8)
    expected = {
        "wasserstein": ot.emd2_1d(source, target) ** 0.5,
        "entropic": entropic.value**0.5,
        "sinkhorn": core.sinkhorn_divergence(problem, 0.8) ** 0.5,
        "energy": energy_distance(source[:, 0], target[:, 0]),
        "mmd": core.mmd(problem, 0.8),
    }
    assert {name: DISTANCES[name](target)(source)[0] for name in expected} == pytest.approx(
        expected
    )


@pytest.mark.parametrize("epsilon", [0.01, 0.1, 10, 100])
def test_the_sinkhorn_divergence_is_the_public_one_all_along_the_slider(epsilon):
    source, target = clouds(2, 28, 28)
    expected = core.sinkhorn_divergence(core.Problem(source, target), epsilon) ** 0.5
    assert pulls.sinkhorn_to(target, epsilon)(source)[0] == pytest.approx(expected)


@pytest.mark.parametrize("name", DISTANCES)
@settings(max_examples=8)
@given(st.integers(0, 999), st.integers(1, 8), st.sampled_from([0.05, 1, 50]))
def test_each_distance_falls_in_steps_of_at_most_the_stride(name, seed, count, stride):
    source, target = clouds(seed, count)
    distance = DISTANCES[name](target)
    flow = descend(distance, source, 8, stride)
    assert_allclose(flow.distances, [distance(places)[0] for places in flow.places])
    assert (np.diff(flow.distances) <= 0).all() and flow.distances[1] < flow.distances[0]
    assert np.linalg.norm(np.diff(flow.places, axis=0), axis=2).max() <= stride * (1 + 1e-9)


@given(st.integers(0, 999))
def test_under_w2_the_points_go_straight_to_their_partners(seed):
    source, target = clouds(seed, 10, 10)
    ends = 10 * ot.emd([], [], ot.dist(source, target)) @ target
    flow = descend(pulls.wasserstein_to(target), source, 30, 0.5)
    left = (flow.distances / flow.distances[0])[:, None, None]
    assert_allclose(flow.places, ends + left * (source - ends), atol=1e-3)
    assert left[-1] < 0.01


@pytest.mark.parametrize("epsilon", [1, 3])
def test_entropy_takes_half_of_epsilon_off_a_gaussians_variance_unless_it_is_debiased(epsilon):
    plain, debiased = (
        descend(to(BELL, epsilon), 2 * BELL + 3, 60, 1).places[-1]
        for to in (pulls.entropic_to, pulls.sinkhorn_to)
    )
    assert plain.var() == pytest.approx(max(BELL.var() - epsilon / 2, 0), abs=0.01)
    assert_allclose(debiased, BELL, atol=0.03)


@pytest.mark.parametrize(("sigma", "arrives"), [(0.3, False), (6, True)])
def test_a_far_point_is_left_behind_by_a_narrow_kernel_only(sigma, arrives):
    flow = descend(pulls.mmd_to(BELL, sigma), np.vstack([BELL[1:] + 0.5, [[-9]]]), 100, 0.3)
    assert (flow.places[-1, -1, 0] > -5) == arrives


@pytest.mark.parametrize("name", sorted(DISTANCES.keys() - {"entropic"}))
def test_a_cloud_on_its_target_stays(name):
    target = clouds(0)[1]
    assert_allclose(descend(DISTANCES[name](target), target, 3, 1).places, [target] * 4)
