"""Each pull against finite differences, and each curve against its distance."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kmeot_core import Problem
from kmeot_ui.drawing.figures import figure
from kmeot_ui.drawing.scene import Scene
from kmeot_ui.two_clouds.exports.csv_tables import files_on_screen
from kmeot_ui.views.distances.gauges import GAUGES
from kmeot_ui.views.distances.page import DISTANCES
from kmeot_ui.views.distances.pairs import PAIRS, problem_at

from survey import parsed


@pytest.mark.parametrize("gauge", GAUGES.values(), ids=GAUGES)
def test_a_pull_is_the_steepest_descent(gauge):
    random = np.random.default_rng(0)
    source, target = random.normal(size=(6, 2)), random.normal(1, 1, (6, 2))
    slopes = np.zeros_like(source)
    for index in np.ndindex(source.shape):
        step = np.zeros_like(source)
        step[index] = 1e-4
        up, down = (gauge.read(Problem(source + s, target), 0.8)[0] for s in (step, -step))
        slopes[index] = (up - down) / 2e-4
    tolerance = 0.02 if gauge.name == "kl" else 1e-4  # Its integral is a sum over a few nodes.
    assert_allclose(gauge.read(Problem(source, target), 0.8)[1], -6 * slopes, atol=tolerance)


@pytest.mark.parametrize("dimension", [1, 2, 50])
def test_the_smoothed_kl_of_two_points_is_that_of_two_gaussians(dimension):
    problem = Problem(np.zeros((1, dimension)), np.ones((1, dimension)))
    assert GAUGES["kl"].read(problem, 0.5)[0] == pytest.approx(dimension / (2 * 0.5**2))


def test_the_smoothed_kl_of_two_clouds_is_its_integral():
    problem, places = problem_at("ring", 1), np.mgrid[-6:5:0.05, -5:5:0.05].reshape(2, -1).T
    p, q = (
        np.exp(-((places[:, None] - cloud) ** 2).sum(axis=2) / 0.5).mean(axis=1) / (0.5 * np.pi)
        for cloud in (problem.source, problem.target)
    )
    assert GAUGES["kl"].read(problem, 0.5)[0] == pytest.approx(p @ np.log(p / q) / 400, rel=2e-3)


@pytest.mark.parametrize("pair", PAIRS)
def test_the_curves_the_readings_and_the_script_agree(pair, capsys):
    frame = DISTANCES.frame({"clouds": pair, "gap": 2.5, "sigma": 0.8, "epsilon": 0.3})
    exports = DISTANCES.exports(frame)
    on_the_curves = parsed(files_on_screen(frame)["distances-by-gap.csv"]()).set_index("gap")
    values = parsed(exports.files["distances.csv"]()).set_index("distance")["value"].to_dict()
    for name, gauge in GAUGES.items():
        assert frame.items[f"{name}-pull"].title == f"{gauge.title}: {values[name]:.2f}"
    assert on_the_curves.loc[2.5, list(GAUGES)].to_dict() == pytest.approx(values)
    exec(exports.script, {})
    lines = map(str.split, capsys.readouterr().out.splitlines())
    printed = {name: float(number) for name, number in lines}
    expected = {name: values[name] for name in ("wasserstein", "sinkhorn", "mmd")}
    assert printed == pytest.approx(expected)


def test_the_divergence_runs_between_its_two_limits():
    frame = DISTANCES.frame({"study": "between"})
    table = parsed(files_on_screen(frame)["divergence-by-epsilon.csv"]())
    for _, curve in table.groupby("cost"):
        first, last = curve.iloc[0], curve.iloc[-1]
        assert (np.diff(curve.distance) < 0).all()
        assert first.distance == pytest.approx(first.small_epsilon_limit, abs=0.02)
        assert last.distance == pytest.approx(last.large_epsilon_limit, abs=0.02)


@pytest.mark.parametrize("study", ["apart", "between"])
@pytest.mark.parametrize(("gap", "factor"), [(0, 0.002), (0, 600), (6, 0.002), (6, 600)])
def test_the_number_boxes_ends_give_a_picture(study, gap, factor):
    values = {"clouds": "disc", "study": study, "gap": gap, "sigma": factor / 2, "epsilon": factor}
    frame = DISTANCES.frame(values)
    assert (frame.refusal, frame.notices) == (None, [])
    scenes = [item for item in frame.items.values() if isinstance(item, Scene)]
    json.dumps([figure(scene, None) for scene in scenes], allow_nan=False)
