"""The Papers page's frame: our results beside the published ones."""

import json
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from kmeot_core.experiments.generated import gap_race
from kmeot_core.experiments.scores import Summary, summarise

from ...catalog.settings import Choice, by_name
from ...drawing.charts import Series, line_chart
from ...drawing.scene import Absent, Chart, Grid, Item, Sentence
from ...engine.frames import Frame
from ...engine.page import Exports, Page
from ...engine.panels import Plot, Words
from ...engine.workbench import Workbench
from ...exports.csv_text import to_csv
from .reproduce import REPRODUCTIONS
from .result_charts import PUBLISHED, RESULTS, beside_published, read_rows, result_charts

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


@dataclass(eq=False)
class PapersFrame(Frame):
    rows: list[Summary] = field(default_factory=list)
    # Says how the rows were made.
    origin: str = ""


@cache
def _stored(stem: str) -> tuple[list[Summary], str]:
    record = json.loads((RESULTS / f"{stem}.json").read_text(encoding="utf-8"))
    seeds = ", ".join(map(str, record["seeds"]))
    return read_rows(RESULTS / f"{stem}.csv"), f"From “{record['command']}”, seeds {seeds}."


def _rerun(stem: str, quick: bool, bench: Workbench) -> tuple[list[Summary], str]:
    reproduction = REPRODUCTIONS[stem]
    runs = reproduction.runs(None, quick)
    wanted = [bench.sweep.want((stem, quick, index), run) for index, run in enumerate(runs)]
    found = list(filter(None, wanted))
    pooled = partial(
        summarise, [each for measured in found for each in measured], reproduction.best
    )
    rows = bench.remember("rerun", (stem, quick, len(found)), pooled)
    extent = "quick" if quick else "whole"
    return rows, f"Run here: {len(found)} of the {extent} run's {len(runs)} jobs."


def _draw(frame: PapersFrame, bench: Workbench) -> None:
    stem, run = frame.values["experiment"], frame.values["run"]
    frame.items |= dict.fromkeys([*CHARTS, "table"], Absent())
    frame.items["findings"] = Sentence(_ABOUT[stem])
    if stem == "solvers":
        if traces := bench.sweep.want("gap race", gap_race):
            frame.items[CHARTS[0]] = bench.remember("race", traces, partial(_race_chart, traces))
        frame.items["origin"] = Sentence("", progress=bench.sweep_progress)
        return
    if stem in _GENERATED:
        frame.active.append("run")
    reruns = stem in _GENERATED and run != "stored"
    frame.rows, frame.origin = _rerun(stem, run == "quick", bench) if reruns else _stored(stem)
    frame.items["origin"] = Sentence(f"{frame.origin} {_MARKS}", progress=bench.sweep_progress)
    shown = frame.rows
    if stem == "gaussians":
        frame.active.append("panel")
        shown = [row for row in shown if row.table == _PANELS[frame.values["panel"]]]
    frame.items |= bench.remember("results", (stem, shown), partial(_items, stem, shown))


def _exports(frame: PapersFrame) -> Exports:
    stem = frame.values["experiment"]
    if stem == "solvers":
        return Exports("# These are timings on the server, which no script would repeat.\n", {})
    script = f"# These results come from the command line.\n# {frame.origin}\n"
    return Exports(script, {f"{stem}.csv": partial(to_csv, [Summary._fields, *frame.rows])})


def _cell(stem: str, row: Summary) -> str:
    digits = ".3f" if stem == "gaussians" else ".1f"
    text = f"{row.mean:g}" if row.tuning == PUBLISHED else f"{row.mean:{digits}}"
    if row.mean_unmapped:
        text += f" ✕{row.mean_unmapped:.2g}"
    return f"{text} ⚠" if row.not_converged else text


def _items(stem: str, rows: list[Summary]) -> dict[str, Item]:
    if not rows:
        return {}
    cells: dict[tuple[str, str, str], dict[str, str]] = {}
    for row in sorted(beside_published(stem, rows), key=lambda row: row.table):
        cells.setdefault((row.table, row.method, row.tuning), {})[row.task] = _cell(stem, row)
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
PAPERS = Page(
    "papers",
    settings=by_name(_CHOICES),
    panels=[*map(Plot, CHARTS), Words("findings"), Words("table"), Words("origin")],
    start=lambda values, bench: PapersFrame(values),
    draw=_draw,
    exports=_exports,
)
