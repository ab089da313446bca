"""The sliders' curves, the embedding, Resample, and the marks that show mass and reach."""

import numpy as np
import ot
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from kmeot_core import Problem, datasets, solve_emd
from kmeot_core.solution import map_error
from kmeot_ui.catalog.clouds import Clouds
from kmeot_ui.catalog.methods import EMD
from kmeot_ui.drawing.scene import Reach
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.two_clouds.cells import held_out_cell
from kmeot_ui.two_clouds.scenes.embedding import contour, smoothed
from kmeot_ui.views.transport.page import TRANSPORT
from kmeot_ui.views.transport.resample import Scatter, draws_like
from kmeot_ui.workers.pool import POOL

QUICK = {"size": 20, "form": "separable"}


def layer(frame, item, name):
    return next(
        (each for each in frame.items[item].layers if getattr(each, "name", "") == name), None
    )


def showing(*panels, runner=None):
    bench = Workbench(runner=runner)
    bench.on_screen = frozenset(panels)
    return bench


def test_the_sliding_squares_true_map_is_what_emd_tends_to():
    small, large = (datasets.slide(size) for size in (50, 1000))
    errors = [
        map_error(solve_emd(Problem(s.source, s.target)).transported, s.true_map(s.source))
        for s in (small, large)
    ]
    assert errors[1] < errors[0] / 5


@pytest.mark.parametrize(
    ("name", "method"), [("sigma", "kme"), ("lam", "kme"), ("nu", "kme"), ("epsilon", "sinkhorn")]
)
def test_a_sliders_curve_is_the_error_that_the_slider_gives(name, method):
    curve = TRANSPORT.frame(QUICK, showing(f"{name}-guide")).items[f"{name}-guide"]
    for index in (1, 6, 11):
        frame = TRANSPORT.frame(QUICK | {name: curve.values[index]})
        errors = [
            map_error(frame.solutions[n].transported, frame.clouds.truth) for n in (method, "emd")
        ]
        assert [curve.errors[index], curve.level] == pytest.approx(errors, rel=1e-6)
        assert curve.doubtful[index] == frame.solutions[method].unmapped.any()


def test_curves_wait_for_rest_and_for_the_pictures_and_are_shared():
    bench, values = showing("sigma-guide", runner=POOL), {"size": 21, "seed": 321}
    bench.start_frame(at_rest=False)
    frame = TRANSPORT.frame(values, bench)
    assert frame.items["sigma-guide"] is None
    assert "separable" in frame.items["guides-form"].text
    while bench.progress is not None:
        assert not bench.extras.order.is_open
        bench.wait()
        bench.start_frame(at_rest=True)
        TRANSPORT.frame(values, bench)
    assert bench.extras.order.is_open
    curve = TRANSPORT.frame(values, showing("sigma-guide", runner=POOL)).items["sigma-guide"]
    other = showing("sigma-guide", runner=POOL)
    other.start_frame(at_rest=False)
    assert TRANSPORT.frame(values | {"sigma": 0.7}, other).items["sigma-guide"] == curve


def test_without_a_true_map_the_curves_measure_held_out_points():
    sample = datasets.moons(20)
    rng = np.random.default_rng(0)
    rows, columns = rng.permutation(20), rng.permutation(20)
    misses, weights = [], np.full(10, 0.1)
    for seen, unseen in ((0, 1), (1, 0)):
        source, target = sample.source[rows[seen::2]], sample.target[columns[seen::2]]
        partners = target[ot.emd(weights, weights, ot.dist(source, target)).argmax(axis=1)]
        moved = partners[cdist(sample.source[rows[unseen::2]], source).argmin(axis=1)]
        misses.append(ot.emd2(weights, weights, ot.dist(moved, sample.target[columns[unseen::2]])))
    cell = held_out_cell(EMD, {"classifier": "svm"}, Clouds(Problem(sample.source, sample.target)))
    assert cell.metrics["held_out_fit"] == pytest.approx(np.mean(misses))
    frame = TRANSPORT.frame(QUICK | {"data": "moons"}, showing("epsilon-guide"))
    assert frame.items["epsilon-guide"].level == pytest.approx(np.mean(misses))


