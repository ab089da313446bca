"""What the pictures of two clouds draw is true of the solutions behind them."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import LinearNDInterpolator

from kmeot_core import Table, datasets
from kmeot_ui.catalog.clouds import OwnData
from kmeot_ui.drawing.figures import figure
from kmeot_ui.drawing.overlay import Overlay
from kmeot_ui.drawing.palette import FIRST_CLUSTER, PALETTES
from kmeot_ui.engine.workbench import Pointer, Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.two_clouds.scenes.pattern import Pattern
from kmeot_ui.views.transport.page import TRANSPORT

ADAPTATION = PAGES["adaptation"]
QUICK = {"form": "separable"}
WARPED = QUICK | {"picture": "pattern"}


def layer(frame, item, name):
    found = (each for each in frame.items[item].layers if getattr(each, "name", "") == name)
    return next(found, None)


def on_points(source, target, values):
    own = OwnData(
        *(Table(np.array(each, float), None, ["x", "y"], []) for each in (source, target))
    )
    return TRANSPORT.frame(values | {"data": "own"}, Workbench(own))


@pytest.mark.parametrize("seed", range(3))
def test_every_method_carries_the_pattern_by_linear_interpolation(seed):
    frame = TRANSPORT.frame(WARPED | {"seed": seed})
    source, board = frame.plane.source, Pattern.on(frame.plane).xy
    whiten = np.linalg.inv(np.linalg.cholesky(np.cov(source.T))).T
    for name, solution in frame.solutions.items():
        expected = LinearNDInterpolator(source @ whiten, solution.transported)(board @ whiten)
        assert_allclose(
            layer(frame, f"{name}-arrows", "the warped pattern").xy, expected, atol=1e-9
        )
    rim = layer(frame, "emd-arrows", "true map").xy
    truly = datasets.gaussians(shift=frame.values["shift"]).true_map(board)
    assert np.abs(rim[:, None] - truly).sum(axis=2).min(axis=1).max() < 1e-9


def test_play_morphs_the_pattern_from_its_own_shape():
    bench = Workbench()
    bench.pointer = Pointer(flow=True)
    frame = TRANSPORT.frame(WARPED, bench)
    warped, board = layer(frame, "kme-arrows", "the warped pattern"), Pattern.on(frame.plane).xy
    assert np.ptp(warped.start - board, axis=0) == pytest.approx(0, abs=1e-9)
    halfway = Overlay(time=0.5).on(frame.items["kme-arrows"])
    (moved,) = (each for each in halfway.layers if getattr(each, "name", "") == warped.name)
    assert_allclose(moved.xy, (warped.start + warped.xy) / 2)
    assert any(trace["name"] == warped.name for trace in figure(halfway, None)["data"])


def test_dropped_points_leave_holes_in_the_pattern():
    frame = TRANSPORT.frame(WARPED | {"lam": 10})
    whole, holed = (layer(frame, f"{name}-arrows", "the warped pattern") for name in ("emd", "kme"))
    assert frame.solutions["kme"].dropped.any() and len(holed.corners) < len(whole.corners)


@pytest.mark.parametrize("source", [[[0, 0], [1, 1]], [[0, 0], [1, 1], [2, 2]], [[1, 1]] * 4])
def test_points_that_span_no_plane_get_arrows_and_no_pattern(source):
    frame = on_points(source, [[0, 1], [3, 0], [2, 2]], WARPED)
    assert layer(frame, "emd-arrows", "barycentric map")


def test_the_couplings_lines_are_the_plans():
    frame = TRANSPORT.frame(QUICK)
    for name, solution in frame.solutions.items():
        lines = layer(frame, f"{name}-arrows", "coupling")
        drawn = solution.plan[tuple(lines.pairs.T)]
        assert drawn.min() > 0 and drawn.sum() > 0.7
        assert lines.width[drawn.argmax()] == lines.width.max()
    assert len(layer(frame, "emd-arrows", "coupling").pairs) == 50


def test_the_shading_is_the_density_that_the_target_was_drawn_from():
    shading = layer(TRANSPORT.frame(QUICK | {"angle": 0}), "emd-arrows", "the target's density")
    left, right, bottom, top = shading.extent
    middles = (np.arange(len(shading.levels)) + 0.5) / len(shading.levels)
    x, y = np.meshgrid(left + middles * (right - left), top - middles * (top - bottom))
    density = np.exp(-((x - 4.5) ** 2 / (8 / 3) + y**2 / (1 / 3)) / 2)
    assert np.corrcoef(density.ravel(), shading.levels.ravel())[0, 1] > 0.95
    edited = TRANSPORT.frame(QUICK | {"edits": "ct_1_0"})
    assert layer(edited, "emd-arrows", "the target's density") is None


def test_by_class_the_mass_on_a_wrong_class_lies_outside_the_diagonal_blocks():
    frame = TRANSPORT.frame(QUICK | {"data": "moons", "size": 30, "angle": 60})
    plan, clouds = layer(frame, "emd-plan", "plan"), frame.clouds
    assert_array_equal(clouds.source_labels[plan.rows], np.repeat([0, 1], 15))
    assert_array_equal(clouds.target_labels[plan.columns], np.repeat([0, 1], 15))
    partners = frame.solutions["emd"].plan.argmax(axis=1)
    astray = np.count_nonzero(clouds.target_labels[partners] != clouds.source_labels)
    assert (
        np.count_nonzero(plan.levels[:15, 15:]) + np.count_nonzero(plan.levels[15:, :15])
        == astray
        > 0
    )


def test_an_outlier_does_not_set_the_scale_and_keeps_its_true_place():
    clean = datasets.slide(30)
    scenes = [
        on_points(np.vstack([clean.source, extra]), clean.target, QUICK).items["emd-arrows"]
        for extra in ([0, 0], [40, 0])
    ]
    assert [scene.crops for scene in scenes] == [False, True]
    assert np.ptp(scenes[1].extent[:2]) < 1.2 * np.ptp(scenes[0].extent[:2])
    assert [40, 0] in next(each for each in scenes[1].layers if each.name == "source").xy.tolist()


@pytest.mark.parametrize(("angle", "right", "wrong"), [(40, 2, 0), (110, 0, 2)])
def test_the_matching_is_ticked_only_where_it_is_right(angle, right, wrong):
    frame = ADAPTATION.frame({"angle": angle, "curve": False})
    assert (frame.scores["hot"].accuracy > 0.9) == bool(right)
    marks = [len(layer(frame, "links", name).start) // 2 for name in ("right", "wrong")]
    ribbons = layer(frame, "links", "Γ")
    ys = ribbons.xy[ribbons.corners[ribbons.opacities > 0.5], 1]
    assert marks == [right, wrong]
    assert ((np.ptp(ys, axis=1) > 0.4) == bool(wrong)).all()


def test_without_the_targets_labels_the_matching_is_not_judged():
    moons = datasets.moons(40)
    source, target = (
        Table(moons.source, moons.source_labels, ["x", "y"], []),
        Table(moons.target, None, ["x", "y"], []),
    )
    frame = ADAPTATION.frame({"data": "own"}, Workbench(OwnData(source, target)))
    assert layer(frame, "links", "right") is None and layer(frame, "links", "Γ")


def test_each_cell_of_the_costs_shows_its_own_transport():
    values, bench = {"data": "blobs", "size": 30, "angle": 100, "curve": False}, Workbench()
    table = ADAPTATION.frame(values, bench)
    spots = [each for each in table.items["distances"].layers if hasattr(each, "on_hover")]
    *_, numbers, _, _ = (each for each in table.items["distances"].layers if hasattr(each, "texts"))
    assert len(spots) == len(numbers.texts) == 9
    for spot, text in zip(spots, numbers.texts, strict=True):
        frame = ADAPTATION.frame(values | spot.values, bench)
        source, target = (layer(frame, "inner-lines", side).xy for side in ("source", "target"))
        plan = layer(frame, "inner-plan", "plan")
        costs = ((source[plan.rows, None] - target[plan.columns]) ** 2).sum(axis=2)
        shares = 10 ** (3 * (plan.levels / 255 - 1))
        assert np.average(costs, weights=shares) == pytest.approx(float(text), rel=0.07)


def test_more_neighbours_bridge_the_moons_and_join_them_in_the_embedding():
    bridges, gaps = [], []
    for neighbours in (5, 30):
        frame = ADAPTATION.frame({"neighbours": neighbours, "noise": 0.02, "curve": False})
        clusters, xy = frame.hot.clusters, layer(frame, "spectral-embedding", "target").xy
        pairs = layer(frame, "neighbour-graph", "neighbours in two clusters").pairs
        assert (clusters[pairs[:, 0]] != clusters[pairs[:, 1]]).all()
        bridges.append(len(pairs))
        gaps.append(np.linalg.norm(xy[clusters == 0, None] - xy[clusters == 1], axis=2).min())
    assert bridges[0] == 0 < bridges[1] and gaps[0] > 1 > 0.3 > gaps[1]


def contrast(one, other):
    """The ratio of two colours' luminances, as WCAG defines it."""
    channels = np.array([list(bytes.fromhex(each[1:])) for each in (one, other)]) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ [0.2126, 0.7152, 0.0722] + 0.05)
    return lighter / darker


@pytest.mark.parametrize("palette", PALETTES.values(), ids=PALETTES)
def test_colours_on_a_canvas_have_the_contrast_that_wcag_asks(palette):
    named, numbered = palette["named"], palette["numbered"]
    as_text = [named[name] for name in named.keys() - {"paper", "grid"}] + numbered[:FIRST_CLUSTER]
    assert [each for each in as_text if contrast(each, named["paper"]) < 4.5] == []
    assert [each for each in numbered if contrast(each, named["paper"]) < 3] == []
    assert all(one != other for one, other in combinations(numbered, 2))
