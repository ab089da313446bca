"""A user's method stands wherever ours do, and its faults stay its own."""

import csv
import io
import time

import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose

from kmeot_ui.catalog.methods import METHODS
from kmeot_ui.drawing.items import Refusal, Score
from kmeot_ui.drawing.scene import Scene
from kmeot_ui.engine.workbench import Pointer, Workbench
from kmeot_ui.two_clouds import solving
from kmeot_ui.views.adaptation import angle_curve
from kmeot_ui.workers import pool as pool_module

from own import blurring, failing, page_with
from pools import pool_of

SMALL = {"size": 12, "fourth": "none", "epsilon": 0.5}
FAULTS = {"raises": r"ZeroDivisionError in line", "exits": "SystemExit", "shape": "(3,)"}


def frame_with(declared, bench=None, **values):
    page, opening = page_with("regularizers", declared)
    return page.frame(opening | SMALL | values, bench)


def matching():
    bench = Workbench()
    bench.pointer = Pointer(matching=True)
    return bench


def records(frame, table, method):
    return [each for each in frame.tables[table]() if each["method"] == method]


def test_it_has_a_column_and_no_claim_of_optimality():
    page, opening = page_with("regularizers", blurring(title="<b>'Mine'"))
    frame = page.frame(opening | SMALL | {"view": "none"})
    assert_allclose(frame.solutions["blurred"].plan, frame.solutions["sinkhorn"].plan)
    assert frame.items["third-score"].figure == frame.items["second-score"].figure
    assert frame.items["third-readout"].entries[-1].value == "not checked"
    assert "blurred_epsilon" in frame.active and not frame.items["third-arrows"].remark
    exports = page.exports(frame)
    rows = csv.DictReader(io.StringIO(exports.files["metrics.csv"]().decode("utf-8-sig")))
    converged = {row["method"]: row["converged"] for row in rows}
    assert converged == {"emd": "True", "sinkhorn": "True", "blurred": ""}
    exec(exports.script, names := {"blurred": blurring()})
    assert_allclose(names["solutions"]["<b>'Mine'"].plan, frame.solutions["blurred"].plan)


def test_the_gallery_and_match_smoothing_tune_its_first_slider():
    gallery = frame_with(blurring(), smoothing=4)
    assert gallery.solutions["blurred"].spread == pytest.approx(4, rel=0.02)
    matched = frame_with(blurring(factor=5), matching(), view="none")
    assert matched.proposal.values == {"blurred_epsilon": pytest.approx(0.1, rel=0.1)}


def test_a_lessons_gallery_leaves_it_out():
    bench = Workbench()
    bench.on_screen = frozenset({"emd-arrows", "finding"})
    assert "blurred" not in frame_with(blurring(), bench, smoothing=4).solutions


@pytest.mark.parametrize(
    ("table", "values"),
    [
        ("sweep", {"view": "strip"}),
        ("curves", {"view": "curves"}),
        ("map", {"view": "map", "across": "epsilon", "up": "noise", "data": "moons"}),
    ],
)
def test_the_sweeps_vary_its_slider(table, values):
    cells = records(frame_with(blurring(), **values), table, "blurred")
    assert {0.01, 10} <= {cell["blurred_epsilon"] for cell in cells}
    spreads = {cell["blurred_epsilon"]: cell["spread"] for cell in cells}
    assert spreads[10] > 2 * spreads[0.01] and {cell["converged"] for cell in cells} == {None}


@pytest.fixture
def few_rivals(monkeypatch):
    others = METHODS.keys() - {"emd", "sinkhorn"}
    monkeypatch.setattr("kmeot_ui.views.regularizers.page._NOT_COMPARED", others)
    monkeypatch.setattr(angle_curve, "ANGLES", (0, 40))
    monkeypatch.setattr(angle_curve, "SEEDS", 1)


def test_it_is_compared_on_held_out_points(few_rivals):
    frame = frame_with(blurring(), view="compare", data="moons", size=16)
    assert [row.title for row in frame.items["comparison"].rows][-1] == "Blurred"
    assert all(cell["held_out_fit"] > 0 for cell in records(frame, "comparison", "blurred"))


def test_adaptation_scores_it_at_every_angle(few_rivals):
    page, opening = page_with("adaptation", blurring(), failing("raises"))
    frame = page.frame(opening | {"size": 30, "epsilon": 0.5, "extra": "quadratic"})
    assert frame.scores["blurred"].accuracy == frame.scores["sinkhorn"].accuracy
    curves = {
        name: [cell["accuracy"] for cell in records(frame, "accuracy-by-angle", name)]
        for name in ("sinkhorn", "blurred", "faulty", "hot")
    }
    assert curves["blurred"] == curves["sinkhorn"] and np.isnan(curves["faulty"]).all()
    assert curves["hot"][1] == frame.scores["hot"].accuracy
    assert "ZeroDivisionError" in frame.items["faulty-regions"].message
    assert "blurred" not in page.frame({"size": 30, "curve": False}).scores


