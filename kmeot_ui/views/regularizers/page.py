"""The Regularizers page's frame: up to four methods side by side, and sweeps of their settings."""

from functools import partial
from typing import Any

from ...catalog.method import Method
from ...catalog.methods import EMD, METHODS
from ...catalog.settings import LIVE_POINTS
from ...drawing.charts import Series, line_chart
from ...drawing.scene import Absent, Chart, Sentence
from ...engine.frames import CloudFrame
from ...engine.page import Page
from ...engine.panels import Panel, Picture, Plot, Words
from ...engine.solving import refusal_of
from ...engine.workbench import Workbench
from ..columns import column_panels, draw_columns, solution_exports
from .settings import (
    COLUMNS,
    SETTINGS,
    SWEEPABLE,
    VIEW_CONTROLS,
    columns_of,
    first_slider,
    methods_on_screen,
    strip_slider,
    swept_sliders,
)
from .sweep_cells import MERITS, METRICS, Axis, Cell, Cells, symbol
from .sweep_scenes import map_scene, strip_scene

CURVES = ("spread", "marginal_error")
_SWEEP_PANELS: list[Panel] = [
    *(Picture(f"{name}-strip") for name in COLUMNS),
    Picture("map"),
    *(Plot(f"{name}-curve") for name in CURVES),
]
# For each method's title, its cells, each with the setting at which it was solved.
Curves = dict[str, list[tuple[str, Cell]]]


def _start(values: dict[str, Any], bench: Workbench) -> CloudFrame:
    return CloudFrame.on_data(values, bench, methods_on_screen(values))


def _draw(frame: CloudFrame, bench: Workbench) -> None:
    values, columns = frame.values, columns_of(frame.values)
    view = values["view"]
    frame.items |= {f"{name}-arrows": Absent() for name in COLUMNS}
    frame.items |= {panel.name: Absent() for panel in _SWEEP_PANELS}
    frame.items |= {f"{name}-effect": Sentence(method.effect) for name, method in columns.items()}
    frame.active += [name for method in methods_on_screen(values) for name in method.setting_names]
    frame.active += [setting.name for setting in VIEW_CONTROLS[view]]
    draw_columns(columns, frame, bench, compact=view != "none")
    if view == "none" or not frame.with_sweeps:
        said = ""
    elif frame.clouds.size > LIVE_POINTS:
        said = f"Sweeps take at most {LIVE_POINTS} points a side."
    else:
        said = {"strip": _strips, "map": _map, "curves": _curves}[view](frame, bench)
    frame.items["sweep"] = Sentence(said, progress=bench.sweep_progress)


def _usable_columns(frame: CloudFrame) -> dict[str, Method]:
    return {
        name: method
        for name, method in columns_of(frame.values).items()
        if not refusal_of(method, frame.clouds, frame.values)
    }


def _strips(frame: CloudFrame, bench: Workbench) -> str:
    cells, strips = Cells(frame, bench), {}
    for name, method in _usable_columns(frame).items():
        slider = strip_slider(method, frame.values)
        if slider and cells.bears_on(method, slider.name):
            strips[name] = method, Axis.of(slider, frame, 7)
    for name, (method, axis) in strips.items():
        found = [cells.want(method, {axis.name: value}) for value in axis.values]
        drawn = method.title, axis, found, frame.values[axis.name], len(strips)
        frame.items[f"{name}-strip"] = bench.remember(
            f"{name} strip", drawn, partial(strip_scene, *drawn)
        )
    if not strips:
        return "That setting bears on none of these methods or points."
    return "Black or white dots are the moved points; ⚠ did not converge. Click a value to load it."


