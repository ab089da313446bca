"""The view of every distance and its pull, as one cloud is dragged away from the other."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from kmeot_core import Problem
from kmeot_core.basics.checks import Array
from kmeot_core.flows.pulls import Reading

from ...drawing.graph import Axis, graph
from ...drawing.items import Item, Key, Legend, Sentence
from ...drawing.numerals import short
from ...drawing.scene import Grip, Labels, Layer, Lines, Points, Raster, Scene, Stroke
from ...engine.panels import Picture, Words
from ...engine.settings import Values
from ...engine.views import View
from ...engine.workbench import Workbench
from ...two_clouds.frame import CloudFrame
from ...two_clouds.scenes.embedding import smoothed
from .gauges import GAUGES, Gauge
from .pairs import WIDEST_GAP, distances_script, problem_at

_GAPS = np.linspace(0, WIDEST_GAP, 25)
_EXTENT = -WIDEST_GAP - 1.7, 1.9, -2.1, 2.1
_LONGEST_ARROW, _SHORTEST_ARROW = 1.9, 0.04
# A net pull below this counts as none.
_SLACK = 0.02
LEGEND = Legend(
    (
        Key("source", "source"),
        Key("target", "target"),
        Key("shading: each cloud smoothed over σ", "muted", "area"),
        Key(
            "the pull: the way to lower that distance fastest. At 1, it falls as fast as the gap.",
            "ink",
            "arrow",
        ),
    )
)


def _curve(gauge: Gauge, pair: str, *setting: float) -> Array:
    if gauge.along:
        return gauge.along(problem_at(pair, 0), _GAPS, *setting)
    distance = gauge.to(problem_at(pair, 0).target, *setting)
    return np.array([distance(problem_at(pair, gap).source)[0] for gap in _GAPS])


def _shading(side: str, xy: Array, sigma: float) -> Raster:
    left, right, bottom, top = _EXTENT
    xs, ys = np.linspace(left, right, 110), np.linspace(top, bottom, 48)
    heights = smoothed(xy, np.ones(len(xy)), sigma, xs, ys)
    levels = (170 * heights / heights.max()).astype(np.uint8)
    return Raster(f"smoothed {side}", levels, _EXTENT, side)


def _clouds_scene(problem: Problem, gap: float, sigma: float) -> Scene:
    foot = _EXTENT[2] + 0.15
    ends = np.array([[-gap, foot], [0, foot]])
    ticks = np.array([0, 0.1])
    layers: list[Layer] = [
        _shading("target", problem.target, sigma),
        Points("target", problem.target, "target", size=3.2, opacity=1),
        _shading("source", problem.source, sigma),
        Points("source", problem.source, "source", size=3.2, opacity=1),
        Lines(
            "gap", np.vstack([ends[:1], ends - ticks]), np.vstack([ends[1:], ends + ticks]), "ink"
        ),
        Labels(ends.mean(axis=0)[None], [f"gap {gap:g}"], "ink", size=13, offset=(0, -0.9)),
        Grip(_EXTENT, "gap", -1),
    ]
    return Scene(
        "The two clouds",
        _EXTENT,
        layers,
        description=f"The orange cloud's centre lies {gap:g} to the left of the blue one's.",
        margins=(0, 0, 1.4, 0),
        hint="Drag the orange one left and right.",
    )


def _curves_scene(curves: dict[str, Array], readings: dict[str, Reading], gap: float) -> Scene:
    x, y = Axis.even("gap", 0, WIDEST_GAP), Axis.even("distance", 0, 6.5, 4)
    named = [
        Stroke(each.short, np.c_[_GAPS, curves[name]], each.colour, dashed=name == "sinkhorn")
        for name, each in GAUGES.items()
    ]
    now: list[Layer] = [Stroke("now", np.array([[gap, 0], [gap, y.high]]), "muted", width=1)]
    now += [
        Points(GAUGES[name].short, np.array([[gap, value]]), GAUGES[name].colour, size=4.5)
        for name, (value, _) in readings.items()
        if value <= y.high
    ]
    ends = ", ".join(
        f"{GAUGES[name].short} {short(curve[-1], 2)}" for name, curve in curves.items()
    )
    description = f"Five distances against the gap. At the widest they are: {ends}."
    return graph("Each distance as the gap grows", x, y, now, description=description, named=named)


def towards_the_target(pull: Array) -> float:
    """Return the net pull on the whole cloud, which is the slope of that distance's curve."""
    return float(pull[:, 0].mean())