@pytest.mark.parametrize("how", FAULTS)
def test_a_fault_shows_in_its_own_place_in_every_view(how, few_rivals):
    for view, theirs, ours in (
        ("none", "third-arrows", "second-arrows"),
        ("gallery", "faulty-arrows", "sinkhorn-arrows"),
        ("strip", "third-strip", "second-strip"),
    ):
        frame = frame_with(failing(how), view=view, smoothing=4)
        assert FAULTS[how] in frame.items[theirs].message and isinstance(frame.items[ours], Scene)
    assert FAULTS[how] in frame_with(failing(how), view="curves").notes[-1]
    rows = frame_with(failing(how), view="compare", data="moons").items["comparison"].rows
    assert [FAULTS[how] in row.warning for row in rows] == [False, False, False, True]


def test_match_smoothing_goes_on_without_a_failed_leader():
    frame = frame_with(failing("nan"), matching(), view="none", first="faulty", third="quadratic")
    assert frame.proposal.values.keys() == {"gamma"} and "Faulty" in frame.proposal.notice


@pytest.fixture(scope="module")
def pool():
    yield (made := pool_of(1))
    made.close()


def live_until(condition, page, values, bench):
    """Ask for frames as a browser would, until one meets the condition."""
    deadline, at_rest = time.monotonic() + 90, False
    while True:
        bench.start_frame(at_rest)
        if condition(frame := page.frame(values, bench)):
            return frame
        assert time.monotonic() < deadline
        bench.wait()
        at_rest = True


def refused(panel, words):
    return lambda frame: isinstance(item := frame.items[panel], Refusal) and words in item.message


def test_a_method_that_hangs_or_crashes_holds_up_no_other(pool, monkeypatch):
    monkeypatch.setattr(solving, "_SLOW_SECONDS", 0.2)
    bench, (page, _) = (
        Workbench(runner=pool),
        page_with("regularizers", failing("hangs"), blurring()),
    )
    values = SMALL | {"view": "none", "second": "faulty", "third": "blurred", "fourth": "otlin"}
    is_slow = refused("second-arrows", "still solving")
    frame = live_until(lambda f: len(f.solutions) == 3 and is_slow(f), page, values, bench)
    assert all(isinstance(frame.items[f"{name}-score"], Score) for name in ("third", "fourth"))
    with monkeypatch.context() as impatient:
        impatient.setattr(pool_module, "_MOST_OWN_SECONDS", 0)
        live_until(refused("second-arrows", "was stopped"), page, values, bench)
    assert bench.progress is None
    page, _ = page_with("regularizers", failing("crashes"), blurring())
    live_until(refused("second-arrows", "crashed"), page, values, bench)


def test_two_methods_of_one_name_share_no_results(pool):
    plans, values = [], SMALL | {"view": "none", "third": "blurred"}
    for factor in (1, 5):
        page, _ = page_with("regularizers", blurring(factor))
        plans.append(page.frame(values, Workbench(runner=pool)).solutions["blurred"])
    assert plans[1].spread > 1.2 * plans[0].spread


def test_its_picture_follows_a_drag_and_ends_on_the_last_value(pool):
    (page, _), bench = page_with("regularizers", blurring()), Workbench(runner=pool)
    values, seen = SMALL | {"view": "none", "third": "blurred"}, set()
    live_until(lambda frame: "blurred" in frame.solutions, page, values, bench)
    for epsilon in np.geomspace(0.6, 5, 8):
        bench.start_frame(at_rest=False)
        frame = page.frame(values | {"blurred_epsilon": epsilon}, bench)
        assert "blurred" not in frame.solutions
        seen.add(frame.items["third-score"])
        bench.dragged_solves.order.done.result(60)
    assert len(seen - {None}) == 7 and {score.tone for score in seen - {None}} == {"busy"}
    frame = live_until(
        lambda f: "blurred" in f.solutions, page, values | {"blurred_epsilon": 5}, bench
    )
    assert frame.solutions["blurred"].parameters == {"epsilon": 5}


def test_a_solve_that_nobody_wants_is_ended_and_so_is_a_closed_pool(monkeypatch):
    monkeypatch.setattr(pool_module, "_UNWANTED_SECONDS", 0)
    pool, (page, opening) = pool_of(0), page_with("regularizers", failing("hangs"))
    monkeypatch.setattr(pool, "start", lambda **_: None)
    started = []
    make = pool_module.ProcessWorker
    monkeypatch.setattr(pool_module, "ProcessWorker", lambda: started.append(make()) or started[-1])
    bench = Workbench(runner=pool)
    live_until(lambda _: pool._posts[0].job, page, opening | SMALL | {"view": "none"}, bench)
    busy = psutil.Process(started[0]._process.pid)
    bench.stop()
    while len(started) < 2:
        time.sleep(0.01)
    assert not busy.is_running()
    idle, deadline = psutil.Process(started[1]._process.pid), time.monotonic() + 60
    pool.close()
    while idle.is_running():
        assert time.monotonic() < deadline
        time.sleep(0.01)
