import os
import pickle
from itertools import permutations
from pathlib import Path

import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import loadmat
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.metrics import adjusted_rand_score
from sklearn.svm import SVC

from kmeot_core import InputError, Problem, datasets, fit_classifier, hot_da
from kmeot_core.hierarchical.clustering import Graph
from kmeot_core.hierarchical.pipeline import Options, Pipeline
from kmeot_core.steps import finish


def adapt(sample, labels=None, unit=1, **options):
    labels = sample.source_labels if labels is None else labels
    return hot_da(Problem(unit * sample.source, unit * sample.target), labels, **options)


def graph_of(points, count, neighbours=10):
    return Graph.of(points, np.full(len(points), 1 / len(points)), count, neighbours)


def test_every_stage_matches_pot():
    sample = datasets.blobs(45, 3, 20, imbalance=2)
    result = adapt(sample, epsilon=2, epsilon_inner=0.3)
    for label, cluster in np.ndindex(3, 3):
        rows, targets = sample.source_labels == label, sample.target[result.clusters == cluster]
        cost = ot.dist(sample.source[rows], targets)
        plan = ot.sinkhorn(*map(ot.unif, cost.shape), cost, 0.3, "sinkhorn_log", stopThr=1e-12)
        assert result.distances[label, cluster] == pytest.approx((plan * cost).sum())
        if result.matching[label] == cluster:
            assert_allclose(result.transported[rows], rows.sum() * plan @ targets, atol=1e-7)
    shares = np.bincount(sample.source_labels) / 45, np.bincount(result.clusters) / 45
    assert_allclose(result.class_plan, ot.sinkhorn(*shares, result.distances, 2), atol=1e-7)
    assert_allclose(45 * result.plan @ sample.target, result.transported)
    assert_allclose(
        result.transform(sample.source, sample.source_labels), result.transported, atol=1e-7
    )
    assert_allclose(adapt(sample, class_weights="uniform").class_plan.sum(axis=0), 1 / 3)


@given(st.integers(0, 1000), st.integers(0, 180))
def test_the_runner_up_is_the_cheapest_other_matching(seed, angle):
    result = adapt(datasets.blobs(32, 4, angle, 0.2, seed=seed), matching="one-to-one")
    costs = {order: result.distances[range(4), order].sum() for order in permutations(range(4))}
    chosen = costs.pop(tuple(result.matching.values()))
    assert result.margin == pytest.approx(min(costs.values()) / chosen - 1)
    assert not result.collisions


def test_two_classes_picking_one_cluster_is_reported():
    line = np.linspace(0, 1, 10)
    problem = Problem([*line, *line + 2], [*line, *line + 1.05, *line + 2.1, *line[:6] + 50])
    labels = ["a"] * 10 + ["b"] * 10
    result = hot_da(problem, labels, n_neighbors=4)
    assert result.collisions == {0: ["a", "b"]}
    assert "same cluster" in result.notes[0]
    assert hot_da(problem, labels, n_neighbors=4, matching="one-to-one").matching == {
        "a": 0,
        "b": 1,
    }


@pytest.mark.parametrize("names", [(-1, 1), (3, 7), ("cat", "dog"), (9, 2), (0.5, "x")])
def test_label_spelling(names):
    sample = datasets.moons()
    plain, spelled = adapt(sample), adapt(sample, [names[code] for code in sample.source_labels])
    assert spelled.matching == {names[code]: cluster for code, cluster in plain.matching.items()}
    assert_allclose(spelled.transported, plain.transported)


@pytest.mark.parametrize("noise", [0, 0.05])
def test_units(noise):
    sample = datasets.moons(noise=noise)
    plain, scaled = adapt(sample), adapt(sample, unit=1000)
    assert_array_equal(scaled.clusters, plain.clusters)
    assert scaled.matching == plain.matching


def test_a_disconnected_graph_is_noted_only_when_it_has_too_many_parts():
    points = np.repeat([0, 20, 200], 12) + np.random.default_rng(0).uniform(size=36)
    two = hot_da(Problem(points, points), [0] * 24 + [1] * 12, n_neighbors=5)
    assert "3 parts for 2 clusters" in two.notes[0]
    assert two.clusters.tolist() == [0] * 24 + [1] * 12
    assert hot_da(Problem(points, points), np.repeat([0, 1, 2], 12), n_neighbors=5).notes == []


def test_fewer_points_than_neighbours():
    points = [0, 0.1, 0.3, 9, 9.2, 9.3]
    assert hot_da(Problem(points, points), list("aaabbb")).clusters.tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize("atom_weights", ["free", "source"])
def test_equal_points_are_never_split(atom_weights):
    problem = Problem(range(12), [0, 5] * 6)
    with pytest.raises(InputError, match="2 distinct points, too few for 3"):
        hot_da(problem, [0, 1, 2] * 4, atom_weights=atom_weights)
    assert (
        hot_da(problem, [0] * 11 + [1], atom_weights=atom_weights).clusters.tolist() == [0, 1] * 6
    )


