"""The layers over and under a panel of arrows: potentials, flow and the probe, or its pattern."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from kmeot_core import Adaptation, InputError, Solution
from kmeot_core.baselines.potentials import potential, witness
from kmeot_core.basics.barycentres import barycentres
from kmeot_core.basics.checks import Array, Indices

from ..catalog.edits import EDITS
from ..drawing.items import Absent, Item
from ..drawing.numerals import short
from ..drawing.scene import Flow, Layer, Lines, Points, Raster, Scene
from ..engine.panels import probe_of
from ..engine.settings import Choice
from ..engine.workbench import Workbench
from .frame import CloudFrame
from .looks import ground_of, pattern_in_view
from .scenes.map_scenes import parcels
from .scenes.plane import Plane, square_grid

Result = Solution | Adaptation
TOUCH_SETTINGS = (
    Choice(
        "background",
        "Background",
        "Mass moves where c(x, y) − f(x) − g(y) is least. A witness shows where KME's plan has "
        "too much mass or too little.",
        {
            "none": "nothing",
            "f": "source potential f",
            "g": "target potential g",
            "source-witness": "source's MMD witness",
            "target-witness": "target's MMD witness",
        },
    ),
    EDITS,
)

_FIELD_SIZE, _PARTICLES = 72, 700
_FIELDS = {
    "f": (potential, 0, "potential f"),
    "g": (potential, 1, "potential g"),
    "source-witness": (witness, 0, "source's MMD witness"),
    "target-witness": (witness, 1, "target's MMD witness"),
}


def draw_touchable(
    name: str,
    scene: Scene,
    result: Result,
    colours: Indices,
    frame: CloudFrame,
    bench: Workbench,
    picture: str = "",
) -> None:
    """Put `scene` in the frame with what the settings add, and its probe as an item of its own."""
    pattern, plays = pattern_in_view(frame, bench, picture), bench.pointer.flow

    def layered() -> Scene:
        if pattern:
            ends, title = frame.plane.project(result.transported), scene.title.partition(":")[0]
            warped = pattern.scene(title, ends, ground_of(frame, bench), plays=plays)
            return _on_background(replace(warped, remark=scene.remark), result, frame)
        flow = [_flow(result.plan, colours, frame.plane)] if plays else []
        return _on_background(replace(scene, layers=[*scene.layers, *flow]), result, frame)

    key = scene, frame.values["background"], pattern, plays
    frame.items[name] = bench.remember(f"{name} layers", key, layered)
    at = bench.pointer.probe
    frame.items[probe_of(name)] = Absent() if at is None else _probe(np.array([at]), result, frame)


def _pieces(
    result: Result, frame: CloudFrame, side: int, points: Array
) -> list[tuple[Solution, Indices, Indices]]:
    """Return each solution, with the indices of the points and the targets that it answers for.

    HOT-DA has a solution for each class. A new point takes the class of the nearest source point,
    or on the target's side the cluster of the nearest target point.
    """
    problem = frame.clouds.problem
    if isinstance(result, Solution):
        return [(result, np.arange(len(points)), np.arange(len(problem.target)))]
    groups = (frame.clouds.classes.codes, result.clusters)[side]
    nearest = groups[cdist(points, (problem.source, problem.target)[side]).argmin(axis=1)]
    pieces = [
        (
            result.solution_of(label),
            np.flatnonzero(nearest == (code, cluster)[side]),
            np.flatnonzero(result.clusters == cluster),
        )
        for code, (label, cluster) in enumerate(result.matching.items())
    ]
    return [piece for piece in pieces if len(piece[1])]


def _sent(result: Result, frame: CloudFrame, xy: Array) -> tuple[Array, Array] | None:
    """Return where places on screen go and their weights over the targets, or None if no map."""
    points, problem = frame.plane.lift(xy), frame.clouds.problem
    weights = np.zeros((len(points), len(problem.target)))
    try:
        for solution, rows, columns in _pieces(result, frame, 0, points):
            weights[np.ix_(rows, columns)] = solution.weights_for(points[rows])
    except InputError:
        # A method may still have a map of its own, which weighs no targets.
        with suppress(InputError):
            if isinstance(result, Solution):
                return frame.plane.project(result.transform(points)), weights
        return None
    return frame.plane.project(barycentres(weights, problem.target, problem.cost)), weights


def _on_background(scene: Scene, result: Result, frame: CloudFrame) -> Scene:
    if (background := frame.values["background"]) not in _FIELDS:
        return scene
    function, _, title = _FIELDS[background]
    if (field := _field(background, result, scene, frame)) is None:
        return replace(scene, caption=f"no {function.__name__} to show")
    # The densities' shading would blur the field's.
    layers = [layer for layer in scene.layers if not isinstance(layer, Raster)]
    caption = f"{title}: purple low, green high"
    return replace(scene, layers=[field, *layers], caption=caption, shared=None)


def _field(background: str, result: Result, scene: Scene, frame: CloudFrame) -> Raster | None:
    function, side, _ = _FIELDS[background]
    square, xy = square_grid(scene.extent, _FIELD_SIZE)
    points, values = frame.plane.lift(xy), np.zeros(len(xy))
    for solution, rows, _ in _pieces(result, frame, side, points):
        if (found := function(solution, side, points[rows])) is None:
            return None
        # A witness has a true zero. A potential is known only up to a constant.
        values[rows] = found if function is witness else found - np.median(found)
    # The values are rounded into bands, whose edges read as contours.
    bands = np.round(8 * values / (np.abs(values).max() or 1)) / 8
    levels = (127.5 * (1 + bands)).astype(np.uint8).reshape(_FIELD_SIZE, _FIELD_SIZE)
    return Raster("background", levels, square, "signed", 0.6)


def _flow(plan: Array, colours: Indices, plane: Plane) -> Flow:
    rows, columns, loads = parcels(plan, _PARTICLES)
    sizes = np.minimum(1.2 * np.sqrt(loads), 7)
    return Flow(plane.source, plane.target, rows, columns, colours[rows], sizes)


def _overlay(plane: Plane, layers: list[Layer], caption: str) -> Scene:
    """Return the probe's scene, which is drawn over the picture of the same plane."""
    return replace(plane.scene("probe", layers, description=caption), caption=caption)


