"""Sweeps as pictures: a strip of values, and a map over two settings."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from kmeot_core.basics.checks import Array

from ...drawing.numerals import short
from ...drawing.scene import Hotspot, Labels, Layer, Points, Raster, Scene, outlines
from ...two_clouds.cells import MERITS, METRICS, Cell, SweepAxis
from ...two_clouds.measures import MEASURES
from ...two_clouds.scenes.map_scenes import crowding
from ...two_clouds.scenes.plane import extent_of

_THUMBNAIL_WIDTH = 1.3


def _place(axis: SweepAxis, value: float) -> float:
    """Return where a value lies along an axis, counted in cells."""
    values = np.array(axis.values, dtype=float)
    if values[0] > 0 and np.ptp(np.diff(values)) > 0.2 * np.diff(values).max():
        values, value = np.log(values), np.log(max(value, values[0]))
    return float(np.interp(value, values, np.arange(len(values)))) + 0.5


def _warnings(cell: Cell) -> str:
    dropped = cell.metrics["unmapped"]
    marks = [f"{dropped:.0f} dropped"] if dropped > 0 else []
    return " ".join([*marks, "⚠"] if cell.shortfall else marks)


def _number(cell: Cell, metric: str) -> str:
    if metric in MEASURES and MEASURES[metric].is_share:
        return MEASURES[metric].spelled(cell.metrics[metric])
    return short(round(cell.metrics[metric], 6))


def _outcome(cell: Cell | None, metric: str) -> str:
    if cell is None:
        return "…"
    if _warnings(cell) or np.isnan(cell.metrics[metric]):
        return _warnings(cell)
    number = short(cell.metrics[metric], 2) if metric in MERITS else _number(cell, metric)
    return f"{METRICS[metric].split()[-1]} {number}"


def _thumbnail(xy: tuple[Array, Array, Array], left: float) -> list[Layer]:
    x0, x1, y0, y1 = extent_of(*xy[:2])
    scale = min(0.94 * _THUMBNAIL_WIDTH / (x1 - x0), 1 / (y1 - y0))
    middle = np.array([left + _THUMBNAIL_WIDTH / 2, 0.5])
    offset = middle - scale * np.array([x0 + x1, y0 + y1]) / 2
    target, moved = (scale * points + offset for points in xy[1:])
    size = 1.3 * crowding(len(target))
    return [
        Points("target", target, "target", size=size, opacity=0.45),
        Points("moved source", moved[~np.isnan(moved[:, 0])], "source", size=size),
    ]


def strip_scene(
    title: str, axis: SweepAxis, cells: Sequence[Cell | None], now: float, metric: str
) -> Scene:
    """Draw a thumbnail of the moved source for each value of one setting."""
    width, labels = _THUMBNAIL_WIDTH, list(map(axis.label, axis.values))
    outcomes, lefts = [_outcome(cell, metric) for cell in cells], width * np.arange(len(cells))
    layers: list[Layer] = []
    for left, value, cell in zip(lefts.tolist(), axis.values, cells, strict=True):
        layers.append(Hotspot((left, left + width, 0, 1), {axis.name: value}))
        if cell and cell.xy:
            layers += _thumbnail(cell.xy, left)
    corners = np.column_stack([lefts + 0.02 * width, 0 * lefts])
    feet, nearest = corners + np.array([0.48 * width, 0]), corners[[int(_place(axis, now))]]
    layers += [
        outlines("values", corners, (0.96 * width, 1), "grid", 1),
        outlines("nearest to the slider", nearest, (0.96 * width, 1), "accent", 2),
        Labels(feet, labels, offset=(0, -0.9), room=width),
        Labels(feet, outcomes, "ink", offset=(0, -2.1), room=width),
    ]
    return Scene(
        f"{title}, as {axis.symbol} grows",
        (0, 7 * width, -0.02, 1.02),
        layers,
        description="; ".join(f"{a}: {b}" for a, b in zip(labels, outcomes, strict=True)),
        margins=(0, 0, 2.8, 0),
    )


def _numbers(cells: Sequence[Cell | None], metric: str, shape: tuple[int, int]) -> Array:
    return np.reshape([cell.metrics[metric] if cell else np.nan for cell in cells], shape)


def map_scene(
    title: str,
    axes: tuple[SweepAxis, SweepAxis],
    metric: str,
    cells: Sequence[Cell | None],
    exact: Sequence[Cell | None],
    now: tuple[float, float],
) -> Scene:
    """Draw a metric over a grid of two settings.

    `cells` and EMD's `exact` run along the first axis, from the bottom row up.
    """
    across, up = axes
    xs, ys = across.values, up.values
    shape = len(ys), len(xs)
    numbers = _numbers(cells, metric, shape)
    known, corners = ~np.isnan(numbers), np.indices(shape)[::-1].transpose(1, 2, 0).astype(float)
    layers: list[Layer] = [
        Hotspot((x, x + 1, y, y + 1), {across.name: xs[x], up.name: ys[y]})
        for y, x in np.ndindex(shape)
    ]
    if known.any():
        logs = np.log(np.where(known, numbers, 0) + (1e-3 * numbers[known].max() or 1))
        shade = np.where(known, (logs - logs[known].min()) / (np.ptp(logs[known]) or 1), 0)
        shading = np.where(known, 20 + 170 * shade, 0)[::-1].astype(np.uint8)
        solved = [cell for cell in compress(cells, known.flat) if cell]
        middles = corners[known] + 0.5
        layers += [
            Raster(METRICS[metric], shading, (0, len(xs), 0, len(ys)), "plan", 0.5),
            Labels(middles, [_number(cell, metric) for cell in solved], "ink", size=13, room=0.85),
            Labels(middles, list(map(_warnings, solved)), "ink", size=10, offset=(0, -1.2), room=1),
        ]
    fair = known & np.reshape([bool(cell and cell.is_fair) for cell in cells], shape)
    remark = ""
    if metric in MERITS and fair.any() and None not in (*cells, *exact):
        wins = fair & (numbers < _numbers(exact, metric, shape) * (1 - 1e-6) - 1e-12)
        best = corners.reshape(-1, 2)[[np.where(fair, numbers, np.inf).argmin()]]
        layers += [
            outlines("beats EMD", corners[wins] + 0.05, (0.9, 0.9), "truth", 2),
            Labels(best + 0.5, ["★"], "ink", size=13, offset=(0, 1)),
        ]
        levels = {cell.metrics[metric] for cell in exact if cell}
        rival = f"EMD's {short(levels.pop(), 4)}" if len(levels) == 1 else "EMD"
        remark = f"{wins.sum()} of {wins.size} cells beat {rival}."
    here = np.array([[_place(axis, value) for axis, value in zip(axes, now, strict=True)]])
    foot, side = corners[0] + np.array([0.5, 0]), corners[:, 0] + np.array([0, 0.5])
    layers += [
        outlines("now", np.floor(here), (1, 1), "accent", 3),
        Labels(foot, [f"{x:g}" for x in xs], offset=(0, -1), room=0.95),
        Labels(side, [f"{y:g}" for y in ys], align="right", offset=(-0.5, 0)),
        Labels(
            np.array([[len(xs) / 2, 0]]), [f"{across.symbol} →"], "ink", size=14, offset=(0, -2)
        ),
        Labels(np.array([[0, len(ys)]]), [f"↑ {up.symbol}"], "ink", size=14, offset=(0, 0.9)),
    ]
    return Scene(
        f"{title}: {METRICS[metric]}",
        (0, len(xs) + 0.05, 0, len(ys)),
        layers,
        description=f"A grid of values of {across.symbol} and {up.symbol}. {remark}",
        equal_aspect=False,
        margins=(4.8, 0, 3.2, 2),
        remark=remark,
    )
