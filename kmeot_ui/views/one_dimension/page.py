"""The One dimension page's frame, settings and exports."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...catalog import densities
from ...catalog.clouds import Clouds
from ...catalog.data_sets import SEED
from ...catalog.kme import KME
from ...catalog.method import Method
from ...catalog.methods import EMD, METHODS, controls_of
from ...drawing.items import Absent, Item, Refusal, Sentence
from ...engine.page import Exports, Page
from ...engine.panels import Panel, Picture, Words
from ...engine.settings import Choice, DataChoice, Number, Values, by_name
from ...engine.workbench import Workbench
from ...two_clouds.exports.csv_tables import solution_files
from ...two_clouds.exports.python_script import literal, python_script
from ...two_clouds.frame import CloudFrame
from ...two_clouds.scenes.on_a_line import DensityPair, map_scene, plan_scene
from ...two_clouds.scenes.plane import Plane
from ...two_clouds.solving import solve, solve_or_refuse
from . import findings
from .exact_scenes import between_scenes, densities_scene, quantile_scene

COLUMNS = ("left", "middle", "right")
WITH_METHODS = ("plans", "maps")
METHOD_CONTROLS = by_name(controls_of(METHODS.values()))

_TITLES = {name: each.title for name, each in METHODS.items() if each.fixed.get("form") is None}
_SHAPING = ("shapes", "source_share", "target_share", "given", "count", "seed")
_SHARES = [
    Number(
        f"{side}_share",
        f"First {colour} bump",
        f"Its share of the {side}'s mass.",
        default=share,
        low=0.1,
        high=0.9,
        step=0.01,
        poles=("little mass", "most of it"),
    )
    for side, colour, share in (("source", "orange", 0.6), ("target", "blue", 0.35))
]
_SETTINGS: list[Choice | Number] = [
    DataChoice(
        "shapes",
        "Shapes",
        "The densities to start from.",
        {name: title for name, (title, _, _) in densities.SHAPES.items()},
        shaped_by=dict.fromkeys(densities.SHAPES, _SHAPING[1:]),
    ),
    Choice(
        "display",
        "Picture",
        "What stands under the two densities.",
        {"plans": "Plans", "maps": "Maps", "quantiles": "Quantiles", "between": "Move or mix"},
    ),
    Choice(
        "given",
        "The methods are given",
        "Each density cut into equal cells, or points drawn from it at random.",
        {"grid": "the whole densities", "sample": "a random sample"},
    ),
    Number(
        "count",
        "Points",
        "The cells of each density, or the points of each sample.",
        default=60,
        low=10,
        high=120,
        step=1,
        whole=True,
        poles=("few", "many"),
    ),
    replace(SEED, redraws=False),
    *_SHARES,
    Number(
        "level",
        "Share, %",
        "The share of the mass that lies to the left of the place to follow.",
        default=45,
        low=1,
        high=99,
        step=1,
        whole=True,
        poles=("far left", "far right"),
        plays=True,
    ),
    Number(
        "time",
        "Time",
        "How far the source has come on its way to the target.",
        default=0.5,
        low=0,
        high=1,
        step=0.01,
        poles=("source", "target"),
        plays=True,
    ),
    *(
        Choice(name, f"{name.capitalize()} method", "", _TITLES, method)
        for name, method in zip(COLUMNS, (EMD.name, KME.name, "sinkhorn"), strict=True)
    ),
]


@dataclass(eq=False)
class LineFrame(CloudFrame):
    pair: DensityPair


def _data(values: Values) -> tuple[Clouds, Plane, DensityPair]:
    shares = values["source_share"], values["target_share"]
    source, target = densities.densities_of(values["shapes"], values["edits"], shares)
    pair = DensityPair(source, target, values["count"], values["given"] == "sample")
    if pair.is_sample:
        clouds = densities.sampled(source, target, pair.count, values["seed"])
    else:
        clouds = densities.on_a_grid(source, target, pair.count)
    return clouds, Plane.of(clouds), pair


def _start(values: dict[str, Any], bench: Workbench) -> LineFrame:
    shaping = (*_SHAPING, "edits")
    made = bench.remember("data", [values[name] for name in shaping], partial(_data, values))
    return LineFrame(values, *made, shaping=shaping)


def _draw(frame: LineFrame, bench: Workbench) -> None:
    values, pair, display = frame.values, frame.pair, frame.values["display"]
    both, level = (pair.source, pair.target), values["level"] / 100
    frame.active += [s.name for s, each in zip(_SHARES, both, strict=True) if len(each.shares) > 1]
    frame.active += ["seed"] if pair.is_sample else []
    shaded = level if display == "quantiles" else None
    draw = partial(densities_scene, *both, shaded, can_drag=not bench.is_recording)
    frame.items["densities"] = bench.remember("densities", (pair, shaded), draw)
    if bench.shows("quantiles"):
        draw = partial(quantile_scene, *both, level)
        frame.items["quantiles"] = bench.remember("quantiles", (pair, level), draw)
    if bench.shows("moving", "mixing"):
        draw_both = partial(between_scenes, *both, values["time"])
        scenes = bench.remember("between", (pair, values["time"]), draw_both)
        frame.items["moving"], frame.items["mixing"] = scenes
    for column in COLUMNS:
        if bench.shows(*(panel.name for panel in _panels_of(column))):
            _draw_column(column, METHODS[values[column]], frame, bench)
    has_dropped = any(solution.unmapped.any() for solution in frame.solutions.values())
    frame.items["legend"] = findings.legend(display, values["given"], has_dropped=has_dropped)
    frame.items["finding"] = findings.finding(display, values["given"], level)
    frame.tables["densities"] = partial(_records, pair, values["time"])


def _draw_column(column: str, method: Method, frame: LineFrame, bench: Workbench) -> None:
    plan, curve, title, score = (panel.name for panel in _panels_of(column))
    frame.active += method.active_names(frame.values)
    frame.settings_of[column] = method.setting_names
    wanted = [*filter(bench.shows, (plan, curve)), score]
    frame.items |= dict.fromkeys(wanted)
    frame.items[title] = Sentence(method.subtitle, lead=method.title)
    exact, work = solve(EMD, frame, bench).result, solve_or_refuse(method, frame, bench)
    if isinstance(work, Refusal):
        most = method.largest(frame.values)
        offers = {f"Use {most} points": {"count": most}} if frame.clouds.size > most else {}
        frame.items |= dict.fromkeys((plan, curve), Refusal(work.message, offers))
        frame.items[score] = Absent()
    elif exact and (solution := work.result or work.draft):
        finished = work.result is not None
        drawers: dict[str, Callable[[], Item]] = {
            plan: partial(plan_scene, f"{method.title}: the plan", solution, exact, frame.pair),
            curve: partial(map_scene, method.title, solution, frame.pair),
            score: partial(findings.line_score, method, solution, exact, frame, finished=finished),
        }
        for name in wanted:
            frame.items[name] = bench.remember(name, solution, drawers[name])


def _panels_of(column: str) -> list[Panel]:
    return [
        Picture(f"{column}-plan", "The method's plan, with the densities in its margins."),
        Picture(f"{column}-map", "Its map as a curve, over the true one."),
        Words(f"{column}-title", "The method's name."),
        Words(f"{column}-score", "Its error, with a verdict."),
    ]


def _records(pair: DensityPair, time: float) -> Iterator[Values]:
    """Yield a table of the exact curves: densities, their CDFs, true map and interpolations."""
    source, target = pair.source, pair.target
    xs = np.linspace(-densities.HALF_LINE, densities.HALF_LINE, 241).round(2)
    first, last = source.pdf(xs), target.pdf(xs)
    places, heights = densities.displacement_interpolation(source, target, time).T
    columns = {
        "place": xs,
        "source_density": first,
        "target_density": last,
        "source_share_below": source.cdf(xs),
        "target_share_below": target.cdf(xs),
        "true_map": densities.true_map(source, target, xs),
        "moving": np.interp(xs, places, heights, left=0, right=0),
        "mixing": (1 - time) * first + time * last,
    }
    for row in np.column_stack(list(columns.values())).tolist():
        yield dict(zip(columns, row, strict=True)) | {"time": time}


def _exports(frame: LineFrame) -> Exports:
    ending = [
        f"truth = {literal(frame.clouds.truth)}",
        "for name, solution in solutions.items():",
        "    mapped = ~solution.unmapped",
        "    errors = ((solution.transported - truth) ** 2)[mapped, 0]",
        "    weights = problem.source_weights[mapped]",
        '    print(name, "map error", errors @ weights / weights.sum())',
    ]
    return Exports(python_script(frame, ending), solution_files(frame))


ONE_DIMENSION = Page(
    "one-dimension",
    settings=by_name(_SETTINGS, METHOD_CONTROLS.values(), [densities.EDITS]),
    panels=[
        Picture("densities", "Both densities, with a handle on each bump.", touchable=True),
        *(panel for column in COLUMNS for panel in _panels_of(column)),
        Picture("quantiles", "The distribution functions, and the way between two places."),
        Picture("moving", "The displacement interpolation."),
        Picture("mixing", "The plain mixture."),
        Words("finding", "What the picture that display names shows."),
        Words("legend", "The key to that picture."),
    ],
    start=_start,
    draw=_draw,
    exports=_exports,
)
