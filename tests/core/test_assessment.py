import numpy as np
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
    assert assess(PROBLEM, core.solve_emd, *LABELS, seed=3) == pytest.approx(
        (np.mean(fits), halves, instability, np.mean(scores), 0, True)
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
