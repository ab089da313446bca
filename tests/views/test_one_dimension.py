"""The exact curves against SciPy and closed forms, and every method on the line."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.integrate import cumulative_trapezoid
from scipy.stats import norm

from kmeot_core.solution import map_error
from kmeot_ui.catalog.densities import (
    SHAPES,
    densities_of,
    displacement_interpolation,
    true_map,
)
from kmeot_ui.drawing.figures import figure
from kmeot_ui.drawing.items import Refusal
from kmeot_ui.drawing.scene import Scene
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.views.one_dimension.page import ONE_DIMENSION

from survey import parsed

NUMBER = st.sampled_from([-1e9, -6, -1, 0, 0.01, 0.3, 2, 6, 1e9])
DRAG = st.builds(
    "m{}_{}_{:g}_{:g}".format, st.sampled_from("st"), st.integers(0, 2), NUMBER, NUMBER
)


def frame(**values):
    return ONE_DIMENSION.frame({"form": "separable", "count": 25} | values)


def test_between_two_gaussians_the_map_is_a_line_and_the_way_is_gaussian():
    source, target = densities_of("one-one", "", (0.5, 0.5))
    (m, s), (n, t) = ((each.middles[0], each.widths[0]) for each in (source, target))
    xs = m + s * np.linspace(-3, 3, 9)
    assert_allclose(true_map(source, target, xs), n + t / s * (xs - m), atol=1e-6)
    places, heights = displacement_interpolation(source, target, 0.3).T
    assert_allclose(heights, norm.pdf(places, 0.7 * m + 0.3 * n, 0.7 * s + 0.3 * t), rtol=1e-5)


@pytest.mark.parametrize("shapes", SHAPES)
def test_curves_hold_their_mass_and_emd_finds_the_true_map(shapes):
    drawn = frame(shapes=shapes, count=120, middle="emd", right="emd")
    source, target = drawn.pair.source, drawn.pair.target
    xs = np.linspace(-9, 9, 4001)
    below = cumulative_trapezoid(source.pdf(xs), xs, initial=0)
    assert_allclose(source.cdf(xs), below, atol=1e-5)
    places, heights = displacement_interpolation(source, target, 0.5).T
    assert np.trapezoid(heights, places) == pytest.approx(0.998, abs=0.002)
    exact, weights = drawn.solutions["emd"], drawn.clouds.problem.source_weights
    assert map_error(exact.transported, drawn.clouds.truth, weights) < 1e-3


def test_a_handle_follows_the_pointer_and_its_bump_keeps_its_mass():
    _, target = densities_of("two-two", "mt_1_2.5_0.6", (0.6, 0.35))
    assert_allclose(target.tops[1], [2.5, 0.6])
    assert_allclose(target.shares, [0.35, 0.65])


def test_the_plan_lies_on_true_axes():
    drawn = frame(count=60)
    raster = next(each for each in drawn.items["left-plan"].layers if hasattr(each, "levels"))
    left, right, bottom, top = raster.extent
    middles = (np.arange(60) + 0.5) / 60
    lit = raster.levels.max(axis=1) > 60
    # As in every plan, the rows are the source's. Its places rise from the top down.
    targets = left + middles[raster.levels.argmax(axis=1)] * (right - left)
    truth = true_map(drawn.pair.source, drawn.pair.target, middles * (top - bottom) - top)
    assert np.median(np.abs(targets - truth)[lit]) < (right - left) / 60


@pytest.mark.parametrize("given_as", ["grid", "sample"])
@pytest.mark.parametrize("method", ONE_DIMENSION.settings["right"].options)
def test_every_method_runs_and_its_script_and_table_agree(method, given_as, capsys):
    drawn = frame(middle="emd", right=method, given=given_as, count=12, delta=0.3, zeta=0.3)
    assert isinstance(drawn.items["right-plan"], Scene)
    exports = ONE_DIMENSION.exports(drawn)
    exec(exports.script, {})
    printed = float(capsys.readouterr().out.split()[-1])
    assert parsed(exports.files["metrics.csv"]()).map_error.iloc[-1] == pytest.approx(printed)
    assert drawn.items["right-score"].figure in (f"Error {printed:.2g}", "Error under 0.001")


def test_a_method_for_few_points_offers_fewer():
    refusal = frame(right="kme-constrained", count=60).items["right-plan"]
    assert refusal == Refusal(refusal.message, {"Use 25 points": {"count": 25}})


@settings(max_examples=25)
@given(
    st.lists(DRAG, max_size=4),
    st.fixed_dictionaries(
        {
            "shapes": st.sampled_from(list(SHAPES)),
            "given": st.sampled_from(["grid", "sample"]),
            "source_share": st.sampled_from([0.1, 0.9]),
            "count": st.sampled_from([10, 30]),
            "time": st.sampled_from([0, 0.5, 1]),
            "level": st.sampled_from([1, 10, 99]),
            "form": st.sampled_from(["full", "separable", "simplified"]),
        }
    ),
    st.sampled_from([0.13, 1, 31]),
    st.sampled_from([0, 1e-4, 1, 39]),
)
def test_any_shape_and_any_slider_give_a_picture(drags, values, wider, stiffer):
    values["edits"] = "*".join(drags)
    usual = ONE_DIMENSION.prepare(values, Workbench()).automatic
    drawn = frame(**values, sigma=wider * usual["sigma"], lam=stiffer * usual["lam"])
    assert (drawn.refusal, drawn.notices) == (None, [])
    scenes = [item for item in drawn.items.values() if isinstance(item, Scene)]
    assert len(scenes) == 10
    json.dumps([figure(scene, None) for scene in scenes], allow_nan=False)