def _probe(xy: Array, result: Result, frame: CloudFrame) -> Item:
    plane = frame.plane
    if plane.is_line:
        xy[:, 1] = 1
    layers: list[Layer] = [Points("new point", xy, "source", size=5, opacity=1)]
    if (sent := _sent(result, frame, xy)) is None:
        return _overlay(plane, layers, "no answer for a new point")
    moved, (weights,) = sent
    heavy = np.argsort(weights)[::-1][: min(80, (weights > 2e-3).sum())]
    starts, widths = xy.repeat(len(heavy), 0), 0.2 + 4 * np.sqrt(weights[heavy])
    layers += [
        Lines("weights", starts, plane.target[heavy], "target", width=widths, opacity=0.55),
        Lines("goes to", xy, moved, "ink", width=2, opacity=1, arrows=True),
        Points("lands", moved, "ink", "ring", size=5, opacity=1),
    ]
    perplexity = np.exp(-weights[weights > 0] @ np.log(weights[weights > 0]))
    caption = f"{perplexity:.1f} targets" if weights.any() else "by its fitted map"
    if width := _kernel_width(_pieces(result, frame, 0, plane.lift(xy))[0][0]):
        turn = np.linspace(0, 2 * np.pi, 41)
        height = 0 if plane.is_line else width
        ring = xy + np.column_stack([width * np.cos(turn), height * np.sin(turn)])
        layers.append(Lines("kernel width", ring[:-1], ring[1:], "source", width=1.5))
        caption += f" · kernel width {short(width, 2)}"
    return _overlay(plane, layers, caption)


def _kernel_width(solution: Solution) -> float | None:
    """Return the width of a solution's kernel: σ, or for an entropic method that of exp(−c / ε)."""
    if (epsilon := solution.parameters.get("epsilon")) is None:
        return solution.parameters.get("sigma", solution.parameters.get("width"))
    return (epsilon / 2) ** 0.5 if solution.problem.cost == "sqeuclidean" else epsilon
