import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

import kmeot_core as core
from kmeot_core import InputError, Problem, assess, datasets

MOONS = datasets.moons(size=24)
PROBLEM, LABELS = Problem(MOONS.source, MOONS.target), (MOONS.source_labels, MOONS.target_labels)


def by_assignment(x, y):
    cost = cdist(x, y, "sqeuclidean")
    rows, columns = linear_sum_assignment(cost)
    return cost[rows, columns].mean(), y[columns]


def test_every_measure_against_assignments_and_scikit_learn():
    random = np.random.default_rng(3)
    rows, columns = random.permutation(24), random.permutation(24)
    x, y, fits, scores, maps = MOONS.source, MOONS.target, [], [], []
    for seen in (0, 1):
        i, j, new_i, new_j = (
            rows[seen::2],
            columns[seen::2],
            rows[1 - seen :: 2],
            columns[1 - seen :: 2],
        )
        images = by_assignment(x[i], y[j])[1]
        maps.append(images[cdist(x, x[i]).argmin(axis=1)])
        fits.append(by_assignment(maps[-1][new_i], y[new_j])[0])
        classifier = KNeighborsClassifier(1).fit(images, LABELS[0][i])
        scores.append(classifier.score(y[new_j], LABELS[1][new_j]))
    halves = by_assignment(y[columns[::2]], y[columns[1::2]])[0]
    instability = ((maps[0] - maps[1]) ** 2).sum(axis=1).mean()
    spreads = [maps[seen][rows[1 - seen :: 2]].var(axis=0).sum() for seen in (0, 1)]
    kept = np.mean(spreads) / y.var(axis=0).sum()
    assert assess(PROBLEM, core.solve_emd, *LABELS, seed=3) == pytest.approx(
        (np.mean(fits), halves, instability, np.mean(scores), 0, True, kept)
    )


def test_not_moving_is_steady_and_misses_by_the_shift():
    points = np.random.default_rng(0).normal(size=(200, 2))
    still = assess(Problem(points, points + np.array([30, 0])), None)
    assert (still.held_out_fit, still.instability) == (pytest.approx(900, rel=0.01), 0)
    assert np.isnan(still.accuracy)


@pytest.mark.parametrize(
    ("solve", "settings"),
    [
        (core.solve_group_lasso, {}),
        (core.solve_partial, {"mass": 0.5}),
        (core.solve_kme, {"kernel": "delta", "form": "simplified"}),
        (core.solve_otlin, {}),
    ],
)
def test_the_targets_labels_change_the_accuracy_alone(solve, settings):
    true = assess(PROBLEM, solve, *LABELS, **settings)
    swapped = assess(PROBLEM, solve, LABELS[0], 1 - LABELS[1], **settings)
    assert np.isfinite(true).all()
    assert swapped == pytest.approx(true._replace(accuracy=1 - true.accuracy))


def test_too_few_points_are_refused():
    with pytest.raises(InputError, match="at least 8"):
        assess(Problem(range(7), range(20)), core.solve_emd)


def test_labels_match_however_they_are_typed_and_a_gap_is_not_scored():
    ours, theirs = LABELS
    expected = assess(PROBLEM, None, ours, theirs).accuracy
    for spelled in (theirs.astype(float), theirs.astype(str), [f"{each}.0" for each in theirs]):
        assert assess(PROBLEM, None, ours, spelled).accuracy == expected
    with_a_gap = pd.Series([None, *theirs[1:]], dtype="Int64")
    expected = assess(PROBLEM, None, ours, ["", *map(str, theirs[1:])]).accuracy
    for spelled in (with_a_gap, with_a_gap.astype(float), with_a_gap.astype("string")):
        assert assess(PROBLEM, None, ours, spelled).accuracy == expected


@pytest.mark.parametrize("classifier", ["1nn", "svm"])
def test_accuracy_counts_each_target_by_its_weight(classifier):
    x, labels = np.repeat([0.0, 10], 20), np.repeat([0, 1], 20)
    is_mislabelled = np.arange(40) % 4 == 0
    problem = Problem(x, x, None, np.where(is_mislabelled, 1e-6, 1))
    found = assess(problem, None, labels, labels ^ is_mislabelled, classifier=classifier)
    assert found.accuracy == pytest.approx(1, abs=1e-5)


def test_hot_da_moves_unseen_points_by_their_class_and_a_learner_moves_none():
    moons = datasets.moons(size=300, angle=60)
    problem, labels = Problem(moons.source, moons.target), moons.source_labels
    still, hot, learned = (
        assess(problem, solve, labels, moons.target_labels)
        for solve in (None, core.hot_da, core.jdot)
    )
    assert hot.accuracy > 0.95 > learned.accuracy > still.accuracy
    assert hot.held_out_fit < still.held_out_fit / 2
    assert learned._replace(accuracy=still.accuracy) == still
    lone = np.append(7, labels[1:])  # One half lacks this class.
    assert np.isfinite(assess(problem, core.hot_da, lone, moons.target_labels)).all()
    with pytest.raises(InputError, match="labels"):
        assess(problem, core.hot_da)
