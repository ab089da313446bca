"""The Papers page's frame: our results beside the published ones."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain

import numpy as np

from kmeot_core.experiments.generated import RACE_SETTINGS, gap_race
from kmeot_core.experiments.images import IN_SAMPLE, LEFT_OVER, OUT_OF_SAMPLE, STEPS, WHOLE
from kmeot_core.experiments.scores import Summary, summarise

from ...drawing.charts import Series, line_chart
from ...drawing.items import Absent, Chart, Grid, Item, Sentence
from ...drawing.numerals import short
from ...engine.frames import Frame
from ...engine.page import Exports, Page
from ...engine.panels import Plot, Words
from ...engine.settings import Choice, Values, by_name
from ...engine.workbench import Workbench
from ...exports.csv_text import to_csv
from ...exports.stored_runs import RESULTS, origin_of
from .conclusions import Traces, about_accuracies, about_errors, about_the_race
from .reproduce import REPRODUCTIONS
from .result_charts import PUBLISHED, beside_published, read_rows, result_charts

CHARTS = ("first-chart", "second-chart")
_GENERATED = ("gaussians", "moons")
_ABOUT = {
    "gaussians": (
        "These are the KME paper's figures 2 and 3, which it gives as curves without numbers. It "
        "picks σ by the test error, and compares with EMD alone. Lower is better."
    ),
    "office-decaf6": (
        "A classifier learns on photographs from one camera, and is tested on another's: D is a "
        "digital camera and W a webcam. The two are so alike that adapting hardly helps."
    ),
    "office-512-features": (
        "A classifier learns on photographs from one of four collections, and is tested on "
        "another's. These ResNet-18 features are not the paper's, so no published figure applies."
    ),
    "moons": (
        "A classifier learns on two moons, and is tested on turned ones, as in the HOT-DA paper. "
        "OT-GL (group lasso), JDOT and MADAOT are its rivals. We have no copy of its table. At "
        "90° each of HOT-DA's runs scores about 100 or about 0."
    ),
    "digits": (
        "A classifier learns on one collection of handwritten digits, and is tested on another, as "
        "in the HOT-DA paper. We scale each image to unit length, and its authors do not."
    ),
    "solvers": (
        "The KME paper proposes the Frank-Wolfe algorithm for its problem (9). Here it races our "
        "solvers on this server: moons at 40°, 100 points, σ = 0.15, λ = ν = 10. The gap bounds "
        "how far a solver still is from the optimum."
    ),
}


_OFFICE = ("office-decaf6", "office-512-features")
_PROTOCOLS = {"few": (IN_SAMPLE, OUT_OF_SAMPLE, LEFT_OVER), "whole": (WHOLE, STEPS)}
_ABOUT_PROTOCOLS = {
    "few": (
        "OTLin and OTKer are the KME paper's rivals. Like that paper, a tuned run takes the best "
        "of several settings."
    ),
    "whole": (
        "JDOT is one of the HOT-DA paper's rivals. HOT-DA finds clusters in the target, matches "
        "the classes to them, and maps each class onto its cluster. It can score more than its "
        "clustering, because the map keeps apart two classes that share a cluster."
    ),
}
_INCONCLUSIVE = {
    "quick": Sentence("A quick run has too few points and seeds for any conclusion."),
    "whole": Sentence("The run is not finished yet."),
}


@dataclass(eq=False)
class PapersFrame(Frame):
    rows: list[Summary] = field(default_factory=list)
    # How the rows were made.
    origin: str = ""


@cache
def _stored(stem: str) -> tuple[list[Summary], str]:
    return read_rows(RESULTS / f"{stem}.csv"), origin_of(stem)


def _rerun(stem: str, extent: str, bench: Workbench) -> tuple[list[Summary], str]:
    reproduction = REPRODUCTIONS[stem]
    runs = reproduction.runs(None, extent == "quick")
    wanted = [bench.sweep.want((stem, extent, index), run) for index, run in enumerate(runs)]
    found = list(filter(None, wanted))
    pooled = partial(summarise, chain.from_iterable(found), reproduction.best)
    rows = bench.remember("rerun", (stem, extent, len(found)), pooled)
    return rows, f"Run here: {len(found)} of the {extent} run's {len(runs)} jobs."


def _draw(frame: PapersFrame, bench: Workbench) -> None:
    stem, run = frame.values["experiment"], frame.values["run"]
    frame.items |= dict.fromkeys([*CHARTS, "table"], Absent())
    frame.items |= {"about": Sentence(_ABOUT[stem]), "origin": Sentence("")}
    if stem == "solvers":
        frame.items["findings"] = Sentence("The race is on.")
        if traces := bench.sweep.want("gap race", gap_race):
            frame.items[CHARTS[0]] = bench.call("race", _race_chart, traces)
            frame.items["findings"] = about_the_race(traces)
            frame.tables["solver-race"] = partial(_race_records, traces)
        return
    if stem in _GENERATED:
        frame.active.append("run")
    if stem in _OFFICE:
        frame.active.append("protocol")
        frame.items["about"] = Sentence(
            f"{_ABOUT[stem]} {_ABOUT_PROTOCOLS[frame.values['protocol']]}"
        )
    reruns = stem in _GENERATED and run != "stored"
    frame.rows, frame.origin = _rerun(stem, run, bench) if reruns else _stored(stem)
    if stem == "gaussians":
        frame.active.append("panel")
        if not bench.sweep.missing:  # A quick run leaves some figures out.
            tables = {row.table for row in frame.rows}
            frame.offer("panel", [name for name, table in _PANELS.items() if table in tables])
    shown, origin = _of_the_figure(frame.rows, frame.values), frame.origin
    if not shown:
        shown = _of_the_figure(_stored(stem)[0], frame.values)
        origin += " Until it reaches this figure, you see the stored results."
    frame.items["origin"] = Sentence(origin)
    frame.items |= bench.call("results", _items, stem, shown)
    if reruns and (run == "quick" or bench.sweep.missing):
        frame.items["findings"] = _INCONCLUSIVE[run]


def _of_the_figure(rows: list[Summary], values: Values) -> list[Summary]:
    if values["experiment"] in _OFFICE:
        return [row for row in rows if row.table in _PROTOCOLS[values["protocol"]]]
    if values["experiment"] != "gaussians":
        return rows
    return [row for row in rows if row.table == _PANELS[values["panel"]]]


def _exports(frame: PapersFrame) -> Exports:
    stem = frame.values["experiment"]
    if stem == "solvers":
        return Exports("# These are timings on the server, which no script would repeat.\n", {})
    script = f"# These results come from the command line.\n# {frame.origin}\n"
    rows = beside_published(stem, frame.rows)
    return Exports(script, {f"{stem}.csv": partial(to_csv, [Summary._fields, *rows])})


def _cell(stem: str, row: Summary) -> str:
    digits = ".3f" if stem == "gaussians" else ".1f"
    text = f"{row.mean:g}" if row.tuning == PUBLISHED else f"{row.mean:{digits}}"
    if row.mean_unmapped:
        text += f" ✕{short(row.mean_unmapped, 2)}"
    return f"{text} ⚠" if row.not_converged else text


def _items(stem: str, rows: list[Summary]) -> dict[str, Item]:
    cells: dict[tuple[str, str, str], dict[str, str]] = {}
    compared = beside_published(stem, rows)
    for row in sorted(compared, key=lambda row: row.table):
        cells.setdefault((row.table, row.method, row.tuning), {})[row.task] = _cell(stem, row)
    tasks = list(dict.fromkeys(row.task for row in rows))
    methods = list(dict.fromkeys(row.method for row in rows))
    order = sorted(cells, key=lambda key: (key[0], methods.index(key[1])))
    body = tuple((*key, *(cells[key].get(task, "") for task in tasks)) for key in order)
    return dict(zip(CHARTS, result_charts(stem, rows), strict=False)) | {
        "table": Grid(("", "method", "tuning", *tasks), body),
        "findings": about_errors(rows) if stem == "gaussians" else about_accuracies(compared),
    }


def _race_records(traces: Traces) -> Iterator[Values]:
    for name, trace in traces.items():
        for seconds, gap in trace:
            yield {"solver": name, "seconds": seconds, "gap_over_objective": gap, **RACE_SETTINGS}


def _race_chart(traces: Traces) -> Chart:
    series = []
    for name, trace in traces.items():
        kept = np.unique(np.geomspace(1, len(trace), 60).round().astype(int)) - 1
        seconds, gaps = np.array(trace)[kept].T.tolist()
        series.append(Series(name, seconds, [[max(gap, 1e-12)] for gap in gaps]))
    return line_chart(
        "The proven gap as time passes", series, "seconds", "gap over objective", log_x=True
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
            "office-decaf6": "Office photos",
            "office-512-features": "Office, other features",
            "gaussians": "Gaussians",
            "moons": "Moons",
            "digits": "Digits",
            "solvers": "Solver race",
        },
    ),
    Choice(
        "protocol",
        "Images",
        "The KME paper learns from about ten images a class, and the HOT-DA paper from all.",
        {"few": "ten a class (KME's paper)", "whole": "all (HOT-DA's paper)"},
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
    panels=[
        *(Plot(name, "Our results for the experiment, and any published ones.") for name in CHARTS),
        Words("findings", "How far they agree."),
        Words("about", "What the experiment is."),
        Words("table", "All the numbers."),
        Words("origin", "Where the results come from."),
    ],
    start=lambda values, bench: PapersFrame(values),
    draw=_draw,
    exports=_exports,
)
