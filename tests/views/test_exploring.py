"""Edits, the probe, sweeps, the dimension study and colour transfer, as frames."""

import io
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from kmeot_core import InputError, map_study
from kmeot_core.solution import map_error
from kmeot_ui.catalog.photos import Photograph, PhotoPair, sample_photograph
from kmeot_ui.drawing.figures import figure
from kmeot_ui.drawing.scene import Flow, Hotspot, Labels
from kmeot_ui.drawing.wire import encode
from kmeot_ui.engine.workbench import Pointer, Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.two_clouds.cells import METRICS
from kmeot_ui.two_clouds.measures import MEASURES
from kmeot_ui.views.colour.page import COLOUR
from kmeot_ui.views.dimension.page import DIMENSION
from kmeot_ui.views.transport.page import TRANSPORT
from kmeot_ui.workers.pool import POOL

from charts import heights_at

REGULARIZERS = PAGES["regularizers"]


def layers(scene, kind):
    return [each for each in scene.layers if isinstance(each, kind)]


def test_edits_apply_in_order():
    before = TRANSPORT.frame({"size": 5}).clouds.problem
    frame = TRANSPORT.frame({"size": 5, "edits": "ms_1_7_8*rs_0*ct_1_-1*at_2_3"})
    assert_allclose(frame.clouds.problem.source, [[7, 8], *before.source[2:]])
    assert_allclose(frame.clouds.problem.target, [*(before.target + np.array([1, -1])), [2, 3]])
    assert frame.clouds.truth is None


def test_the_probe_and_the_flow():
    bench = Workbench()
    bench.pointer = Pointer((0.3, -0.2), flow=True)
    frame = TRANSPORT.frame({"size": 20}, bench)
    assert "no answer" in frame.items["emd-arrows-probe"].caption
    for name in ("kme", "sinkhorn"):
        lands = next(
            each for each in frame.items[f"{name}-arrows-probe"].layers if each.name == "lands"
        )
        assert_allclose(lands.xy, frame.solutions[name].transform([[0.3, -0.2]]))
    (flow,) = layers(frame.items["emd-arrows"], Flow)
    assert_allclose(flow.places_at(1), frame.solutions["emd"].transported)


