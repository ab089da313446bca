"""Each curve against its distance, and what the page says of the flows."""

import json
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from kmeot_core import Problem
from kmeot_ui.drawing.figures import figure
from kmeot_ui.drawing.scene import Scene
from kmeot_ui.two_clouds.exports.csv_tables import files_on_screen
from kmeot_ui.views.distances import samples
from kmeot_ui.views.distances.gauges import GAUGES
from kmeot_ui.views.distances.page import DISTANCES
from kmeot_ui.views.distances.pairs import PAIRS, problem_at

from survey import parsed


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


@pytest.mark.parametrize("study", ["apart", "flow", "between"])
@pytest.mark.parametrize(("gap", "factor"), [(0, 0.002), (0, 600), (6, 0.002), (6, 600)])
def test_the_number_boxes_ends_give_a_picture(study, gap, factor):
    values = {"clouds": "disc", "study": study, "gap": gap, "sigma": factor / 2, "epsilon": factor}
    frame = DISTANCES.frame(values)
    assert (frame.refusal, frame.notices) == (None, [])
    scenes = [item for item in frame.items.values() if isinstance(item, Scene)]
    json.dumps([figure(scene, None) for scene in scenes], allow_nan=False)


def flows_of(**values):
    frame = DISTANCES.frame({"study": "flow", **values})
    table = parsed(files_on_screen(frame)["flows.csv"]())
    return frame.items, dict(list(table.groupby("distance")))


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("sigma", [0.5, 3])
def test_a_wide_kernel_rescues_the_points_and_only_plain_entropy_collapses_them(pair, sigma):
    items, flows = flows_of(clouds=pair, sigma=sigma)
    target, finding = problem_at(pair, 0).target, items["flow-finding"]
    ends = {name: flow[["x", "y"]].to_numpy()[-len(target) :] for name, flow in flows.items()}
    behind = (cdist(ends["mmd"], target).min(axis=1) > 0.6).sum()
    assert (behind > 0) == (sigma == 0.5)
    assert re.findall(r"\d+", finding.lead)[:1] == ([str(behind)] if behind else [])
    plain, debiased = (
        100 * np.sqrt(ends[name].var(0).sum() / target.var(0).sum())
        for name in ("entropic", "sinkhorn")
    )
    assert re.findall(r"\d+", finding.text) == [f"{debiased:.0f}"]
    assert plain < 0.5 and abs(debiased - 100) < 5
    assert all(flow["value"].is_monotonic_decreasing for flow in flows.values())


@pytest.mark.parametrize("time", [0, 0.25, 0.4, 1])
def test_a_trail_leads_from_each_points_start_to_where_it_is_now(time):
    items, flows = flows_of(flow_time=time)
    for name, flow in flows.items():
        places = flow[["x", "y"]].to_numpy().reshape(flow["step"].nunique(), -1, 2)
        times = np.linspace(0, 1, len(places))
        now = np.apply_along_axis(lambda path, times=times: np.interp(time, times, path), 0, places)
        layers = {each: [] for each in ("source", "trail", "distance")}
        for layer in items[f"{name}-flow"].layers:
            layers.get(getattr(layer, "name", ""), []).append(layer)
        (points,), trails, (curve,) = layers.values()
        assert np.corrcoef(curve.xy[:, 1], flow.groupby("step")["value"].first())[0, 1] > 0.999999
        assert_allclose(points.xy, now, atol=1e-12)
        trip = sum((each.end - each.start).sum(axis=0) for each in trails) / len(now)
        assert_allclose(trip, (now - places[0]).mean(axis=0), atol=0.02)


def test_the_script_for_samples_prints_the_estimates_on_screen(capsys, monkeypatch):
    monkeypatch.setattr(samples, "SIZES", (8, 16))
    exec("\n".join(samples.VIEW.script({"sigma": 0.7, "epsilon": 0.3})), {})
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    for name, setting in (("wasserstein", ()), ("sinkhorn", (0.3,)), ("mmd", (0.7,))):
        printed = [float(line[3]) for line in lines if line[:2] == [name, "5"]]
        assert printed == pytest.approx(samples.mean_estimates(name, setting, 5), rel=1e-3)
