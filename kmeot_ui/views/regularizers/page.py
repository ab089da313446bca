"""The Regularizers page's frame: the gallery, chosen methods side by side, and sweeps."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from ...catalog.clouds import LIVE_POINTS
from ...catalog.learners import CLASSIFIER
from ...catalog.method import Method
from ...catalog.methods import EMD
from ...drawing.charts import Series, line_chart
from ...drawing.items import Absent, Chart, Refusal, Sentence
from ...drawing.numerals import short
from ...drawing.scene import Scene
from ...engine.page import Page
from ...engine.panels import Panel, Picture, Plot, Words
from ...engine.settings import Slider, symbol_of
from ...engine.workbench import Workbench
from ...two_clouds.cells import MERITS, METRICS, Cell, Cells, SweepAxis, cell_records, solver_for
from ...two_clouds.columns import column_panels, draw_columns, panels_of, solution_exports
from ...two_clouds.deciding.comparison import COMPARISON_PANELS, Trial, draw_comparison
from ...two_clouds.deciding.file_columns import MENUS_PANEL, draw_column_menus
from ...two_clouds.frame import CloudFrame
from ...two_clouds.looks import looks_that_apply
from ...two_clouds.measures import MEASURES
from ...two_clouds.scenes.embedding import embedding_scene
from ...two_clouds.solving import refusal_of, solve_or_refuse
from ...two_clouds.verdicts import listed
from .gallery import GALLERY, draw_gallery, gallery_panels
from .matching import matched_smoothing
from .settings import COLUMNS, VIEW_CONTROLS, Lineup, first_slider
from .sweep_scenes import map_scene, strip_scene

CURVES = {"spread": "smoothing", "marginal_error": "misplaced mass"}
_EVERY_COLUMN = (*COLUMNS, "mapped")
# KME is there in its forms, and Sinkhorn's first steps are a lesson and no rival.
_NOT_COMPARED = ("kme", "truncated")
_SWEEP_PANELS: list[Panel] = [
    *(
        Picture(f"{name}-strip", 'The method at seven values of a setting. Needs view = "strip".')
        for name in COLUMNS
    ),
    Picture("map", 'One method over two settings. Needs view = "map".'),
    *(
        Plot(f"{name}-curve", f'Each method against its {words}. Needs view = "curves".')
        for name, words in CURVES.items()
    ),
]
_EMBEDDING = Picture("embedding", "Both clouds smoothed over σ, and what the second method moves.")
# For each method's title, its cells, each with the setting at which it was solved.
Curves = dict[str, list[tuple[str, Cell]]]


def _start(lineup: Lineup, values: dict[str, Any], bench: Workbench) -> CloudFrame:
    frame = CloudFrame.on_data(values, bench, lineup.on_screen(values, bench).values())
    frame.methods = lineup.methods
    lineup.offer_sweeps(frame)
    return frame


def _draw(lineup: Lineup, frame: CloudFrame, bench: Workbench) -> None:
    values, view = frame.values, frame.values["view"]
    columns = lineup.on_screen(values, bench)
    if view == "gallery":
        frame.active += ["background", *looks_that_apply(frame)]
        draw_gallery(columns, frame, bench)
        return
    unused = [panel for name in _EVERY_COLUMN if name not in columns for panel in panels_of(name)]
    frame.items |= {panel.name: Absent() for panel in (*unused, *_SWEEP_PANELS)}
    in_view = [columns["mapped"]] if view == "map" else columns.values()
    frame.active += [name for method in in_view for name in method.active_names(values)]
    frame.active += VIEW_CONTROLS[view]
    if "accuracy" in (values[name] for name in VIEW_CONTROLS[view]):
        frame.active.append(CLASSIFIER.name)
    if view == "none":
        frame.active += ["background", *looks_that_apply(frame)]
    frame.settings_of = {name: method.setting_names for name, method in columns.items()}
    seen = {
        name: method
        for name, method in columns.items()
        if bench.shows(*(panel.name for panel in panels_of(name)))
    }
    draw_columns(seen, frame, bench)
    if bench.on_screen and _EMBEDDING.name in bench.on_screen:  # Only lessons show it.
        _draw_embedding(columns["second"], frame, bench)
    if bench.pointer.matching:
        methods = list(_usable_columns(lineup, frame).values())
        frame.proposal = matched_smoothing(methods, frame, bench)
    draw_column_menus(frame)
    if view == "compare":
        draw_comparison(_trials(lineup, frame), frame, bench)
    if view in ("none", "compare") or not frame.with_sweeps:
        said = Sentence("")
    elif frame.clouds.size > LIVE_POINTS:
        said = Sentence(f"Sweeps take at most {LIVE_POINTS} points a side. Lower their number.")
    else:
        said = {"strip": _strips, "map": _map, "curves": _curves}[view](lineup, frame, bench)
    frame.items["sweep"] = said


def _draw_embedding(method: Method, frame: CloudFrame, bench: Workbench) -> None:
    work = solve_or_refuse(method, frame, bench)
    if isinstance(work, Refusal):
        frame.items[_EMBEDDING.name] = work
    elif solution := work.result or work.draft:
        sigma = frame.values["sigma"]
        draw = partial(embedding_scene, method.title, solution, frame.plane, sigma)
        frame.items[_EMBEDDING.name] = bench.remember("embedding", (solution, sigma), draw)


def _usable_columns(lineup: Lineup, frame: CloudFrame) -> dict[str, Method]:
    return {
        name: method
        for name, method in lineup.columns(frame.values).items()
        if not refusal_of(method, frame.clouds, frame.values)
    }


def _trials(lineup: Lineup, frame: CloudFrame) -> Iterator[Trial]:
    """Yield a comparison row for every method that can take these points.

    A click on a row puts its method in the last column, unless it is on screen already.
    """
    values, shown = frame.values, lineup.columns(frame.values).values()
    # The slowest of ours is last, to hold up no others.
    for method in sorted(lineup.methods.values(), key=lambda each: each.name == "kme-full"):
        if method.name in _NOT_COMPARED or refusal_of(method, frame.clouds, values):
            continue
        frame.active += method.active_names(values)
        slider = method.active_smoother(values) or first_slider(method)
        applies = slider and slider.name in method.active_names(values)
        setting = f"{symbol_of(slider)} = {values[slider.name]:g}" if slider and applies else ""
        loads = {"view": "none"} | ({} if method in shown else {COLUMNS[-1]: method.name})
        yield Trial(method, {}, setting, loads, is_current=method in shown)


def _axis(slider: Slider, frame: CloudFrame, count: int) -> SweepAxis:
    return SweepAxis.of(slider, frame.axes[slider.name], count)


def _best_of_each(sweeps: Mapping[str, Iterable[Cell | None]]) -> str:
    """Say each method's lowest error among its cells that converged and drop no points."""
    errors = {}
    for title, cells in sweeps.items():
        fair = [cell.metrics["map_error"] for cell in cells if cell and cell.is_fair]
        if fair and np.isfinite(fair).all():
            errors[title] = min(fair)
    if len(errors) < 2:
        return ""
    each = listed([f"{title} {short(error, 2)}" for title, error in errors.items()])
    return f"The lowest errors among these values: {each}."