@pytest.mark.parametrize(("across", "up"), [("sigma", "lam"), ("shift", "nu")])
def test_a_cell_of_the_map_loads_the_number_that_it_shows(across, up):
    values = {
        "data": "gaussians",
        "size": 15,
        "view": "map",
        "mapped": "kme-separable",
        "fourth": "kme-separable",
    }
    scene = REGULARIZERS.frame(values | {"across": across, "up": up}).items["map"]
    spots, texts = layers(scene, Hotspot), layers(scene, Labels)[0].texts
    assert len(spots) == len(texts) == 81
    outlines = next(each for each in scene.layers if getattr(each, "name", "") == "beats EMD")
    winners = {tuple(corner) for corner in np.floor(outlines.start).tolist()}
    for index in (3, 40, 58, 76):
        frame = REGULARIZERS.frame(values | spots[index].values | {"view": "none"})
        kme, emd = (
            map_error(frame.solutions[n].transported, frame.clouds.truth)
            for n in ("kme-separable", "emd")
        )
        assert float(texts[index].split()[0]) == pytest.approx(kme, rel=6e-3)
        maps_all = not frame.solutions["kme-separable"].unmapped.any()
        assert ((index % 9, index // 9) in winners) == (kme < emd * (1 - 1e-6) and maps_all)


@pytest.mark.parametrize("metric", [name for name in METRICS if name not in MEASURES])
def test_the_map_marks_a_best_cell_only_where_dropping_mass_cannot_win(metric):
    values = {"size": 15, "view": "map", "mapped": "kme-separable", "metric": metric}
    frame = REGULARIZERS.frame(values)
    _, warnings, *others = layers(frame.items["map"], Labels)
    stars = [each.xy[0].astype(int) for each in others if each.texts == ["★"]]
    names = [getattr(each, "name", "") for each in frame.items["map"].layers]
    is_marked = metric == "map_error"
    assert len(stars) == names.count("beats EMD") == ("★" in frame.items["sweep"].text) == is_marked
    for x, y in stars:
        assert "dropped" not in warnings.texts[9 * y + x]


@pytest.mark.parametrize("data", ["gaussians", "ring"])
@pytest.mark.parametrize(
    "view",
    [{"view": "strip"}, {"view": "strip", "along": "size"}, {"view": "curves"},
     {"view": "map", "up": "sigma"},
     {"view": "map", "mapped": "partial", "across": "mass", "up": "noise", "metric": "unmapped"}],
)  # fmt: skip
def test_every_sweep_gives_a_picture_or_says_why_not(data, view):
    frame = REGULARIZERS.frame({"data": data, "size": 8, "fourth": "group-lasso"} | view)
    assert None not in frame.items.values()
    assert frame.items["sweep"].text
    assert json.dumps(encode(frame.items), allow_nan=False)


def test_a_sweep_is_handed_out_only_at_rest():
    bench, values = Workbench(runner=POOL), {"size": 9, "seed": 77, "view": "map"}
    for at_rest in (False, True, False):
        bench.start_frame(at_rest)
        REGULARIZERS.frame(values, bench)
        assert bench.sweep.order.is_open == at_rest


def test_the_dimension_page_shows_the_study(capsys):
    values = {"pair": "shifted", "at_size": "10", "at_dimension": "2", "form": "separable"}
    frame = DIMENSION.frame(values)
    trials = map_study.study("shifted", 10, 2, "separable")
    exec(DIMENSION.exports(frame).script, {})
    printed = dict(line.split() for line in capsys.readouterr().out.splitlines())
    heights = heights_at(10, frame.items["size-in_sample-chart"])
    for name, title in map_study.ESTIMATORS.items():
        expected = np.mean([trial[name].in_sample for trial in trials])
        assert (heights[title], float(printed[name])) == pytest.approx((expected, expected))
    assert "EMD" not in heights_at(10, frame.items["size-out_of_sample-chart"])


def test_the_dimension_page_offers_every_pair_with_a_true_map():
    assert list(DIMENSION.settings["pair"].options) == list(map_study.PAIRS)
    trials = map_study.study("to-ring", 20, 10, "separable", tuned=False)
    assert all(trial["kme"].in_sample < trial["emd"].in_sample for trial in trials)


def png(image):
    stream = io.BytesIO()
    image.save(stream, "PNG")
    return stream.getvalue()


def test_colour_transfer_takes_the_targets_colours():
    frame = COLOUR.frame({"pixels": 100, "lam": 1e4})
    source, target = np.asarray(frame.photos.source.image), np.asarray(frame.photos.target.image)
    assert "nearest sample" in frame.items["emd-photo"].title
    for name in ("emd", "kme", "sinkhorn"):
        result = np.asarray(Image.open(io.BytesIO(COLOUR.exports(frame).files[f"{name}.png"]())))
        assert result.shape == source.shape
        assert_allclose(result.mean(axis=(0, 1)), target.mean(axis=(0, 1)), atol=25)


@pytest.mark.parametrize("name", ["china", "flower"])
def test_a_drag_maps_few_colours_and_shows_nearly_the_same_photograph(name):
    photograph, counts = sample_photograph(name).small, []

    def unchanged(colours):
        counts.append(len(colours))
        return colours

    rough = photograph.rough_colours(unchanged)[photograph.rough_numbers(), :3]
    fine = photograph.recoloured(unchanged)
    assert counts[0] < counts[1] / 10
    errors = np.abs(rough.astype(float) - np.asarray(fine.image))
    # Rounding each channel to 32 levels would keep over 3,000 colours, and be off by 2 of 255.
    assert errors.mean() < 2


def test_a_dragged_photograph_opens_as_a_figure_and_stays_cut_out():
    pixels = np.zeros((4, 6, 4), np.uint8)
    pixels[:, :2] = 200, 0, 0, 255
    photos = pixels, np.full((2, 2, 3), (0, 99, 0), np.uint8)
    bench = Workbench(PhotoPair(*(Photograph(Image.fromarray(each)) for each in photos)))
    bench.start_frame(at_rest=False)
    scene = COLOUR.frame({"photos": "own", "pixels": 20}, bench).items["kme-photo"]
    assert figure(scene, None)["data"][0]["z"] == [[[0, 99, 0, 255]] * 2 + [[0, 0, 0, 0]] * 4] * 4


def test_a_drag_shows_no_score_of_an_earlier_photograph():
    bench = Workbench()
    before = COLOUR.frame({"pixels": 20}, bench).items
    bench.start_frame(at_rest=False)
    dragged = COLOUR.frame({"pixels": 20, "epsilon": 0.5}, bench).items
    assert dragged["emd-score"] == before["emd-score"]
    assert dragged["sinkhorn-score"].figure == "Mismatch …"
    assert dragged["sinkhorn-score"].comparison == "refining…"


def test_own_photographs_of_any_kind():
    flat = Photograph.read("a", png(Image.new("L", (1, 1), 9)))
    wide = Photograph.read("b", png(Image.new("RGBA", (3000, 2), (0, 99, 0, 255))))
    frame = COLOUR.frame({"photos": "own", "pixels": 20}, Workbench(PhotoPair(flat, wide)))
    result = COLOUR.exports(frame).files["kme.png"]()
    assert Image.open(io.BytesIO(result)).getpixel((0, 0)) == (0, 99, 0)
    for data, message in (
        (b"x,y", "not a whole"),
        (png(Image.new("1", (8000, 8000))), "50 million"),
    ):
        with pytest.raises(InputError, match=message):
            Photograph.read("c", data)


def test_the_dimension_chart_is_no_blank_box_before_its_first_draws_are_solved():
    frame = DIMENSION.idle_frame({"pair": "shifted"}, None)
    assert frame.items["dimension-in_sample-chart"].tone == "busy"
