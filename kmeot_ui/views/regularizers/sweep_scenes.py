"""Sweeps as pictures: a strip of values, and a map over two settings."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from kmeot_core.basics.checks import Array

from ...drawing.plane import extent_of
from ...drawing.scene import Hotspot, Labels, Layer, Lines, Points, Raster, Scene, outlines
from .sweep_cells import MERITS, METRICS, Axis, Cell

_THUMBNAIL_ARROWS = 60


def _place(axis: Axis, value: float) -> float:
    """Where a value lies along an axis, in cells."""
    values = np.array(axis.values, dtype=float)
    if values[0] > 0 and np.ptp(np.diff(values)) > 0.2 * np.diff(values).max():
        values, value = np.log(values), np.log(max(value, values[0]))
    return float(np.interp(value, values, np.arange(len(values)))) + 0.5


def _mark(cell: Cell | None) -> str:
    if cell is None:
        return "…"
    return "" if cell.converged else " ⚠"


def _text(cell: Cell, metric: str) -> str:
    text, unmapped = f"{round(cell.metrics[metric], 6):.3g}", cell.metrics["unmapped"]
    if unmapped and metric != "unmapped":
        text += f" ✕{unmapped:.0f}"
    return text + _mark(cell)


def strip_scene(
    title: str, axis: Axis, cells: Sequence[Cell | None], now: float, rows: int
) -> Scene:
    """A thumbnail for each value. The fewer rows share the room, the squarer each thumbnail."""
    name, values = axis.name, axis.values
    width, layers = 0.6 * max(rows, 2), list[Layer]()
    for index, (value, cell) in enumerate(zip(values, cells, strict=True)):
        left = index * width
        layers.append(Hotspot((left, left + width, -0.2, 1), {name: value}))
        layers.append(
            Labels(np.array([[left + width / 2, -0.11]]), [axis.label(value) + _mark(cell)])
        )
        if cell and cell.xy:
            x0, x1, y0, y1 = extent_of(*cell.xy[:2])
            scale = min(0.94 * width / (x1 - x0), 1 / (y1 - y0))
            offset = np.array([left + width / 2, 0.5]) - scale * np.array([x0 + x1, y0 + y1]) / 2
            source, target, moved = (scale * xy + offset for xy in cell.xy)
            mapped = np.flatnonzero(~np.isnan(moved[:, 0]))
            drawn = mapped[:: 1 + len(mapped) // _THUMBNAIL_ARROWS]
            layers += [
                Lines(
                    "barycentric map", source[drawn], moved[drawn], "ink", width=0.5, opacity=0.25
                ),
                Points("source", source[mapped], "source", size=1, opacity=0.7),
                Points("target", target, "target", size=1, opacity=0.7),
                Points("moved", moved[mapped], "ink", size=1.1),
            ]
    corners = np.column_stack([(np.arange(len(values)) + 0.02) * width, np.zeros(len(values))])
    nearest = corners[[int(_place(axis, now))]]
    layers += [
        outlines("values", corners, (0.96 * width, 1), "grid", 1),
        outlines("nearest to the slider", nearest, (0.96 * width, 1), "accent", 2),
        Labels(np.array([[-0.04 * width, 0.5]]), [title], "ink", "right", size=13),
    ]
    return Scene(f"{title} along {axis.symbol}", (-0.9 * width, 7 * width, -0.23, 1.04), layers)


def _numbers(cells: Sequence[Cell | None], metric: str, shape: tuple[int, int]) -> Array:
    return np.reshape([cell.metrics[metric] if cell else np.nan for cell in cells], shape)


def map_scene(
    title: str,
    axes: tuple[Axis, Axis],
    metric: str,
    cells: Sequence[Cell | None],
    exact: Sequence[Cell | None],
    now: tuple[float, float],
) -> Scene:
    """`cells` and EMD's `exact` run along the first axis, from the bottom row up."""
    across, up = axes
    xs, ys = across.values, up.values
    shape = len(ys), len(xs)
    numbers, unmapped = _numbers(cells, metric, shape), _numbers(cells, "unmapped", shape)
    known, corners = ~np.isnan(numbers), np.indices(shape)[::-1].transpose(1, 2, 0).astype(float)
    sure = np.reshape([bool(cell and cell.converged) for cell in cells], shape)
    layers: list[Layer] = [
        Hotspot((x, x + 1, y, y + 1), {across.name: xs[x], up.name: ys[y]})
        for y, x in np.ndindex(shape)
    ]
    if known.any():
        logs = np.log(np.where(known, numbers, 0) + (1e-3 * numbers[known].max() or 1))
        shade = np.where(known, (logs - logs[known].min()) / (np.ptp(logs[known]) or 1), 0)
        layers.append(
            Raster(
                METRICS[metric],
                np.where(known, 20 + 235 * shade, 0)[::-1].astype(np.uint8),
                (0, len(xs), 0, len(ys)),
                "plan",
                0.5,
            )
        )
        texts = [_text(cell, metric) for cell in compress(cells, known.flat) if cell]
        layers.append(Labels(corners[known] + 0.5, texts, "ink"))
    # The map error leaves out unmapped points, so dropping the hard ones must win nothing.
    fair = known & sure & (unmapped == 0)
    if metric in MERITS and fair.any():
        wins = fair & (numbers < _numbers(exact, metric, shape) * (1 - 1e-6) - 1e-12)
        best = np.where(fair, numbers, np.inf).argmin()
        layers += [
            outlines("beats EMD", corners[wins] + 0.05, (0.9, 0.9), "truth", 2),
            Labels(corners.reshape(-1, 2)[[best]] + np.array([0.12, 0.5]), ["★"], "ink", size=15),
        ]
    here = np.array([[_place(axis, value) for axis, value in zip(axes, now, strict=True)]])
    layers += [
        outlines("now", np.floor(here), (1, 1), "accent", 3),
        Labels(corners[0] + np.array([0.5, -0.4]), list(map(across.label, xs))),
        Labels(
            corners[:, 0] + np.array([-0.08, 0.5]),
            list(map(up.label, ys)),
            align="right",
        ),
    ]
    return Scene(
        f"{title}: {METRICS[metric]}",
        (-1.1, len(xs) + 0.1, -0.8, len(ys) + 0.1),
        layers,
        equal_aspect=False,
    )