def _unless_all_failed(cells: list[Cell | None], scene: Scene) -> Scene | Refusal:
    faults = [cell.fault if cell else "" for cell in cells]
    return Refusal(faults[0], tone="warning") if all(faults) else scene


def _strips(lineup: Lineup, frame: CloudFrame, bench: Workbench) -> Sentence:
    metric, rows = frame.values["score"], {}
    cells = Cells(frame, bench.sweep, solver_for(metric))
    for name, method in _usable_columns(lineup, frame).items():
        slider = lineup.strip_slider(method, frame.values)
        if slider and cells.bears_on(method, slider.name):
            axis = _axis(slider, frame, 7)
            rows[method.title] = [cells.want(method, {axis.name: value}) for value in axis.values]
            drawn = method.title, axis, rows[method.title], frame.values[axis.name], metric
            strip = bench.call(f"{name} strip", strip_scene, *drawn)
            frame.items[f"{name}-strip"] = _unless_all_failed(rows[method.title], strip)
    if not rows:
        return Sentence("None of these methods has a setting to sweep. Choose another.")
    rows = {EMD.title: [cells.want(EMD, {})]} | rows
    frame.tables["sweep"] = partial(cell_records, [cell for row in rows.values() for cell in row])
    return Sentence(
        "Orange dots are the source points after their move, over the blue target. The purple "
        f"frame shows where the slider is.{_about(metric)}",
        hint="Click a picture to load its value.",
        lead=_best_of_each(rows) if metric in MERITS and not bench.sweep.missing else "",
    )


def _about(metric: str) -> str:
    if metric not in MEASURES:
        return ""
    measure = MEASURES[metric]
    return f" The {measure.title} is from one split into halves. {measure.meaning}"


