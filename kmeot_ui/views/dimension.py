"""The Dimension page's frame: map error against sample size and against dimension."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, field, fields
from functools import partial

import numpy as np

from kmeot_core import Problem
from kmeot_core import map_study as study
from kmeot_core.map_study import ESTIMATORS, Outcome, Trial

from ..catalog.clouds import Clouds
from ..catalog.data_sets import DATA_SETS
from ..catalog.kme import FORM
from ..catalog.settings import Choice, Values, by_name
from ..drawing.charts import Series, line_chart
from ..drawing.plane import Plane
from ..drawing.scene import Chart, Key, Layer, Legend, Lines, Points, Scene, Sentence
from ..engine.frames import Frame
from ..engine.page import Exports, Page
from ..engine.panels import Picture, Plot, Words
from ..engine.workbench import Workbench
from ..exports.csv_text import as_file
from ..exports.python_script import call

AXES = ("size", "dimension")
SIZES, DIMENSIONS = (10, 20, 50, 100, 200), (2, 10, 100, 1000)
MEASURES = {
    "in_sample": "map error in sample",
    "out_of_sample": "map error on new points",
    "condition": "Gram condition number",
}

Point = tuple[int, int]  # Size and dimension.


@dataclass(eq=False)
class DimensionFrame(Frame):
    # Of the points whose trials are all done.
    trials: dict[Point, list[Trial]] = field(default_factory=dict)


def _fixed(values: Values) -> Point:
    return int(values["at_size"]), int(values["at_dimension"])


def _trials(point: Point, values: Values, bench: Workbench) -> list[Trial] | None:
    """`map_study.study`, a trial at a time."""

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
    points = sorted(
        {*lines["size"], *lines["dimension"]}, key=lambda point: (point != fixed, point)
    )
    done = {point: trials for point in points if (trials := _trials(point, values, bench))}
    frame.trials = done
    for index, (axis, line) in enumerate(lines.items()):
        runs = {point[index]: done[point] for point in line if point in done}
        held = f"d = {dimension}" if axis == "size" else f"{size} points"
        for measure in MEASURES:
            name, chart = f"{axis}-{measure}-chart", partial(_chart, runs, measure, axis, held)
            frame.items[name] = bench.at_rest(name, (dict(values), list(runs)), chart)
    drawn = values["pair"], fixed
    frame.items["pair"] = bench.remember("pair", drawn, partial(_pair_scene, *drawn))
    frame.items["legend"] = Legend(
        (
            Key(
                "Lines: mean of five seeds. Bands: their range. Gram: at the default σ.",
                "ink",
                "none",
            ),
        )
    )
    findings = _findings(done[fixed], fixed) if fixed in done else "Solving."
    progress = None if len(done) == len(points) else len(done) / len(points)
    frame.items["findings"] = Sentence(findings, progress=progress)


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
        "    print(name, sum(trial[name].in_sample for trial in trials) / len(trials))\n"
    )
    return Exports(script, {"map-errors.csv": as_file(_rows, frame.trials)})


def _chart(runs: dict[int, list[Trial]], measure: str, axis: str, held: str) -> Chart:
    series = [
        Series(
            title,
            list(runs),
            [[getattr(trial[name], measure) for trial in trials] for trials in runs.values()],
            [_caveats([trial[name] for trial in trials]) for trials in runs.values()],
        )
        for name, title in ESTIMATORS.items()
    ]
    x_name = "points a side" if axis == "size" else "dimension"
    return line_chart(
        f"{MEASURES[measure]}, {held}",
        series,
        x_name,
        "",
        log_x=True,
        legend=measure == "in_sample",
    )


def _caveats(outcomes: list[Outcome]) -> str:
    stopped = sum(not outcome.converged for outcome in outcomes)
    unmapped = f"{np.mean([outcome.unmapped for outcome in outcomes]):g} unmapped"
    return f"{unmapped} · {stopped} not converged" if stopped else unmapped


def _findings(trials: list[Trial], point: Point) -> str:
    def mean(name: str, measure: str) -> float:
        return float(np.mean([getattr(trial[name], measure) for trial in trials]))

    errors = {name: mean(name, "in_sample") for name in ESTIMATORS}
    rivals = sorted(
        (n for n in errors if n != "kme" and errors[n] <= 1.05 * errors["kme"]),
        key=errors.__getitem__,
    )
    listed = ", ".join(f"{ESTIMATORS[name]} ({errors[name]:.2g})" for name in rivals)
    return (
        f"With {point[0]} points in {point[1]} dimensions, KME's map error is {errors['kme']:.2g} "
        f"({_caveats([trial['kme'] for trial in trials])}) and EMD's {errors['emd']:.2g}. "
        + (
            f"As good as KME, or better: {listed}. "
            if rivals
            else "No other estimator matches KME. "
        )
        + f"KME's moved cloud keeps {mean('kme', 'variance'):.0%} of the target's variance. On new "
        f"points its error is {mean('kme', 'out_of_sample'):.2g}, Sinkhorn's is "
        f"{mean('sinkhorn', 'out_of_sample'):.2g}, and EMD has no answer."
    )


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
    return plane.scene("One draw of the two clouds", layers)


def _rows(done: dict[Point, list[Trial]]) -> Iterator[list[object]]:
    yield ["size", "dimension", "seed", "estimator", *(each.name for each in fields(Outcome))]
    for point, trials in sorted(done.items()):
        for seed, trial in zip(study.SEEDS, trials, strict=True):
            yield from ([*point, seed, name, *astuple(outcome)] for name, outcome in trial.items())


_TITLES = {data_set.generate: data_set.title for data_set in DATA_SETS.values()}
_CHOICES = [
    Choice(
        "pair",
        "Data",
        "The paper's two Gaussians are nearly alike. The last three have curved maps.",
        {name: _TITLES[generate] for name, generate in study.PAIRS.items()},
    ),
    Choice(
        "at_dimension",
        "Dimension",
        "Of the upper row.",
        {str(d): str(d) for d in DIMENSIONS},
        "100",
    ),
    Choice("at_size", "Points", "Of the lower row.", {str(m): str(m) for m in SIZES}, "100"),
    Choice(
        "tuning",
        "Tuning",
        "Sinkhorn, KME and the fitted Gaussians each try six settings on an unscored draw.",
        {"tuned": "six tries each", "defaults": "none"},
    ),
]
DIMENSION = Page(
    "dimension",
    settings=by_name(_CHOICES, [FORM]),
    panels=[
        *(Plot(f"{axis}-{measure}-chart") for axis in AXES for measure in MEASURES),
        Picture("pair"),
        Words("findings"),
        Words("legend"),
    ],
    start=lambda values, bench: DimensionFrame(values),
    draw=_draw,
    exports=_exports,
)
