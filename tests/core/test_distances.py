"""The distances against closed forms, SciPy and POT."""

import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from kmeot_core import InputError, Problem, mmd, sinkhorn_divergence, wasserstein
from kmeot_core.distances import energy_distance


def normal(mean, deviation, count=60):
    """A Gaussian as weighted points that integrate smooth functions all but exactly."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(count)
    kept = weights > 1e-14
    return mean + deviation * nodes[kept], weights[kept]


def between(one, other):
    return Problem(one[0], other[0], one[1], other[1])


def test_two_points():
    problem = Problem([[0, 0]], [[3, 4]])
    assert wasserstein(problem) == pytest.approx(5)
    assert wasserstein(Problem([[0, 0]], [[3, 4]], cost="cityblock")) == pytest.approx(7)
    assert mmd(problem, 2) == pytest.approx(np.sqrt(2 - 2 * np.exp(-25 / 8)))
    assert mmd(problem) == mmd(problem, 5)
    assert mmd(problem, 1e9) == pytest.approx(5e-9)
    assert sinkhorn_divergence(problem, 0.3) == pytest.approx(25)


def test_gaussians():
    levels = stats.norm.ppf((np.arange(400) + 0.5) / 400)
    assert wasserstein(Problem(levels, 3 + 2 * levels)) == pytest.approx(np.hypot(3, 1), rel=1e-3)

    problem, sigma, epsilon = between(normal(0, 1), normal(3, 2)), 1.5, 4

    def mean_kernel(gap, variance):
        return sigma / np.sqrt(sigma**2 + variance) * np.exp(-(gap**2) / 2 / (sigma**2 + variance))

    squared = mean_kernel(0, 2) + mean_kernel(0, 8) - 2 * mean_kernel(3, 5)
    assert mmd(problem, sigma) == pytest.approx(np.sqrt(squared), rel=1e-6)

    def entropic(s, t):  # The least of s² + t² - 2c - ε/2 log(1 - c²/s²t²) over covariances c.
        c = np.hypot(s * t, epsilon / 4) - epsilon / 4
        return s**2 + t**2 - 2 * c - epsilon / 2 * np.log(1 - (c / s / t) ** 2)

    expected = 9 + entropic(1, 2) - (entropic(1, 1) + entropic(2, 2)) / 2
    assert sinkhorn_divergence(problem, epsilon) == pytest.approx(expected, rel=1e-5)


@given(st.integers(0, 999))
def test_on_a_line_against_scipy_and_pot(seed):
    random = np.random.default_rng(seed)
    x, y = random.normal(size=7), random.normal(1, 2, 5)
    a, b = random.dirichlet(np.ones(7)), random.dirichlet(np.ones(5))
    assert wasserstein(Problem(x, y, a, b)) ** 2 == pytest.approx(ot.wasserstein_1d(x, y, a, b, 2))
    plain = Problem(x, y, a, b, "euclidean")
    assert wasserstein(plain) == pytest.approx(stats.wasserstein_distance(x, y, a, b))
    assert energy_distance(plain) == pytest.approx(stats.energy_distance(x, y, a, b))


@pytest.mark.parametrize("seed", range(4))
def test_epsilon_leads_from_wasserstein_to_an_mmd(random_problem, seed):
    squared, plain = random_problem(seed), random_problem(seed, cost="euclidean")
    centres = squared.source_weights @ squared.source - squared.target_weights @ squared.target
    assert sinkhorn_divergence(squared, 1e-4) == pytest.approx(wasserstein(squared) ** 2, rel=1e-3)
    assert sinkhorn_divergence(squared, 1e5) == pytest.approx(centres @ centres, rel=1e-3)
    assert sinkhorn_divergence(plain, 1e-4) == pytest.approx(wasserstein(plain), rel=1e-3)
    halved = energy_distance(plain) ** 2 / 2
    assert sinkhorn_divergence(plain, 1e5) == pytest.approx(halved, rel=1e-3)


@pytest.mark.parametrize(
    ("distance", "power"), [(wasserstein, 1), (mmd, 0), (sinkhorn_divergence, 2)]
)
def test_the_defaults_know_no_units_order_or_weightless_points(random_problem, distance, power):
    problem = random_problem(1)
    x, y, a, b = problem.source, problem.target, problem.source_weights, problem.target_weights
    value = distance(problem)
    assert distance(Problem(1e3 * x + 7, 1e3 * y + 7, a, b)) == pytest.approx(1e3**power * value)
    assert distance(Problem(y[::-1], x, b[::-1], a)) == pytest.approx(value, rel=1e-6)
    assert distance(Problem([*x, [50, 50]], y, [*a, 0], b)) == pytest.approx(value)
    assert distance(Problem(x, x, a, a)) == pytest.approx(0, abs=1e-7)


def test_refusals():
    by_cost = Problem.from_cost([[1, 4], [4, 3]])
    assert wasserstein(by_cost) == 2
    for distance in (mmd, sinkhorn_divergence):
        with pytest.raises(InputError, match="needs coordinates"):
            distance(by_cost)
        with pytest.raises(InputError, match="positive"):
            distance(Problem([0], [1]), -1)
        with pytest.raises(InputError, match="pairs"):
            distance(Problem(np.arange(6000), [1]))
