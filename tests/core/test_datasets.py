import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import sqrtm
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.stats import ks_2samp
from sklearn.datasets import make_moons

from kmeot_core import datasets


def test_gaussian_map_is_the_textbook_formula():
    first, second = np.random.default_rng(0).normal(size=(2, 4, 4))
    root = sqrtm(first @ first.T)
    inverse = np.linalg.inv(root)
    expected = inverse @ sqrtm(root @ second @ second.T @ root) @ inverse
    assert_allclose(datasets.gaussian_map(first, second), expected, atol=1e-7)


@pytest.mark.parametrize("generate", [datasets.gaussians, datasets.paper_gaussians])
@pytest.mark.parametrize("dimension", [1, 2, 5])
def test_the_true_map_carries_the_source_to_the_target(generate, dimension):
    sample = generate(100_000, dimension)
    moved = sample.true_map(sample.source)
    assert_allclose(moved.mean(axis=0), sample.target.mean(axis=0), atol=0.03)
    assert_allclose(np.cov(moved.T), np.cov(sample.target.T), atol=0.06)
    # Optimal, by Brenier's theorem: the gradient of a convex function.
    matrix = sample.true_map(np.eye(dimension)) - sample.true_map(np.zeros((1, dimension)))
    assert_allclose(matrix, matrix.T, atol=1e-9)
    assert np.linalg.eigvalsh(matrix).min() > 0


def test_the_papers_gaussians_have_unit_trace_in_a_thousand_dimensions():
    sample = datasets.paper_gaussians(2000, 1000)
    for cloud in (sample.source, sample.target, sample.true_map(sample.source)):
        assert (cloud**2).sum(axis=1).mean() == pytest.approx(1, abs=0.1)


def test_moons_are_the_classic_ones_centred_and_turned_anticlockwise():
    sample, classic = datasets.moons(50, 90, 0), make_moons(50, shuffle=False)[0] - [0.5, 0.25]
    assert_allclose(sample.source, classic, atol=1e-12)
    assert_allclose(sample.target, classic[:, ::-1] * [-1, 1], atol=1e-12)


@pytest.mark.parametrize("dimension", [1, 2, 30])
@pytest.mark.parametrize(
    "generate", [datasets.gaussian_to_split, datasets.gaussian_to_ring, datasets.gaussian_to_modes]
)
def test_a_curved_true_map_is_optimal_and_gives_the_targets_distribution(generate, dimension):
    sample = generate(3000, dimension)
    moved = sample.true_map(sample.source)
    for feature in (lambda x: x[:, 0], lambda x: x[:, -1], lambda x: np.linalg.norm(x, axis=1)):
        assert ks_2samp(feature(moved), feature(sample.target)).pvalue > 1e-3
    assert not np.isin(moved, sample.target).any()  # The target is a draw of its own.
    cost = cdist(sample.source[:300], moved[:300], "sqeuclidean")
    assert linear_sum_assignment(cost)[1].tolist() == list(range(300))
    halfway = sample.true_map(sample.source / 2) - sample.true_map(0 * sample.source)
    assert np.abs(2 * halfway - moved).max() > 1
