"""The Dimension page's frame: map error against sample size and against dimension."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from kmeot_core import Problem
from kmeot_core import map_study as study
from kmeot_core.map_study import ESTIMATORS, Trial

from ...catalog.clouds import Clouds
from ...catalog.data_sets import DATA_SETS
from ...catalog.kme import FORM
from ...drawing.graph import Axis
from ...drawing.items import Key, Legend, Refusal, Sentence
from ...drawing.numerals import short
from ...drawing.scene import Layer, Lines, Points, Scene
from ...engine.frames import Frame
from ...engine.page import Exports, Page
from ...engine.panels import Picture, Words
from ...engine.settings import Choice, Switch, Values, by_name
from ...engine.workbench import Workbench
from ...exports.csv_text import Rows, as_file
from ...exports.stored_runs import origin_of
from ...two_clouds.exports.python_script import call
from ...two_clouds.scenes.plane import Plane
from ...two_clouds.verdicts import TIE, against_emd, listed
from .chart import caveats, chart
from .stored import DIMENSIONS, SIZES, STEM, STORED_SETTINGS, Point, stored_trials, trial_rows

AXES = {"dimension": "As the dimension grows", "size": "As the sample grows"}
MEASURES = {
    "in_sample": "error",
    "out_of_sample": "error on new points",
    "condition": "condition number of KME's kernel table",
}
_AWAITED = Refusal("The chart is on its way.", tone="busy")


@dataclass(eq=False)
class DimensionFrame(Frame):
    # The trials of each point that has finished them all.
    trials: dict[Point, list[Trial]] = field(default_factory=dict)


def _fixed(values: Values) -> Point:
    return int(values["at_size"]), int(values["at_dimension"])


def _trials(point: Point, values: Values, bench: Workbench) -> list[Trial] | None:
    """Return the trials of `map_study.study`, each a job of its own, or None until all are done."""

    def want(seed: int, tries: dict[str, int]) -> Trial | None:
        arguments = values["pair"], *point, values["form"], seed
        return bench.sweep.want((*arguments, *tries.values()), study.trial, *arguments, tries)

    tries = study.every_one(0)
    if values["tuning"] == "tuned":
        tuning = [want(study.TUNING_SEED, study.every_one(index)) for index in range(study.TRIES)]
        if None in tuning:
            return None
        tries = study.best_tries(list(filter(None, tuning)))
    trials = [want(seed, tries) for seed in study.SEEDS]
    return None if None in trials else list(filter(None, trials))


def _draw(frame: DimensionFrame, bench: Workbench) -> None:
    values = frame.values
    size, dimension = fixed = _fixed(values)
    lines = {"size": [(m, dimension) for m in SIZES], "dimension": [(size, d) for d in DIMENSIONS]}
    charts = [
        (axis, measure)
        for axis in AXES
        for measure in MEASURES
        if bench.shows(f"{axis}-{measure}-chart")
    ]
    wanted = {fixed, *(point for axis, _ in charts for point in lines[axis])}
    points = sorted(wanted, key=lambda point: (point != fixed, point))
    if has_stored := STORED_SETTINGS.items() <= values.items():
        frame.active.append("rerun")
    if has_stored and not values["rerun"]:
        done, origin = {point: stored_trials()[point] for point in points}, origin_of(STEM)
    else:
        done = {point: trials for point in points if (trials := _trials(point, values, bench))}
        origin = "These results are worked out on this server."
    frame.trials = done
    for axis, measure in charts:
        index = 0 if axis == "size" else 1
        runs = {point[index]: done[point] for point in lines[axis] if point in done}
        name, draw = f"{axis}-{measure}-chart", partial(_chart, runs, measure, axis, fixed)
        frame.items[name] = (
            bench.remember(name, (dict(values), list(runs)), draw) if runs else _AWAITED
        )
    frame.items["pair"] = bench.call("pair", _pair_scene, values["pair"], fixed)
    about = "Lines are means of five draws, and bands their range. Lower is better."
    frame.items["legend"] = Legend((Key(about, "ink", "none"),))
    frame.items["origin"] = Sentence(origin)
    frame.items["findings"] = (
        _findings(done[fixed], fixed, values["measure"])
        if fixed in done
        else Sentence("The draws are being solved.")
    )


def _exports(frame: DimensionFrame) -> Exports:
    values = frame.values
    size, dimension = _fixed(values)
    run = call(
        "map_study.study",
        repr(values["pair"]),
        str(size),
        str(dimension),
        form=values["form"],
        tuned=values["tuning"] == "tuned",
    )
    script = (
        f"from kmeot_core import map_study\n\ntrials = {run}\nfor name in map_study.ESTIMATORS:\n"
        f"    print(name, sum(trial[name].{values['measure']} for trial in trials) / len(trials))\n"
    )
    return Exports(script, {"map-errors.csv": as_file(_table, frame)})


def _table(frame: DimensionFrame) -> Rows:
    settings = {name: frame.values[name] for name in STORED_SETTINGS}
    header, *rows = trial_rows(frame.trials)
    return [[*header, *settings], *([*row, *settings.values()] for row in rows)]


def _chart(runs: dict[int, list[Trial]], measure: str, axis: str, fixed: Point) -> Scene:
    stops: Sequence[int]
    if axis == "size":
        x_name, stops, held = "points in each cloud", SIZES, f"in {fixed[1]} dimensions"
    else:
        x_name, stops, held = "dimension", DIMENSIONS, f"with {fixed[0]} points in each cloud"
    x = Axis.logarithmic(x_name, stops[0] / 1.1, stops[-1] * 1.1, stops)
    y_name = "condition number" if measure == "condition" else "error"
    return chart(f"The {MEASURES[measure]}, {held}", runs, measure, x, y_name)


def _findings(trials: list[Trial], point: Point, measure: str) -> Sentence:
    def mean(name: str, of: str = measure) -> float:
        return float(np.mean([getattr(trial[name], of) for trial in trials]))

    where = f"With {point[0]} points in {point[1]} dimensions"
    if measure == "condition":
        return Sentence(
            "The larger it is, the more the table magnifies rounding errors. It is taken at the "
            "default σ.",
            lead=f"{where}, the condition number is {short(mean('kme'), 2)}.",
        )
    errors = {title: mean(name) for name, title in ESTIMATORS.items() if np.isfinite(mean(name))}
    kme, ranked = errors["KME"], sorted(errors, key=errors.__getitem__)
    beside = (
        f"which is {against_emd(kme, errors['EMD'])[0]}" if "EMD" in errors else "and EMD has none"
    )
    said = f"KME's is {short(kme, 2)}, {beside}."
    if rivals := [title for title in ranked[1:] if errors[title] < (1 - TIE) * kme]:
        each = listed([f"{title} ({short(errors[title], 2)})" for title in rivals])
        said += f" KME is also beaten by {each}."
    if faults := caveats([trial["kme"] for trial in trials]):
        said += f" KME's runs had {faults}."
    kept = f" KME keeps {mean('kme', 'variance'):.0%} of the target's variance."
    best = f"“{ranked[0]}” has the lowest {MEASURES[measure]}, {short(errors[ranked[0]], 2)}"
    return Sentence(said + kept, lead=f"{where}, {best}.")


def _pair_scene(pair: str, point: Point) -> Scene:
    sample = study.PAIRS[pair](*point)
    assert sample.true_map is not None
    truth = sample.true_map(sample.source)
    plane = Plane.of(Clouds(Problem(sample.source, sample.target)))
    layers: list[Layer] = [
        Lines("true map", plane.source, plane.project(truth), "truth", width=0.8, opacity=0.3),
        Points("target", plane.target, "target", size=1.8),
        Points("source", plane.source, "source", size=1.8),
    ]
    description = "The source and the target, with lines for the true map."
    return plane.scene("One sample, projected by PCA", layers, description=description)


_TITLES = {data_set.generate: data_set.title for data_set in DATA_SETS.values()}
_CHOICES = [
    Choice(
        "pair",
        "Data",
        "The paper's two Gaussians are nearly alike. In the others the points must move.",
        {name: _TITLES[generate] for name, generate in study.PAIRS.items()},
    ),
    Choice(
        "at_dimension",
        "Dimension",
        "How many coordinates each point has.",
        {str(d): str(d) for d in DIMENSIONS},
        "100",
    ),
    Choice("at_size", "Points", "Points in each cloud.", {str(m): str(m) for m in SIZES}, "100"),
    Choice("against", "Chart", "What grows along the chart's foot.", AXES),
    Choice(
        "measure",
        "Measure",
        "What the chart's height is.",
        MEASURES | {"condition": "condition number"},
    ),
    Choice(
        "tuning",
        "Tuning",
        "Sinkhorn, KME and the fitted Gaussians each try six settings on an unscored draw.",
        {"tuned": "six tries each", "defaults": "none"},
    ),
]
_RERUN = Switch("rerun", "Work it out afresh", "Instead of showing the stored results.")
DIMENSION = Page(
    "dimension",
    settings=by_name(_CHOICES, [FORM, _RERUN]),
    panels=[
        *(
            Picture(f"{axis}-{measure}-chart", f"The {words} against the {axis}.")
            for axis in AXES
            for measure, words in MEASURES.items()
        ),
        Picture("pair", "One draw of the two clouds."),
        Words("findings", "Which estimate does best at the chosen size and dimension."),
        Words("legend", "The key to the charts."),
        Words("origin", "Where the results come from."),
    ],
    start=lambda values, bench: DimensionFrame(values),
    draw=_draw,
    exports=_exports,
)
