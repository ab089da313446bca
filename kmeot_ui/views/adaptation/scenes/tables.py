"""Tables of classes by clusters, and the transport that stands behind one cell of the costs."""

from dataclasses import replace

import numpy as np

from kmeot_core import Adaptation
from kmeot_core.basics.checks import Array, Indices

from ....drawing.numerals import short
from ....drawing.palette import class_colours, cluster_colours, letters
from ....drawing.scene import Hotspot, Labels, Layer, Lines, Points, Raster, Scene, outlines
from ....two_clouds.scenes.map_scenes import coupling_lines, crowding
from ....two_clouds.scenes.plan_scenes import plan_scene, under_their_sources
from ....two_clouds.scenes.plane import Plane, principal_axes
from ..class_names import in_words, short_names
from ..frame import CELL

_NAME_LENGTH = 12
_MOST_SKETCHED, _MOST_NUMBERED = 3, 6
_SKETCHED_POINTS, _INNER_LINES = 20, 200
_CELL_WIDTH = 1.4


def _table(
    title: str, layers: list[Layer], result: Adaptation, order: Indices, remark: str = ""
) -> Scene:
    """Put headings around a table's cells, and frame those that the matching has chosen.

    Classes run down, and the clusters across in the given `order`.
    """
    count = len(order)
    middles, colours = np.arange(count) + 0.5, class_colours(np.arange(count))
    places = np.argsort(order)[list(result.matching.values())]
    corners = np.c_[places * _CELL_WIDTH, count - 1 - np.arange(count)]
    names, size = short_names(result.classes, _NAME_LENGTH), min(13, 130 / count)
    beside, above = (
        np.c_[0 * middles, count - middles],
        np.c_[_CELL_WIDTH * middles, 0 * middles + count],
    )
    return Scene(
        title,
        (0, count * _CELL_WIDTH, 0, count),
        [
            *layers,
            outlines("chosen", corners + 0.03, (_CELL_WIDTH - 0.06, 0.94), colours, 2.4),
            Labels(beside, names, colours, "right", size=size, offset=(-0.5, 0)),
            Labels(
                above, [letters(count)[each] for each in order], "ink", size=size, offset=(0, 0.8)
            ),
        ],
        description=f"A table of classes by clusters. {in_words(result)}",
        margins=(1 + 0.05 * size * max(map(len, names)), 0.3, 0.3, 1.6),
        remark=remark,
    )


def _corners(count: int) -> Array:
    """Return the lower left corner of each cell, in reading order."""
    rows, columns = np.indices((count, count)).reshape(2, -1)
    return np.c_[_CELL_WIDTH * columns, count - 1 - rows]


def _shaded(name: str, shades: Array, texts: list[str]) -> list[Layer]:
    count = len(shades)
    is_numbered = count <= _MOST_NUMBERED
    levels = ((150 if is_numbered else 230) * shades).astype(np.uint8)
    extent = 0, count * _CELL_WIDTH, 0, count
    layers: list[Layer] = [Raster(name, levels, extent, "plan", 0.5 if is_numbered else 1)]
    if is_numbered:
        middles = _corners(count) + np.array([_CELL_WIDTH, 1]) / 2
        layers.append(Labels(middles, texts, "ink", size=14, room=0.9 * _CELL_WIDTH))
    return layers


