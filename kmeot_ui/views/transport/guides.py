"""The small curves above the sliders: the error along each one's range, beside EMD's."""

from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np

from kmeot_core.assessment import FEWEST_POINTS

from ...catalog.clouds import LIVE_POINTS, Clouds
from ...catalog.kme import KME, LAM, NU, SIGMA
from ...catalog.methods import EMD, EPSILON, SINKHORN
from ...drawing.items import Absent, Curve, Sentence
from ...drawing.numerals import short
from ...engine.panels import Guide, Panel, Words
from ...engine.workbench import Workbench
from ...two_clouds.cells import Cell, Cells, SweepAxis, cell_records, held_out_cell, solve_cell
from ...two_clouds.frame import CloudFrame

# Each guide's slider, by the name of its panel.
_GUIDED = {f"{setting.name}-guide": setting for setting in (SIGMA, EPSILON, LAM, NU)}
GUIDE_PANELS: list[Panel] = [
    *(Guide(guide, setting.name) for guide, setting in _GUIDED.items()),
    Words("guides", "What the small curves above the sliders show."),
    Words("guides-form", "Which form of KME those curves use."),
]

_ABOUT_ERRORS = "Curves show the error."
_ABOUT_MISSES = "Curves show how far unseen points land from the target."
_STOPS = 13


def _curve(axis: SweepAxis, cells: list[Cell], exact: Cell, metric: str) -> Curve | Absent:
    errors, level = np.array([cell.metrics[metric] for cell in cells]), exact.metrics[metric]
    if not level > 0 or np.isnan(errors).all():
        return Absent()
    lowest = int(np.nanargmin(errors))
    return Curve(
        axis.values,
        tuple(None if np.isnan(error) else float(error) for error in errors),
        tuple(not cell.is_fair for cell in cells),
        level,
        f"Along this slider the curve is lowest at {axis.label(axis.values[lowest])}, where it is "
        f"{short(errors[lowest], 2)}. EMD's level is {short(level, 2)}.",
    )


def _why_none(clouds: Clouds) -> str:
    smallest = min(len(clouds.problem.source), len(clouds.problem.target))
    if clouds.size > LIVE_POINTS:
        return f"Above {LIVE_POINTS} points, the sliders' curves would take too long."
    if clouds.truth is None and smallest < FEWEST_POINTS:
        return "There are too few points to work out the sliders' curves."
    return ""


def draw_guides(frame: CloudFrame, bench: Workbench) -> None:
    frame.items["guides-form"] = Absent()
    if reason := _why_none(frame.clouds):
        frame.items |= dict.fromkeys(_GUIDED, Absent())
        frame.items["guides"] = Sentence(reason)
        return
    if not bench.shows(*_GUIDED):
        frame.items["guides"] = Absent()
        return
    has_truth, is_full = frame.clouds.truth is not None, frame.values["form"] == "full"
    frame.items["guides"] = Sentence(_ABOUT_ERRORS if has_truth else _ABOUT_MISSES)
    if is_full:
        frame.items["guides-form"] = Sentence("For speed, the curves use KME's “separable” form.")
    metric = "map_error" if has_truth else "held_out_fit"
    quick = replace(frame, values=frame.values | {"form": "separable"}) if is_full else frame
    cells = Cells(quick, bench.extras, solve_cell if has_truth else held_out_cell)
    every_cell: list[Cell | None] = []
    for guide, setting in _GUIDED.items():
        # The curves take some fifty solves, so only a browser that shows them gets them.
        if guide not in (bench.on_screen or ()):
            continue
        axis = SweepAxis.of(setting, setting.ends(frame.automatic), _STOPS)
        exact = cells.want(EMD, {})
        method = KME if setting in KME.settings else SINKHORN
        wanted = (cells.want(method, {setting.name: value}) for value in axis.values)
        # No extras are handed out while the page is unfinished, so one missing cell says enough.
        asked = wanted if bench.progress is None else takewhile(bool, wanted)
        found = [cell for cell in asked if cell]
        frame.items[guide] = None
        every_cell += [exact, *found]
        frame.tables["slider-curves"] = partial(cell_records, every_cell)
        if exact and len(found) == len(axis.values):
            frame.items[guide] = bench.call(guide, _curve, axis, found, exact, metric)
