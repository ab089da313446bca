"""A sample stands for its table, through the two calls that the docs give."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from kmeot_core import InputError, Problem, Table, assess, map_by_sgd, solve_emd, solve_sinkhorn


def table_of(x, labels=None, weights=None):
    return Table(np.reshape(x, (len(x), -1)).astype(float), labels, ["x"], [], weights)


def sampled(table, count, seed=0, by_class=True):
    return table.take(table.sample_rows(count, seed, by_class))


@pytest.mark.parametrize("labels", [None, np.arange(101) % 3])
def test_a_heavy_row_is_kept_with_its_own_weight(labels):
    table = table_of([10] + [0] * 100, labels, np.array([900.0] + [1] * 100))
    for seed in range(30):
        sample = sampled(table, 20, seed)
        cost = solve_emd(Problem(sample.points, [0], sample.weights)).transport_cost
        assert (len(sample.points), cost) == (20, pytest.approx(90))


@given(st.integers(0, 999), st.integers(1, 8), st.sampled_from([0, 0.3, 1]))
def test_each_class_keeps_its_mass(seed, classes, unevenness):
    random = np.random.default_rng(seed)
    labels = random.choice(classes, 500, p=random.dirichlet(np.full(classes, 0.3)))
    weights = np.exp(unevenness * random.normal(size=500)) * (random.random(500) > 0.1)
    sample = sampled(table_of(np.arange(500), labels, weights), 40, seed)
    assert len(set(sample.rows)) == 40
    assert_allclose(np.bincount(sample.labels, sample.weights, 8), np.bincount(labels, weights, 8))
    assert set(np.flatnonzero(weights >= weights.sum() / 40) + 1) <= set(sample.rows)


def test_a_rare_class_gets_a_row_but_no_more_weight_than_it_has():
    labels = np.repeat([0, 1, 2], [750, 249, 1])
    sample = sampled(table_of(labels, labels), 100)
    assert np.bincount(sample.labels).tolist() == [74, 25, 1]
    assert_allclose(np.bincount(sample.labels, sample.weights), [750, 249, 1])


@pytest.mark.parametrize("unevenness", [0.5, 3])
def test_the_mean_over_samples_is_the_tables(unevenness):
    x = np.random.default_rng(0).normal(size=300)
    table = table_of(x, (x > 1).astype(int), np.exp(unevenness * x))
    samples = (sampled(table, 25, seed) for seed in range(400))
    means = [np.average(each.points[:, 0], weights=each.weights) for each in samples]
    assert abs(np.mean(means) - np.average(x, weights=table.weights)) < 3 * np.std(means) / 20


@pytest.mark.parametrize("remarks", [100, 290, 400])
def test_rows_with_a_label_each_do_not_take_over_the_sample(remarks):
    source, target = np.random.default_rng(0).normal(size=(2, 4000, 2))
    labels = np.maximum(source[:, 0].argsort().argsort() - (3999 - remarks), 0)
    ours, theirs = sampled(table_of(source, labels), 300), sampled(table_of(target), 300)
    problem = Problem(ours.points, theirs.points, ours.weights, theirs.weights)
    assert solve_emd(problem).transport_cost < 0.17


def test_without_weights_the_rows_are_those_that_stored_edits_name():
    labels = np.repeat([0, 1, 2], [60, 39, 1])
    table = table_of(labels, labels)
    assert table.sample_rows(8, seed=3).tolist() == [1, 22, 34, 45, 72, 84, 87, 99]
    assert_array_equal(table.sample_rows(8, 3, by_class=False), [1, 22, 23, 34, 42, 45, 84, 87])


@pytest.mark.parametrize("count", [0, -1, 2.5])
def test_a_sample_needs_a_whole_number_of_rows(count):
    with pytest.raises(InputError, match="count"):
        Table(np.zeros((4, 1)), None, ["x"], []).sample_rows(count)


@pytest.mark.parametrize("seed", [-1, 0.5, None])
def test_every_function_that_draws_refuses_a_bad_seed_by_name(seed):
    points = np.arange(20.0).reshape(10, 2)
    problem = Problem(points, points)
    for draw in (
        lambda: Table(points, None, ["x", "y"], []).sample_rows(3, seed),
        lambda: assess(problem, None, seed=seed),
        lambda: map_by_sgd(solve_sinkhorn(problem), points, seed=seed),
    ):
        with pytest.raises(InputError, match="seed"):
            draw()