def test_a_dots_area_is_its_mass_and_the_reach_is_sigma():
    frame = TRANSPORT.frame(QUICK | {"data": "slide", "lam": 3, "sigma": 0.3})
    plan, usual = frame.solutions["kme"].plan, layer(frame, "emd-arrows", "source").size
    for side, axis in (("source", 1), ("target", 0)):
        sizes = layer(frame, "kme-arrows", side).size
        assert_allclose(sizes / usual, np.sqrt(20 * plan.sum(axis)), atol=0.051)
        assert np.ptp(sizes) > 1
    assert [
        each.radius for each in frame.items["kme-arrows"].layers if isinstance(each, Reach)
    ] == [0.3]


def test_the_true_map_is_a_switch_and_the_moved_points_a_view():
    assert layer(TRANSPORT.frame(QUICK), "kme-arrows", "true map") is None
    frame = TRANSPORT.frame(QUICK | {"truth": True})
    assert_allclose(layer(frame, "kme-arrows", "true map").end, frame.clouds.truth)
    frame = TRANSPORT.frame(QUICK | {"picture": "moved"})
    assert_allclose(
        layer(frame, "kme-arrows", "moved source").xy, frame.solutions["kme"].transported
    )


def test_the_contour_of_one_smoothed_point_is_a_circle():
    grid = np.linspace(-2, 2, 81)
    heights = smoothed(np.array([[0.2, -0.1]]), np.ones(1), 0.5, grid, grid)
    start, end = contour(heights, np.exp(-2), grid, grid)
    assert_allclose(np.linalg.norm(start - [0.2, -0.1], axis=1), 1, atol=0.005)
    assert np.linalg.norm(end - start, axis=1).sum() == pytest.approx(2 * np.pi, rel=0.005)


@pytest.mark.parametrize("dimension", [1, 2, 5])
def test_only_kmes_embedding_parts_from_the_wanted_one(dimension):
    frame = TRANSPORT.frame(QUICK | {"picture": "embedding", "lam": 1, "dimension": dimension})
    emd, sinkhorn, kme = (
        layer(frame, f"{n}-arrows", "achieved target").start for n in ("emd", "sinkhorn", "kme")
    )
    assert_allclose(emd, sinkhorn, atol=1e-3)
    assert emd.shape != kme.shape or np.abs(emd - kme).max() > 0.05


def test_bias_and_variance_add_up_to_the_error_even_with_dropped_points():
    random = np.random.default_rng(0)
    ends, truth = random.normal(1, 2, (400, 5, 3)), np.zeros((5, 3))
    ends[random.random((400, 5)) < 0.2] = np.nan
    scatter = Scatter(ends, truth)
    assert scatter.bias + scatter.variance == pytest.approx(np.nanmean((ends**2).sum(axis=2)))
    assert (scatter.bias, scatter.variance) == pytest.approx((3, 12), rel=0.1)


@pytest.mark.parametrize(("edits", "are_fresh"), [("", True), ("rt_0", False)])
def test_resampling_keeps_the_fixed_points_and_draws_the_rest(edits, are_fresh):
    frame = TRANSPORT.frame(QUICK | {"data": "paper", "edits": edits})
    draws = draws_like(frame)
    for problem in draws.problems:
        assert_array_equal(problem.source[:5], frame.clouds.problem.source[draws.fixed])
    targets = np.vstack([problem.target for problem in draws.problems])
    assert draws.are_fresh == are_fresh == (len(np.unique(targets, axis=0)) == len(targets))


def test_smoothing_trades_variance_for_bias():
    frame = TRANSPORT.frame(QUICK | {"picture": "resample", "epsilon": 3})
    (emd_variance, emd_bias), (variance, bias) = (
        [
            float(each)
            for each in frame.items[f"{name}-score"].verdict.text.replace(". ", " ").split()[3:7:3]
        ]
        for name in ("emd", "sinkhorn")
    )
    assert variance < emd_variance / 2
    assert bias > 2 * emd_bias
    assert len(layer(frame, "kme-arrows", "one draw").xy) == 100


@pytest.mark.parametrize("data", [{"data": "to-ring"}, {"data": "moons", "edits": "rs_0"}])
def test_resamples_script_prints_resamples_numbers(data, capsys):
    values = {"size": 12, "form": "separable", "picture": "resample", "seed": 3} | data
    exec(TRANSPORT.exports(TRANSPORT.frame(values, with_sweeps=False)).script, {})
    printed = [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]
    rows = TRANSPORT.frame(values).tables["resample"]()
    shown = [
        row[name] for row in rows for name in ("variance", "squared_bias", "error") if name in row
    ]
    assert printed == pytest.approx(shown)