def _sketches(result: Adaptation, order: Indices, plane: Plane) -> list[Layer]:
    """Draw a miniature of each cell's transport: a few of the class's points and their trips."""
    left, right, bottom, top = plane.extent
    scale = min(0.86 * _CELL_WIDTH / (right - left), 0.86 / (top - bottom))
    middles = _corners(len(order)) + np.array([_CELL_WIDTH, 1]) / 2
    shifts = iter(middles - scale * np.array([left + right, bottom + top]) / 2)
    parts = []
    for code, label in enumerate(result.classes):
        for cluster in order.tolist():
            solution, shift = result.solution_of(label, cluster), next(shifts)
            rows = np.flatnonzero(~solution.unmapped)
            rows = rows[:: 1 + len(rows) // _SKETCHED_POINTS]
            trips = (
                plane.place_sources(solution.problem.source[rows]),
                plane.project(solution.transported[rows]),
            )
            starts, ends = (scale * xy.clip((left, bottom), (right, top)) + shift for xy in trips)
            parts.append((starts, ends, 0 * rows + code, 0 * rows + cluster))
    starts, ends, codes, clusters = map(np.concatenate, zip(*parts, strict=True))
    return [
        Points("class", starts, class_colours(codes), size=1.9),
        Lines("trips", starts, ends, class_colours(codes), width=0.8, opacity=0.45),
        Points("cluster", ends, cluster_colours(clusters), size=1.9),
    ]


def cost_scene(result: Adaptation, order: Indices, plane: Plane) -> Scene:
    count, costs = len(order), result.distances[:, order]
    texts, corners = [short(cost, 2) for cost in costs.flat], _corners(count)
    if count > _MOST_SKETCHED:
        cheapness = (costs.max() - costs) / (np.ptp(costs) or 1)
        layers = _shaded("costs", cheapness**2, texts)
        return _table("Costs", layers, result, order, "Stronger is cheaper.")
    layers = [
        outlines("cells", corners + 0.03, (_CELL_WIDTH - 0.06, 0.94), "grid", 1.2),
        *_sketches(result, order, plane),
        Labels(
            corners + np.array([_CELL_WIDTH - 0.06, 0.04]),
            texts,
            "ink",
            "right",
            size=14,
            offset=(-0.2, 0.7),
        ),
    ]
    return _table("Costs", layers, result, order)


def with_pointer(table: Scene, order: Indices, pointed: tuple[int, int], *, is_live: bool) -> Scene:
    """Mark the cell whose transport is on screen, and let the pointer choose another."""
    count, (code, cluster) = len(order), pointed
    corners = _corners(count)
    marked = corners[[code * count + order.tolist().index(cluster)]]
    layers = [*table.layers, outlines("shown below", marked, (_CELL_WIDTH, 1), "ink", 1.4)]
    if not is_live:
        return replace(table, layers=layers)
    numbers = 1 + count * np.arange(count)[:, None] + order
    layers += [
        Hotspot((x, x + _CELL_WIDTH, y, y + 1), {CELL.name: number}, on_hover=True)
        for (x, y), number in zip(corners.tolist(), numbers.ravel().tolist(), strict=True)
    ]
    return replace(table, layers=layers, hint="Point at a cell.")


def soft_plan_scene(result: Adaptation, order: Indices) -> Scene:
    plan = result.class_plan[:, order]
    layers = _shaded("Γ", plan / plan.max(), [f"{mass:.0%}" for mass in plan.flat])
    return _table("HOT-DA's soft plan Γ", layers, result, order, "The chosen matching is framed.")


def _along_its_length(xy: Array) -> Indices:
    """Order points along their first principal axis."""
    return (
        np.argsort(xy @ principal_axes(xy - xy.mean(axis=0))[0][:, 0])
        if len(xy) > 1
        else np.arange(1)
    )


def inner_scenes(result: Adaptation, pointed: tuple[int, int], plane: Plane) -> dict[str, Scene]:
    """Draw the transport from one class to one cluster, as lines and as a plan."""
    code, cluster = pointed
    inner = result.solution_of(result.classes[code], cluster)
    source, target = plane.place_sources(inner.problem.source), plane.project(inner.problem.target)
    of_class = class_colours(np.full(len(source), code))
    of_cluster = cluster_colours(np.full(len(target), cluster))
    size = 2.8 * crowding(len(plane.source))
    layers: list[Layer] = [
        Points("source", source, of_class, size=size, side="source"),
        Points("target", target, of_cluster, size=size, side="target"),
        coupling_lines(inner.plan, source, target, of_class, _INNER_LINES),
    ]
    order = under_their_sources(_along_its_length(source), inner)
    names = short_names(result.classes, _NAME_LENGTH)[code], letters(len(result.classes))[cluster]
    title, cost = " → ".join(names), f"costs {short(inner.transport_cost, 2)}"
    lines = plane.scene(title, layers, description="Lines from that class to that cluster.")
    return {
        "inner-lines": replace(lines, axis_names=None, remark=cost),
        "inner-plan": replace(plan_scene(title, inner, order), title="Its plan"),
    }