def _pull_items(gauge: Gauge, problem: Problem, reading: Reading) -> dict[str, Item]:
    (value, pull), source = reading, problem.source
    lengths = np.linalg.norm(pull, axis=1)
    shown, shortening = lengths > _SHORTEST_ARROW, min(1, _LONGEST_ARROW / (lengths.max() or 1))
    tips, centre = source + shortening * pull, float(source[:, 0].mean())
    layers: list[Layer] = [
        Points("target", problem.target, "target", size=2.6, opacity=0.6),
        Lines("pull", source[shown], tips[shown], gauge.colour, opacity=0.8, arrows=True),
        Points("source", source, "source", size=2.6, opacity=1),
    ]
    net = towards_the_target(pull)
    said = f"Pull towards blue: {net:.2f}" if net >= _SLACK else "No net pull towards blue"
    meaning = gauge.meaning if shortening == 1 else f"{gauge.meaning} Arrows are shortened."
    extent = centre - 1.7, centre + 3.1, -1.9, 1.9
    title = f"{gauge.title}: {value:.2f}"
    scene = Scene(title, extent, layers, description=f"Arrows on points. {said}.")
    return {f"{gauge.name}-pull": scene, f"{gauge.name}-note": Sentence(meaning, lead=f"{said}.")}


def _finding(readings: dict[str, Reading]) -> Sentence:
    by_transport, by_kernel = (towards_the_target(readings[k][1]) for k in ("wasserstein", "mmd"))
    lead = "Here W₂ pulls the orange cloud as a whole towards blue, and MMD does not."
    is_slack = by_kernel < _SLACK <= by_transport
    return Sentence(
        "MMD compares smoothed clouds place by place, and W₂ measures how far the mass must "
        "travel.",
        lead=lead if is_slack else "",
    )


def _records(curves: dict[str, Array], values: Values) -> Iterator[Values]:
    for index, gap in enumerate(_GAPS.tolist()):
        distances = {name: float(curve[index]) for name, curve in curves.items()}
        yield {"gap": gap, **distances, "sigma": values["sigma"], "epsilon": values["epsilon"]}


def _draw(frame: CloudFrame, bench: Workbench) -> None:
    values, problem = frame.values, frame.clouds.problem
    pair, gap, sigma = values["clouds"], values["gap"], values["sigma"]
    readings, curves = {}, {}
    for name, gauge in GAUGES.items():
        setting = gauge.arguments(values)
        key = problem, *setting
        readings[name] = bench.call(name, gauge.read, *key)
        curves[name] = bench.call(f"{name} curve", _curve, gauge, pair, *setting)
        items = partial(_pull_items, gauge, problem, readings[name])
        frame.items |= bench.remember(f"{name} items", key, items)
    frame.items |= {
        "clouds": bench.call("clouds scene", _clouds_scene, problem, gap, sigma),
        "curves": _curves_scene(curves, readings, gap),
        "finding": _finding(readings),
    }
    frame.tables["distances-by-gap"] = partial(_records, curves, values)


VIEW = View(
    "As the clouds part",
    sliders=["gap", "sigma", "epsilon"],
    panels=[
        Picture("clouds", "The two clouds, smoothed. Dragging changes the gap."),
        Picture("curves", "Every distance against the gap."),
        *(Picture(f"{name}-pull", "That distance, and its pull on each point.") for name in GAUGES),
        *(
            Words(f"{name}-note", "Its pull on the whole cloud, and its meaning.")
            for name in GAUGES
        ),
        Words("finding", "Whether MMD still sees the gap."),
    ],
    draw=_draw,
    script=distances_script,
    worth_keeping=["gap"],
)