def test_one_class_and_points_of_zero_weight():
    result = hot_da(Problem([0, 1, 2], [5, 6, 90], [1, 0, 1], [1, 1, 0]), ["only"] * 3, None, 1e-3)
    assert_allclose(result.transported[:, 0], [5, np.nan, 6], atol=1e-6)
    assert result.margin is None


@pytest.mark.parametrize("labels", [[0], [0, None], [0, np.nan], ["a", ""], None])
def test_bad_labels(labels):
    with pytest.raises(InputError, match="labels has"):
        hot_da(Problem([0, 1], [2, 3]), labels)


def test_fixed_atom_weights_give_the_sources_shares():
    sample = datasets.moons(120)
    result = adapt(sample, [0] * 90 + [1] * 30, atom_weights="source")
    assert sorted(np.bincount(result.clusters)) == [30, 90]


@pytest.mark.parametrize("generate", [datasets.moons, datasets.circles])
def test_the_papers_figure_2(generate):
    sample = generate(300)
    graph = graph_of(sample.target, 2)
    assert adjusted_rand_score(graph.wasserstein_spectral(0), sample.target_labels) == 1
    assert adjusted_rand_score(graph.spectral(0), sample.target_labels) == 1
    assert adjusted_rand_score(graph.k_means(0), sample.target_labels) < 0.5


def test_the_comparison_clusterings_match_scikit_learn():
    points = datasets.blobs(150, 3, noise=0.4).target
    graph = graph_of(points, 3)
    spectral = SpectralClustering(3, affinity="precomputed", random_state=0).fit_predict(
        graph.affinity
    )
    assert graph.part_of.max() == 0
    assert adjusted_rand_score(graph.spectral(0), spectral) > 0.97
    assert (
        adjusted_rand_score(
            graph.k_means(0), KMeans(3, n_init=10, random_state=0).fit_predict(points)
        )
        > 0.97
    )


def test_the_svm_is_the_papers_and_skips_unmapped_points():
    sample = datasets.moons(noise=0.3)
    papers = SVC(gamma=1 / (2 * sample.source.var(axis=0).mean())).fit(
        sample.source, sample.source_labels
    )
    ours = fit_classifier([*sample.source, [np.nan] * 2], [*sample.source_labels, 0])
    assert_array_equal(ours(sample.target), papers.predict(sample.target))


@pytest.mark.parametrize("kind", ["svm", "1nn"])
def test_a_classifier_pickles(kind):
    sample = datasets.moons(30)
    predict = fit_classifier(sample.source, sample.source_labels, kind)
    assert_array_equal(pickle.loads(pickle.dumps(predict))(sample.target), predict(sample.target))


@pytest.mark.parametrize(("angle", "unit"), [(10, 1), (30, 1e-6), (50, 1000), (70, 1), (70, 1e6)])
def test_the_papers_moons(angle, unit):
    accuracies = []
    for seed in range(10):
        sample = datasets.moons(300, angle, seed=seed)
        predict = fit_classifier(adapt(sample, unit=unit).transported, sample.source_labels)
        accuracies.append((predict(unit * sample.fresh[0]) == sample.fresh[1]).mean())
    assert np.mean(accuracies) >= 0.99


@pytest.mark.skipif("KMEOT_DATA" not in os.environ, reason="KMEOT_DATA names no data folder")
def test_mnist_and_usps():
    stored = loadmat(Path(os.environ["KMEOT_DATA"]) / "digits" / "MNIST_vs_USPS.mat")
    sets = [
        (
            (stored[f"X_{side}"] / np.linalg.norm(stored[f"X_{side}"], axis=0)).T,
            stored[f"Y_{side}"].ravel(),
        )
        for side in ("src", "tar")
    ]
    accuracies = []
    for (source, labels), (target, truth) in (sets, sets[::-1]):
        moved = hot_da(Problem(source, target), labels).transported
        accuracies.append((fit_classifier(moved, labels, "1nn")(target) == truth).mean())
    print("MNIST to USPS, and back:", accuracies)
    assert np.mean(accuracies) >= 0.68


@pytest.mark.parametrize("factor", [1.05, 0.7, 1e-3, 300])
@pytest.mark.parametrize("imbalance", [1, 3])
def test_a_warm_start_changes_no_inner_plan(factor, imbalance):
    sample = datasets.moons(60, imbalance=imbalance)
    problem = Problem(sample.source, sample.target)
    pipeline = Pipeline(problem, problem.classes(sample.source_labels))
    finish(pipeline.steps(Options(epsilon_inner=0.1)))
    warm = finish(pipeline.steps(Options(epsilon_inner=0.1 * factor)))._inner
    cold = hot_da(problem, sample.source_labels, epsilon_inner=0.1 * factor)._inner
    for ours, theirs in zip(np.ravel(warm.solutions), np.ravel(cold.solutions), strict=True):
        assert ours.converged
        assert np.abs(ours.plan - theirs.plan).sum() < 1e-7
        assert ours.objective == pytest.approx(theirs.objective, rel=1e-7)
