"""What the page on Sinkhorn's algorithm shows and says, against calculations of its own."""

import json
import re

import numpy as np
import ot
import pytest
from numpy.testing import assert_allclose

from kmeot_core import solve_sinkhorn, solve_truncated
from kmeot_core.basics.process_settings import quietly
from kmeot_ui.catalog.densities import SHAPES
from kmeot_ui.drawing.figures import figure
from kmeot_ui.drawing.scene import Labels, Scene
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.two_clouds.exports.csv_tables import files_on_screen
from kmeot_ui.views.sinkhorn import runs, table
from kmeot_ui.views.sinkhorn.page import SINKHORN
from kmeot_ui.views.sinkhorn.scaling import COST, A, B

from survey import parsed


def layer(scene, name):
    return next((each for each in scene.layers if getattr(each, "name", "") == name), None)


def texts(scene):
    return [each.texts for each in scene.layers if isinstance(each, Labels)]


def numbers_in(text):
    return [float(each.replace(",", "")) for each in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]


def script_of(frame):
    exec(SINKHORN.exports(frame).script, names := {})
    return names


def test_the_buttons_take_turns_and_so_do_the_right_sums():
    values, plan = {}, np.exp(-COST)
    for step in range(1, 5):
        side = 1 - step % 2
        items = SINKHORN.frame(values).items
        buttons = items["scale-rows"], items["scale-columns"]
        assert buttons[1 - side].values == {"scalings": step - 1}
        frame = SINKHORN.frame(values := buttons[side].values)
        wanted = np.expand_dims((A, B)[side], 1 - side)
        plan *= wanted / plan.sum(axis=1 - side, keepdims=True)
        cells, _, u, rows, _, v, columns, _ = texts(frame.items["scaled"])
        assert_allclose(np.array(cells, float), plan.ravel(), atol=5e-4)
        u, v = ([float(each[2:]) for each in factors] for factors in (u, v))
        assert_allclose(np.outer(u, v) * np.exp(-COST), plan, rtol=1e-2)
        assert [all("✓" in each for each in sums) for sums in (rows, columns)] == [not side, side]
        assert_allclose(script_of(frame)["P"], plan)


def test_the_table_ends_on_pots_plan():
    frame = SINKHORN.frame({"scalings": table.MOST_STEPS})
    plan = parsed(files_on_screen(frame)["table.csv"]())["plan"]
    assert_allclose(plan, ot.sinkhorn(A, B, COST / 1, 1).ravel(), atol=1e-5)
    assert "✕" not in str(texts(frame.items["scaled"]))
    assert "both right" in frame.items["finding-table"].lead


@pytest.mark.parametrize(("half", "step"), [("rows", 13), ("columns", 14)])
def test_an_iteration_on_the_line_shows_that_steps_potentials_and_error(half, step):
    frame = SINKHORN.frame({"example": "line", "iteration": 7, "scaled_last": half})
    expected, problem = (
        solve_truncated(runs.line_of("two-two")[1], 0.15, step),
        runs.line_of("two-two")[1],
    )
    f, g = (layer(frame.items["potentials"], name).xy[:, 1] for name in "fg")
    weights = np.outer(problem.source_weights, problem.target_weights)
    plan = weights * np.exp((np.add.outer(f, g) - problem.cost_matrix) / 0.15)
    assert_allclose(plan, expected.plan, atol=1e-10)
    assert_allclose(script_of(frame)["solution"].plan, plan, atol=1e-10)
    error = expected.marginal_error
    assert_allclose(layer(frame.items["error"], "now").xy, [[step / 2, np.log10(error)]])
    assert numbers_in(frame.items["error"].remark) == [pytest.approx(error, rel=0.05)]
    for side, name in enumerate(("source", "target")):
        is_right = np.allclose(plan.sum(axis=1 - side), weights.sum(axis=1 - side))
        assert (f"{name}'s marginal is right" in frame.items["finding-line"].lead) == is_right


