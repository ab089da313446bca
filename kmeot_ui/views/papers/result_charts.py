"""An experiment's rows as charts, and the figures that the papers published."""

import csv
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

from kmeot_core.experiments.scores import TUNED, UNTUNED, Summary

from ... import ROOT
from ...drawing.charts import Series, line_chart
from ...drawing.palette import PALETTES
from ...drawing.scene import Chart

RESULTS = ROOT / "assets" / "results"
PUBLISHED = "published"
_PATTERNS = {UNTUNED: ("", "plain"), PUBLISHED: ("x", "crossed")}
_COLOURS = {
    "No adaptation": 9,
    "EMD": 1,
    "Sinkhorn": 2,
    "OTLin": 3,
    "OTKer": 5,
    "OT-GL": 7,
    "KME": 4,
    "KME separable": 4,
    "HOT-DA": 6,
}


def read_rows(path: Path) -> list[Summary]:
    with path.open(encoding="utf-8-sig", newline="") as stream:
        _, *rows = csv.reader(stream, quoting=csv.QUOTE_NONNUMERIC)
    return [Summary._make(row) for row in rows]


def published(stem: str) -> list[Summary]:
    with (RESULTS / "published.csv").open(encoding="utf-8", newline="") as stream:
        return [
            Summary(
                row["table"],
                row["task"],
                row["method"],
                tuning=PUBLISHED,
                mean=float(row["accuracy"]),
                deviation=0,
                runs=0,
                setting=row["source"],
                not_converged=0,
                mean_unmapped=0,
            )
            for row in csv.DictReader(stream)
            if stem.removesuffix("-quick") == row["experiment"]
        ]


def beside_published(stem: str, rows: list[Summary]) -> list[Summary]:
    ran = {(row.table, row.task) for row in rows}
    return rows + [row for row in published(stem) if (row.table, row.task) in ran]


def result_charts(stem: str, rows: list[Summary]) -> list[Chart]:
    rows = beside_published(stem, rows)
    tables = {row.table: [each for each in rows if each.table == row.table] for row in rows}
    if stem.startswith("gaussians"):
        return [
            _curves(name, table, tuning)
            for name, table in tables.items()
            for tuning in (UNTUNED, TUNED)
        ]
    return [_bars(name, _pooled(table)) for name, table in tables.items()]


def _pooled(rows: list[Summary]) -> list[Summary]:
    """Twelve tasks are too many for bars, so those show the mean and deviation over tasks."""
    count = len({row.task for row in rows})
    if count < 10:
        return rows
    groups: dict[tuple[str, str], list[Summary]] = {}
    for row in rows:
        groups.setdefault((row.method, row.tuning), []).append(row)
    return [
        own[0]._replace(
            task=f"mean of {count} tasks",
            mean=fmean(row.mean for row in own),
            deviation=pstdev(row.mean for row in own),
        )
        for own in groups.values()
    ]


def _curves(name: str, rows: list[Summary], tuning: str) -> Chart:
    """A method with nothing to tune shows its one result in both charts."""
    series = []
    for method in dict.fromkeys(["EMD", *(row.method for row in rows)]):
        own = [row for row in rows if row.method == method]
        own = [row for row in own if row.tuning == tuning] or own
        remarks = [f"± {row.deviation:.2g} · {row.mean_unmapped:g} unmapped" for row in own]
        series.append(
            Series(method, [int(row.task) for row in own], [[row.mean] for row in own], remarks)
        )
    return line_chart(f"map error, {name}, {tuning}", series, "points a side", "", log_x=True)


def _bars(title: str, rows: list[Summary]) -> Chart:
    traces, looks = [], dict[str, str]()
    for method in dict.fromkeys(row.method for row in rows):
        tunings = dict.fromkeys(row.tuning for row in rows if row.method == method)
        for index, tuning in enumerate(tunings):
            own = [row for row in rows if (row.method, row.tuning) == (method, tuning)]
            pattern, looks[tuning] = _PATTERNS.get(tuning, ("/", "striped"))
            traces.append(
                {
                    "type": "bar",
                    "name": method,
                    "legendgroup": method,
                    "showlegend": index == 0,
                    "hovertext": tuning,
                    "x": [row.task for row in own],
                    "y": [row.mean for row in own],
                    "error_y": {
                        "array": [row.deviation for row in own],
                        "thickness": 1,
                        "width": 0,
                        "color": "muted",
                    },
                    "marker": {
                        "color": _COLOURS[method],
                        "pattern": {"shape": pattern, "solidity": 0.5, "size": 5},
                    },
                }
            )
    layout = {
        "margin": {"l": 40, "r": 8, "t": 4, "b": 24},
        "yaxis": {"range": [0, 102], "gridcolor": "grid", "ticksuffix": "%"},
        "legend": {"font": {"size": 11}, "tracegroupgap": 0},
    }
    key = "; ".join(f"{look}: {tuning}" for tuning, look in looks.items())
    return Chart(f"{title} ({key})", {"data": traces, "layout": layout})


def _light(value: Any, key: str = "") -> Any:
    """What the browser does for the app's charts, in the light theme."""
    if isinstance(value, dict):
        return {name: _light(member, name) for name, member in value.items()}
    if isinstance(value, list):
        return [_light(member, key) for member in value]
    if not key.endswith("color"):
        return value
    palette = PALETTES["light"]
    return palette["classes"][value] if isinstance(value, int) else palette["named"][value]


def standalone_html(charts: list[Chart]) -> str:
    from plotly.io import to_html

    parts = []
    for index, chart in enumerate(charts):
        figure = _light(chart.figure)
        figure["layout"] |= {"title": {"text": chart.title}, "margin": {"t": 50}, "height": 420}
        parts.append(to_html(figure, include_plotlyjs=index == 0, full_html=False, validate=False))
    return '<!doctype html><meta charset="utf-8"><title>kmeot</title>' + "".join(parts)