def _map(lineup: Lineup, frame: CloudFrame, bench: Workbench) -> Sentence:
    values, metric = frame.values, frame.values["metric"]
    method, cells = lineup.mapped(values), Cells(frame, bench.sweep, solver_for(metric))
    if refusal := refusal_of(method, frame.clouds, values):
        return Sentence(refusal.message)
    if not frame.offered["up"]:
        return Sentence(f"{method.title} has fewer than two settings here. Map another method.")
    across, up = (_axis(slider, frame, 9) for slider in lineup.swept_sliders(values))
    now = values[across.name], values[up.name]
    grid, exact = _map_cells(method, across, up, cells)
    drawn = method.title, (across, up), metric, grid, exact, now
    frame.tables["map"] = partial(cell_records, [*grid, *exact])
    frame.items["map"] = _unless_all_failed(grid, bench.call("map", map_scene, *drawn))
    marks = "The purple frame shows where the sliders are. ⚠ marks a plan that has not converged."
    if metric in MERITS:
        merit = "A green frame beats EMD, and ★ is the best. One that drops points cannot win."
    elif metric in MEASURES:
        merit = f"No cell is marked best.{_about(metric)}"
    else:
        merit = "No cell is marked best, since a plan can lower this number without being better."
    return Sentence(f"{marks} {merit}", hint="Click a cell to load its settings.")


def _map_cells(
    method: Method, across: SweepAxis, up: SweepAxis, cells: Cells
) -> tuple[list[Cell | None], list[Cell | None]]:
    """Return the method's cells and EMD's over the grid of both axes.

    The method's are asked for from the middle outwards, because the corners are slowest.
    """
    grid = [{across.name: x, up.name: y} for y in up.values for x in across.values]
    width, height = len(across.values), len(up.values)

    def steps_from_the_middle(index: int) -> int:
        row, column = divmod(index, width)
        return abs(column - width // 2) + abs(row - height // 2)

    order = sorted(range(len(grid)), key=steps_from_the_middle)
    found = {index: cells.want(method, grid[index]) for index in order[:3]}
    # EMD's cells are not asked for first, because POT is slow to import.
    exact = [cells.want(EMD, changes) for changes in grid]
    found |= {index: cells.want(method, grid[index]) for index in order[3:]}
    return [found[index] for index in range(len(grid))], exact


def _curves(lineup: Lineup, frame: CloudFrame, bench: Workbench) -> Sentence:
    metric = frame.values["score"]
    cells, curves = Cells(frame, bench.sweep, solver_for(metric)), Curves()
    for method in _usable_columns(lineup, frame).values():
        stops: dict[str, dict[str, float]] = {"": {}}
        if slider := first_slider(method):
            axis = _axis(slider, frame, 9)
            stops = {axis.label(value): {axis.name: value} for value in axis.values}
        found = [(label, cells.want(method, changes)) for label, changes in stops.items()]
        if all(faults := [cell.fault if cell else "" for _, cell in found]):
            frame.notes.append(faults[0])
        curves[method.title] = [(label, cell) for label, cell in found if cell and cell.xy]
    for x_metric in CURVES:
        chart = partial(_trade_off, curves, x_metric, metric)
        frame.items[f"{x_metric}-curve"] = bench.at_rest(f"{x_metric} curve", curves, chart)
    said = "Each line follows a method along its first slider. Compare heights at equal smoothing."
    sweeps = {title: [cell for _, cell in curve] for title, curve in curves.items()}
    frame.tables["curves"] = partial(cell_records, [c for cells in sweeps.values() for c in cells])
    if metric not in MERITS:
        return Sentence(said + (_about(metric) or " A lower cost need not mean a better map."))
    lead = "" if bench.sweep.missing else _best_of_each(sweeps)
    return Sentence(f"{said} Lower is better.", lead=lead)


def _remark(label: str, cell: Cell) -> str:
    remark = f"{label} · {cell.metrics['unmapped']:.0f} dropped"
    return f"{remark} · {cell.shortfall}" if cell.shortfall else remark


def _trade_off(curves: Curves, x_metric: str, metric: str) -> Chart:
    in_percent = metric in MEASURES and MEASURES[metric].is_share
    series = [
        Series(
            title,
            [round(cell.metrics[x_metric], 6) for _, cell in curve],
            [[(100 if in_percent else 1) * cell.metrics[metric]] for _, cell in curve],
            [_remark(label, cell) for label, cell in curve],
        )
        for title, curve in curves.items()
    ]
    title = f"The {METRICS[metric]} against {CURVES[x_metric]}"
    x_name, y_name = METRICS[x_metric], METRICS[metric]
    log_x = x_metric == "spread"
    return line_chart(title, series, x_name, y_name, log_x=log_x, in_percent=in_percent)


def regularizers_page(lineup: Lineup) -> Page[CloudFrame]:
    return Page(
        "regularizers",
        settings=lineup.settings(),
        panels=[
            *column_panels(_EVERY_COLUMN),
            *gallery_panels([*GALLERY, *lineup.own]),
            *_SWEEP_PANELS,
            Words("sweep", "What the sweep shows."),
            _EMBEDDING,
            MENUS_PANEL,
            *COMPARISON_PANELS,
        ],
        start=partial(_start, lineup),
        draw=partial(_draw, lineup),
        exports=solution_exports,
        swept=lineup.swept_sliders,
    )