@pytest.mark.parametrize("pair", SHAPES)
def test_the_slider_reaches_convergence_at_the_lowest_epsilon(pair):
    values = {"example": "line", "pair": pair, "epsilon": 0.03, "iteration": runs.MOST_ITERATIONS}
    frame = SINKHORN.frame(values)
    limit = solve_sinkhorn(runs.line_of(pair)[1], 0.03)
    assert_allclose(script_of(frame)["solution"].plan, limit.plan, atol=1e-5)
    assert "Both" in frame.items["finding-line"].lead


def test_scrubbing_runs_the_algorithm_once(monkeypatch):
    calls, run, bench = [], runs.sinkhorn_history, Workbench()
    monkeypatch.setattr(runs, "sinkhorn_history", lambda *given: calls.append(1) or run(*given))
    for iteration in (1, 30, 900):
        SINKHORN.frame({"example": "line", "iteration": iteration}, bench)
    assert len(calls) == 1


@pytest.mark.parametrize("pair", SHAPES)
def test_half_the_epsilon_takes_about_twice_as_long(pair):
    frame = SINKHORN.frame({"example": "convergence", "pair": pair, "arithmetic": "logarithms"})
    errors = parsed(files_on_screen(frame)["errors-by-epsilon.csv"]()).groupby("epsilon").last()
    steps = errors["step"][[0.05, 0.1, 0.2, 0.4]].to_numpy()
    assert_allclose(steps[:-1] / steps[1:], 2, rtol=0.05)
    assert (errors["marginal_error"] <= runs.TOLERANCE).all()


@pytest.mark.parametrize("pair", SHAPES)
def test_plain_scaling_fails_where_pots_does_and_logarithms_cure_it(pair):
    problem = runs.line_of(pair)[1]
    for epsilon in (0.15, 0.05):
        values = {"example": "convergence", "pair": pair, "epsilon": epsilon}
        plain, logs = (
            SINKHORN.frame(values | {"arithmetic": way}) for way in ("plain", "logarithms")
        )
        a, b, cost = problem.source_weights, problem.target_weights, problem.cost_matrix
        with quietly():
            fails = not np.allclose(
                ot.sinkhorn(a, b, cost, epsilon, numItermax=2000).sum(axis=0), b, atol=1e-5
            )
        assert fails == (epsilon == 0.05) == script_of(plain)["history"].broke_down
        assert (layer(plain.items["result"], "plan") is None) == fails
        assert (plain.items["finding-convergence"].tone == "warning") == fails
        assert layer(logs.items["result"], "plan") and script_of(logs)["history"].converged
    share = numbers_in(plain.items["result"].remark)[0] / 100
    assert share == pytest.approx((cost / 0.05 > 745.2).mean(), abs=0.01)


@pytest.mark.parametrize(
    "view",
    [
        {"example": "table", "scalings": table.MOST_STEPS},
        {"example": "line", "iteration": 1},
        {"example": "convergence"},
        {"example": "convergence", "arithmetic": "logarithms"},
    ],
)
@pytest.mark.parametrize("factor", [0.002, 0.2, 20, 1990])
def test_the_ends_of_epsilon_give_pictures_and_tables(view, factor):
    frame = SINKHORN.frame(view | {"epsilon": factor * (1 if view["example"] == "table" else 0.15)})
    assert (frame.refusal, frame.notices) == (None, [])
    scenes = [item for item in frame.items.values() if isinstance(item, Scene)]
    json.dumps([figure(scene, None) for scene in scenes], allow_nan=False)
    assert all(len(parsed(file())) for file in files_on_screen(frame).values())


@pytest.mark.parametrize(
    ("page", "values", "column"),
    [
        ("regularizers", {"view": "none", "first": "truncated", "size": 12}, "first"),
        ("one-dimension", {"left": "truncated", "count": 12}, "left"),
    ],
)
def test_stopping_on_purpose_is_no_failure(page, values, column):
    frame = PAGES[page].frame(values | {"steps": 3})
    verdict, solution = frame.items[f"{column}-score"].verdict, frame.solutions["truncated"]
    assert not solution.converged and verdict.tone == "plain"
    assert numbers_in(verdict.text) == [3, pytest.approx(50 * solution.marginal_error, rel=0.05)]
    assert "converge" not in repr([frame.items.get(f"{column}-readout"), frame.notes])
    assert "converge" not in frame.items[f"{column}-plan"].remark
