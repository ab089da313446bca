import numpy as np
import pytest
from numpy.testing import assert_array_equal

from kmeot_core import Table, datasets
from kmeot_ui.catalog.clouds import OwnData
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.views.adaptation.angle_curve import ANGLES, _accuracies

ADAPTATION = PAGES["adaptation"]
MOONS = datasets.moons(120)


def own_frame(source_labels, target_labels, rows=80):
    tables = (
        Table(points, labels, ["x", "y"], [])
        for points, labels in ((MOONS.source, source_labels), (MOONS.target, target_labels))
    )
    return ADAPTATION.frame(
        {"data": "own", "rows": rows, "jdot": True, "madaot": True}, Workbench(OwnData(*tables))
    )


def test_the_targets_labels_influence_nothing_but_the_score():
    true = MOONS.target_labels
    frames = [
        own_frame(MOONS.source_labels, labels)
        for labels in (true, np.random.default_rng(0).permutation(true), None)
    ]
    honest, shuffled, unlabelled = (frame.scores for frame in frames)
    for frame in frames[1:]:
        assert_array_equal(frame.hot.clusters, frames[0].hot.clusters)
        assert_array_equal(frame.hot.transported, frames[0].hot.transported)
        for name in honest:
            predictions = (each.scores[name].predict(MOONS.target) for each in (frame, frames[0]))
            assert_array_equal(*predictions)
    assert honest["hot"].accuracy > shuffled["hot"].accuracy + 0.3
    assert unlabelled["hot"].accuracy is None
    assert "No score" in frames[2].items["scored-on"].text


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (None, "needs a label"),
        (np.array(["a", "", *"ab" * 59], object), "row 2"),
        (np.arange(120), "80 different labels"),
    ],
)
def test_unusable_source_labels_get_a_message(labels, message):
    assert message in own_frame(labels, None).refusal


@pytest.mark.parametrize("data", ["moons", "circles", "digits"])
@pytest.mark.parametrize(
    ("name", "path"), [("angle", range(0, 181, 6)), ("noise", np.arange(30) / 100)]
)
def test_cluster_colours_never_swap_and_slow_parts_wait_during_a_drag(data, name, path):
    bench, before = Workbench(), None
    for value in path:
        bench.start_frame(at_rest=False)
        frame = ADAPTATION.frame({"data": data, "digits": 2, "size": 60, name: value}, bench)
        assert frame.items["hot-sankey"] is frame.items["hot-regions"] is None
        for kind, clusters in frame.clusters.items():
            assert before is None or (clusters == before[kind]).mean() >= 0.5
        before = frame.clusters


def test_a_step_of_epsilon_reuses_the_inner_plans():
    bench = Workbench()
    first, second = (
        ADAPTATION.frame({"size": 40, "curve": False, "epsilon_outer": value}, bench)
        for value in (0.1, 1)
    )
    assert first.items["hot-arrows"] is second.items["hot-arrows"]
    assert not np.allclose(first.hot.class_plan, second.hot.class_plan)


def test_the_curve_passes_through_the_page_and_shows_the_flip():
    frame = ADAPTATION.frame({"angle": 60, "seed": 2})
    runs = np.array(frame.curve)
    scores = [scored.accuracy for scored in frame.scores.values()]
    assert runs[2, ANGLES.index(60)].tolist() == scores
    before, at, after = (runs[:, ANGLES.index(angle), -1] for angle in (60, 90, 120))
    assert before.min() > 0.95
    assert after.max() < 0.05
    assert np.ptp(at) > 0.8


@pytest.mark.parametrize("kme", [{}, {"sigma": 1.2, "lam": 100}], ids=["default", "shrinking"])
def test_unturned_digits_are_easy_however_much_a_method_shrinks_them(kme):
    frame = ADAPTATION.frame({"data": "digits", "angle": 0, "curve": False} | kme)
    assert frame.scores["none"].accuracy > 0.95
    assert frame.scores["kme"].accuracy > 0.85


def test_jdot_and_madaot_are_off_until_asked_for_and_madaot_says_that_it_is_binary():
    small = {"size": 30, "curve": False}
    assert not {"jdot", "madaot"} & ADAPTATION.frame(small).scores.keys()
    both = small | {"jdot": True, "madaot": True}
    frame = ADAPTATION.frame(both)
    assert [row[0] for row in frame.items["scores"].rows][-3:] == ["JDOT", "MADAOT", "HOT-DA"]
    given = frame.values_for_other_data
    assert _accuracies(given) == [scored.accuracy for scored in frame.scores.values()]
    three = ADAPTATION.frame(both | {"data": "blobs"})
    assert "MADAOT takes only two classes" in three.items["madaot-regions"].message
    assert three.scores.keys() == frame.scores.keys() - {"madaot"}
    assert np.isnan(_accuracies(three.values_for_other_data)).tolist() == [0, 0, 0, 0, 0, 1, 0]
