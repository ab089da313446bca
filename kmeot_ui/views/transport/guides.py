"""The small curves above the sliders: the error along each one's range, beside EMD's."""

from dataclasses import replace
from functools import partial
from itertools import permutations

import numpy as np

from kmeot_core import InputError, Problem, solve_emd
from kmeot_core.steps import finish

from ...catalog.clouds import Clouds
from ...catalog.kme import KME, LAM, NU, SIGMA
from ...catalog.method import Method
from ...catalog.methods import EMD, EPSILON, METHODS, SINKHORN
from ...catalog.settings import LIVE_POINTS, Scaled, Values, resolved
from ...drawing.items import Absent, Curve, Sentence
from ...engine.frames import CloudFrame
from ...engine.panels import Guide, Panel, Words
from ...engine.workbench import Workbench
from ..cells import Axis, Cell, Cells, solve_cell

_GUIDED = {"sigma": SIGMA, "epsilon": EPSILON, "lam": LAM, "nu": NU}
GUIDE_PANELS: list[Panel] = [
    *(Guide(f"{name}-guide", name) for name in _GUIDED),
    *map(Words, ("guides", "guides-form")),
]

_ABOUT_ERRORS = "Each small curve is the error along its slider. Lower is better."
_ABOUT_MISSES = (
    "With no error to show, each small curve is how far unseen points land from the target."
)
_STOPS = 13
_FEWEST_POINTS = 8


def held_out_cell(name: str, values: Values, clouds: Clouds | None) -> Cell:
    """Solve on half of each cloud, and move the source's other half. The miss is the cost of
    carrying that on to the target's other half. Then the halves swap.
    """
    assert clouds is not None
    method, problem = METHODS[name], clouds.problem
    random = np.random.default_rng(0)
    rows, columns = (random.permutation(len(cloud)) for cloud in (problem.source, problem.target))

    def half(first: int) -> Problem:
        i, j = rows[first::2], columns[first::2]
        weights = problem.source_weights[i], problem.target_weights[j]
        return Problem(problem.source[i], problem.target[j], *weights, cost=problem.cost)

    misses, converged = [], True
    try:
        for seen, unseen in permutations((half(0), half(1))):
            solution = finish(method.start(Clouds(seen), resolved(values, method.settings, clouds)))
            moved, weights = method.move(solution, unseen.source), unseen.source_weights
            rest = Problem(moved, unseen.target, weights, unseen.target_weights, problem.cost)
            misses.append(solve_emd(rest).transport_cost)
            converged &= solution.converged
    except InputError:
        misses = [np.nan]
    return Cell({"held_out_miss": float(np.mean(misses)), "unmapped": 0}, converged, None)


def _curve(axis: Axis, cells: list[Cell], exact: Cell, metric: str) -> Curve | Absent:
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
        f"{errors[lowest]:.2g}. EMD's level is {level:.2g}.",
    )


def _method_of(setting: Scaled) -> Method:
    return KME if setting in KME.settings else SINKHORN


def _why_none(clouds: Clouds) -> str:
    smallest = min(len(clouds.problem.source), len(clouds.problem.target))
    if clouds.size > LIVE_POINTS:
        return f"Above {LIVE_POINTS} points, the sliders' curves would take too long."
    if clouds.truth is None and smallest < _FEWEST_POINTS:
        return "There are too few points to work out the sliders' curves."
    return ""


def draw_guides(frame: CloudFrame, bench: Workbench) -> None:
    frame.items["guides-form"] = Absent()
    if reason := _why_none(frame.clouds):
        frame.items |= {f"{name}-guide": Absent() for name in _GUIDED}
        frame.items["guides"] = Sentence(reason)
        return
    has_truth, is_full = frame.clouds.truth is not None, frame.values["form"] == "full"
    frame.items["guides"] = Sentence(_ABOUT_ERRORS if has_truth else _ABOUT_MISSES)
    if is_full:
        frame.items["guides-form"] = Sentence("For speed, the curves use KME's “separable” form.")
    metric = "map_error" if has_truth else "held_out_miss"
    quick = replace(frame, values=frame.values | {"form": "separable"}) if is_full else frame
    cells = Cells(quick, bench.extras, solve_cell if has_truth else held_out_cell)
    for name, setting in _GUIDED.items():
        guide = f"{name}-guide"
        # They take some fifty solves, which only a browser that shows them is worth.
        if guide not in (bench.on_screen or ()):
            continue
        axis, exact = Axis.of(setting, setting.ends(frame.automatic), _STOPS), cells.want(EMD, {})
        wanted = [cells.want(_method_of(setting), {name: value}) for value in axis.values]
        found = [cell for cell in wanted if cell]
        frame.items[guide] = None
        if exact and len(found) == len(wanted):
            drawn = axis, found, exact, metric
            frame.items[guide] = bench.remember(guide, drawn, partial(_curve, *drawn))