def _map(frame: CloudFrame, bench: Workbench) -> str:
    values, cells = frame.values, Cells(frame, bench)
    method, metric = METHODS[values["mapped"]], values["metric"]
    across, up = (Axis.of(SWEEPABLE[values[name]], frame, 9) for name in ("across", "up"))
    if refusal := refusal_of(method, frame.clouds, values):
        return refusal.message
    usable = [name for name in SWEEPABLE if cells.bears_on(method, name)]
    if across == up or across.name not in usable or up.name not in usable:
        symbols = ", ".join(symbol(SWEEPABLE[name]) for name in usable)
        return f"Choose two different settings that bear on {method.title}: {symbols}."
    if metric == "map_error" and frame.clouds.truth is None:
        return "These points have no known true map. Choose another metric, or other data."
    now = values[across.name], values[up.name]
    drawn = method.title, (across, up), metric, *_map_cells(method, across, up, cells), now
    frame.items["map"] = bench.remember("map", drawn, partial(map_scene, *drawn))
    marks = "Purple frame: where the sliders are · ✕ unmapped points · ⚠ not converged"
    if metric in MERITS:
        marks += " · ★ best · green frame: beats EMD. A cell with ✕ or ⚠ cannot win."
    else:
        marks += ". No cell is marked best, since a plan can lower this without being better."
    return f"{marks} Click a cell to load it."


def _map_cells(
    method: Method, across: Axis, up: Axis, cells: Cells
) -> tuple[list[Cell | None], list[Cell | None]]:
    """The method's and EMD's. They are asked for from the middle outwards: corners are slowest."""
    grid = [{across.name: x, up.name: y} for y in up.values for x in across.values]
    width, height = len(across.values), len(up.values)

    def steps_from_the_middle(index: int) -> int:
        row, column = divmod(index, width)
        return abs(column - width // 2) + abs(row - height // 2)

    order = sorted(range(len(grid)), key=steps_from_the_middle)
    found = {index: cells.want(method, grid[index]) for index in order[:3]}
    exact = [cells.want(EMD, changes) for changes in grid]  # Not first: POT is slow to import.
    found |= {index: cells.want(method, grid[index]) for index in order[3:]}
    return [found[index] for index in range(len(grid))], exact


def _curves(frame: CloudFrame, bench: Workbench) -> str:
    metric = "transport_cost" if frame.clouds.truth is None else "map_error"
    cells, curves = Cells(frame, bench), Curves()
    for method in _usable_columns(frame).values():
        stops: dict[str, dict[str, float]] = {"": {}}
        if slider := first_slider(method):
            axis = Axis.of(slider, frame, 9)
            stops = {axis.label(value): {axis.name: value} for value in axis.values}
        found = ((label, cells.want(method, changes)) for label, changes in stops.items())
        curves[method.title] = [(label, cell) for label, cell in found if cell and cell.xy]
    for x_metric in CURVES:
        chart = partial(_trade_off, curves, x_metric, metric)
        frame.items[f"{x_metric}-curve"] = bench.at_rest(f"{x_metric} curve", curves, chart)
    said = "Each method along its first slider: compare heights at equal smoothing."
    if metric == "map_error":
        return said
    return f"{said} These points have no true map, so this is the cost."


def _remark(label: str, cell: Cell) -> str:
    remark = f"{label} · {cell.metrics['unmapped']:.0f} unmapped"
    return remark if cell.converged else f"{remark} · not converged"


def _trade_off(curves: Curves, x_metric: str, metric: str) -> Chart:
    series = [
        Series(
            title,
            [round(cell.metrics[x_metric], 6) for _, cell in curve],
            [[cell.metrics[metric]] for _, cell in curve],
            [_remark(label, cell) for label, cell in curve],
        )
        for title, curve in curves.items()
    ]
    title = f"{METRICS[metric]} against {METRICS[x_metric]}"
    return line_chart(title, series, METRICS[x_metric], METRICS[metric], log_x=x_metric == "spread")


REGULARIZERS = Page(
    "regularizers",
    settings=SETTINGS,
    panels=[
        *column_panels(COLUMNS),
        *(Words(f"{name}-effect") for name in COLUMNS),
        *_SWEEP_PANELS,
        Words("sweep"),
    ],
    start=_start,
    draw=_draw,
    exports=solution_exports,
    swept=swept_sliders,
)
