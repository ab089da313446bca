"""The Papers page's frame: our results beside the published ones."""

import json
from functools import cache, partial
from typing import Any

import numpy as np

from kmeot_core import Problem
from kmeot_core.experiments.generated import gap_race
from kmeot_core.experiments.scores import Row, summarise

from .charts import Series, line_chart
from .clouds import Clouds
from .csv_tables import to_csv
from .frames import Frame, Page
from .plane import Plane
from .reproduce import EXPERIMENTS
from .result_charts import PUBLISHED, RESULTS, beside_published, read_rows, result_charts
from .scene import Absent, Chart, Grid, Item, Legend, Sentence
from .settings import Choice
from .workbench import Workbench

CHARTS = ("first-chart", "second-chart")
_GENERATED = ("gaussians", "moons")
_MARKS = "✕: mean count of unmapped points. ⚠: some runs stopped before they converged."
_ABOUT = {
    "gaussians": (
        "The KME paper's figures 2 and 3, which it gives as curves without numbers. It picks σ by"
        " the test error, and compares with EMD alone."
    ),
    "office-decaf6": (
        "The KME paper's tables 1 and 2, for the two domains whose DeCAF6 features we have. It "
        "tunes on test accuracy. HOT-DA's published figures use other splits."
    ),
    "office-512-features": (
        "The same protocol on ResNet-18 features of all four domains. These are not the paper's "
        "features, so no published figure applies."
    ),
    "moons": (
        "The HOT-DA paper's moons. We have no copy of its table. At 90° each of HOT-DA's runs "
        "scores about 100 or about 0."
    ),
    "digits": (
        "The HOT-DA paper's digits, with rows at unit length and 1-NN. The published figures, "
        "from the authors' notebook, use unscaled rows."
    ),
    "solvers": (
        "The paper proposes Frank-Wolfe for problem (9). Here it races our solvers on this "
        "server: moons at 40°, 100 points, σ = 0.15, λ = ν = 10."
    ),
}


def _start(values: dict[str, Any], bench: Workbench) -> Frame:
    clouds = Clouds(Problem([0], [0]), None, None)  # This page solves nothing of its own.
    return Frame(values, clouds, Plane.of(clouds))


@cache
def _stored(stem: str) -> tuple[list[Row], str]:
    record = json.loads((RESULTS / f"{stem}.json").read_text(encoding="utf-8"))
    seeds = ", ".join(map(str, record["seeds"]))
    return read_rows(RESULTS / f"{stem}.csv"), f"From “{record['command']}”, seeds {seeds}."


def _rerun(stem: str, quick: bool, bench: Workbench) -> tuple[list[Row], str]:
    experiment = EXPERIMENTS[stem]
    jobs = experiment.jobs(None, quick)
    found = [
        scores
        for index, job in enumerate(jobs)
        if (scores := bench.sweep.want((stem, quick, index), job))
    ]
    pooled = partial(summarise, [score for scores in found for score in scores], experiment.best)
    rows = bench.remember("rerun", (stem, quick, len(found)), pooled)
    return (
        rows,
        f"Run here: {len(found)} of the {'quick' if quick else 'whole'} run's {len(jobs)} jobs.",
    )


def _draw(frame: Frame, bench: Workbench) -> None:
    stem, run = frame.values["experiment"], frame.values["run"]
    frame.items |= dict.fromkeys([*CHARTS, "table"], Absent()) | {"legend": Legend(())}
    frame.items["findings"] = Sentence(_ABOUT[stem])
    frame.active += ["run"] * (stem in _GENERATED) + ["panel"] * (stem == "gaussians")
    if stem == "solvers":
        if traces := bench.sweep.want("gap race", gap_race):
            frame.items[CHARTS[0]] = bench.remember("race", traces, partial(_race_chart, traces))
        frame.items["origin"] = Sentence("", progress=bench.sweep_progress)
        frame.script = "# These are timings on the server, which no script would repeat.\n"
        return
    reruns = stem in _GENERATED and run != "stored"
    rows, origin = _rerun(stem, run == "quick", bench) if reruns else _stored(stem)
    frame.items["origin"] = Sentence(f"{origin} {_MARKS}", progress=bench.sweep_progress)
    frame.downloads[f"{stem}.csv"] = lambda: to_csv([Row._fields, *rows])
    frame.script = f"# These results come from the command line.\n# {origin}\n"
    shown = [
        row for row in rows if stem != "gaussians" or row.table == _PANELS[frame.values["panel"]]
    ]
    frame.items |= bench.remember("results", (stem, shown), partial(_items, stem, shown))


def _items(stem: str, rows: list[Row]) -> dict[str, Item]:
    if not rows:
        return {}
    cells: dict[tuple[str, str, str], dict[str, str]] = {}
    for row in sorted(beside_published(stem, rows), key=lambda row: row.table):
        digits = "g" if row.tuning == PUBLISHED else ".3f" if stem == "gaussians" else ".1f"
        marks = f" ✕{row.mean_unmapped:.2g}" * bool(row.mean_unmapped) + " ⚠" * bool(
            row.not_converged
        )
        cells.setdefault((row.table, row.method, row.tuning), {})[row.task] = (
            f"{row.mean:{digits}}{marks}"
        )
    tasks, methods = (
        list(dict.fromkeys(getattr(row, key) for row in rows)) for key in ("task", "method")
    )
    order = sorted(cells, key=lambda key: (key[0], methods.index(key[1])))
    body = tuple((*key, *(cells[key].get(task, "") for task in tasks)) for key in order)
    return dict(zip(CHARTS, result_charts(stem, rows), strict=False)) | {
        "table": Grid(("", "method", "tuning", *tasks), body)
    }


def _race_chart(traces: dict[str, list[tuple[float, float]]]) -> Chart:
    series = []
    for name, trace in traces.items():
        kept = [
            trace[i - 1] for i in np.unique(np.geomspace(1, len(trace), 60).round().astype(int))
        ]
        series.append(
            Series(name, [seconds for seconds, _ in kept], [[max(gap, 1e-12)] for _, gap in kept])
        )
    return line_chart(
        "proven gap against time", series, "seconds", "gap over objective", log_x=True
    )


_PANELS = {
    f"{d}-{key}": f"d = {d}, {where} sample"
    for d in (10, 100, 1000)
    for key, where in (("in", "in"), ("out", "out of"))
}
_CHOICES = [
    Choice(
        "experiment",
        "Show",
        "",
        {
            "office-decaf6": "Office, DeCAF6",
            "office-512-features": "Office, ResNet-18",
            "gaussians": "Gaussians",
            "moons": "Moons",
            "digits": "MNIST and USPS",
            "solvers": "Frank-Wolfe",
        },
    ),
    Choice("panel", "Figure", "", _PANELS, "100-in"),
    Choice(
        "run",
        "Results",
        "A whole run takes several minutes.",
        {"stored": "stored", "quick": "rerun, quick", "whole": "rerun, whole"},
    ),
]
PAPERS = Page("papers", {choice.name: choice for choice in _CHOICES}, _draw, start=_start)
