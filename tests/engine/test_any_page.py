"""The engine serves a page that is not about two clouds, with no thread and no process."""

import threading
from multiprocessing.process import BaseProcess

import numpy as np
import pytest

from kmeot_core import Problem, solve_sinkhorn
from kmeot_ui.drawing.items import Sentence
from kmeot_ui.engine.frames import Frame
from kmeot_ui.engine.page import Exports, Page
from kmeot_ui.engine.panels import Words
from kmeot_ui.engine.settings import Number, Scaled, by_name
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.stored.sharing import link_query, read_link

SCALE = Number("scale", "Scale", "", default=1, low=0.1, high=100)
EPSILON = Scaled(
    "epsilon", "ε", "entropy", "", from_data=np.var, low=-1, high=1, poles=("sharp", "blurred")
)


def three_clouds(scale):
    return scale * np.random.default_rng(0).normal(size=(3, 6, 2))


def round_trip(clouds, epsilon):
    cost = 0
    for leg in range(3):
        yield leg / 3
        cost += solve_sinkhorn(Problem(clouds[leg - 1], clouds[leg]), epsilon).transport_cost
    return cost


def start(values, bench):
    return Frame(values, data=bench.call("clouds", three_clouds, values["scale"]))


def draw(frame, bench):
    costs = [
        bench.sweep.want((frame.values["scale"], each), round_trip, frame.data, each)
        for each in np.geomspace(*frame.axes["epsilon"], 3)
    ]
    frame.items["costs"] = None if None in costs else Sentence(" ".join(map(str, costs)))


PAGE = Page(
    "three-clouds",
    settings=by_name([SCALE, EPSILON]),
    panels=[Words("costs", "The cost of a round trip, along ε.")],
    start=start,
    draw=draw,
    exports=lambda frame: Exports("", {}),
    swept=lambda values: [EPSILON],
)


@pytest.fixture(autouse=True)
def nothing_may_start(monkeypatch):
    for kind, method in ((threading.Thread, "start"), (BaseProcess, "start")):
        monkeypatch.setattr(kind, method, lambda self: pytest.fail(f"It started {self}."))


def costs_in(frame):
    return [float(word) for word in frame.items["costs"].text.split()]


def test_it_gets_a_default_from_its_data_and_a_sweep_around_it():
    bench = Workbench()
    for scale in (1, 30):
        frame, clouds = PAGE.frame({"scale": scale}, bench), three_clouds(scale)
        assert frame.values["epsilon"] == pytest.approx(clouds.var(), rel=5e-3)
        problems = [Problem(clouds[leg - 1], clouds[leg]) for leg in range(3)]
        expected = [
            sum(solve_sinkhorn(each, epsilon).transport_cost for each in problems)
            for epsilon in frame.values["epsilon"] * np.array([0.1, 1, 10])
        ]
        assert costs_in(frame) == pytest.approx(expected)


def test_live_its_sweep_waits_for_rest_and_then_ends_the_same():
    bench = Workbench()
    for _ in range(3):
        bench.start_frame(at_rest=False)
        assert PAGE.frame({}, bench).items["costs"] is None
    while not bench.is_finished:
        bench.start_frame(at_rest=True)
        frame = PAGE.frame({}, bench)
    assert costs_in(frame) == costs_in(PAGE.frame({}))


def test_its_links_pin_the_default_and_the_axis():
    frame = PAGE.frame({})
    link = link_query(PAGE, frame, None) | {"scale": "2"}
    other = PAGE.frame(read_link(link, PAGE).values)
    assert other.automatic["epsilon"] > 3 * frame.automatic["epsilon"]
    assert (other.values["epsilon"], other.axes) == (frame.values["epsilon"], frame.axes)
