"""An experiment's rows as charts, and the figures that the papers published."""

import csv
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

from kmeot_core.experiments.images import LEFT_OVER, STEPS, WHOLE
from kmeot_core.experiments.scores import TUNED, UNTUNED, Summary

from ...drawing.charts import AXIS, Series, line_chart
from ...drawing.items import Chart
from ...drawing.numerals import short
from ...drawing.palette import coloured
from ...exports.stored_runs import RESULTS

PUBLISHED = "published"
# For each kind of figure, its name in the key, and its marker's symbol, colour and outline width.
_DOTS = {
    UNTUNED: ("ours, untuned", "circle-open", "accent", 2),
    TUNED: ("ours, tuned", "circle", "accent", 0),
    PUBLISHED: ("published", "diamond", "ink", 0),
}
_TITLES = {
    "in sample": "On the images that the method saw",
    "out of sample": "On new images",
    "accuracy in %": "Accuracy",
    WHOLE: "On all the images",
    STEPS: "HOT-DA's steps, each with the other two made perfect",
    LEFT_OVER: "What KME loses on new images",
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
    if stem.startswith("moons"):
        return [_by_angle(rows)]
    return [_dot_plot(_TITLES[name], _pooled(table)) for name, table in tables.items()]


def _pooled(rows: list[Summary]) -> list[Summary]:
    """Pool ten or more tasks, too many for one chart, into their mean and deviation."""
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
    """Chart each method's error against the sample size, either untuned or tuned.

    A method with nothing to tune shows its one result in both charts.
    """
    series = []
    for method in dict.fromkeys(["EMD", *(row.method for row in rows)]):
        own = [row for row in rows if row.method == method]
        own = [row for row in own if row.tuning == tuning] or own
        remarks = [f"± {short(row.deviation, 2)} · {row.mean_unmapped:g} dropped" for row in own]
        sizes = [int(row.task) for row in own]
        series.append(Series(method, sizes, [[row.mean] for row in own], remarks))
    return line_chart(
        f"The error, {name}, {tuning}", series, "points in each cloud", "error", log_x=True
    )


def _by_angle(rows: list[Summary]) -> Chart:
    series = []
    for method in dict.fromkeys(row.method for row in rows):
        own = [row for row in rows if (row.method, row.tuning) == (method, UNTUNED)]
        angles = [int(row.task.removesuffix("°")) for row in own]
        series.append(Series(method, angles, [[row.mean] for row in own]))
    title = "Accuracy as the target turns"
    return line_chart(title, series, "angle in degrees", "accuracy", log_x=False, in_percent=True)


def _dot_plot(title: str, rows: list[Summary]) -> Chart:
    """Chart our accuracies beside the published one, on a line for each task and method."""
    labels: list[str] = []
    lines: dict[tuple[str, str], int] = {}
    for task in dict.fromkeys(row.task for row in rows):
        labels.append(f"<b>{task}</b>")
        for method in dict.fromkeys(row.method for row in rows if row.task == task):
            lines[task, method] = len(labels)
            labels.append(method)
    spans: dict[str, list[float | None]] = {"x": [], "y": []}
    for key, line in lines.items():
        means = [row.mean for row in rows if (row.task, row.method) == key]
        spans["x"] += [min(means), max(means), None]
        spans["y"] += [line, line, None]
    tie = {
        "mode": "lines",
        "line": {"color": "muted/0.5"},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    traces: list[dict[str, Any]] = [{**spans, **tie}]
    for tuning, (name, symbol, colour, outline) in _DOTS.items():
        if own := [row for row in rows if row.tuning == tuning]:
            marker = {"symbol": symbol, "size": 11, "color": colour, "line": {"width": outline}}
            traces.append(
                {
                    "name": name,
                    "mode": "markers",
                    "marker": marker,
                    "x": [row.mean for row in own],
                    "y": [lines[row.task, row.method] for row in own],
                    "text": [f"± {row.deviation:.1f}" if row.runs else row.setting for row in own],
                    "hoverinfo": "x+text+name",
                }
            )
    ticks = {"tickvals": list(range(len(labels))), "ticktext": labels, "ticklabelstandoff": 6}
    layout = {
        "margin": {"l": 10, "r": 16, "t": 8, "b": 10},
        "xaxis": AXIS
        | {"ticksuffix": "%", "title": {"text": "images classified rightly", "standoff": 6}},
        "yaxis": AXIS | ticks | {"range": [len(labels) - 0.4, -0.6]},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "showlegend": True,
    }
    figures = "; ".join(f"{row.task}, {row.method}, {row.tuning}: {row.mean:.1f}" for row in rows)
    return Chart(title, {"data": traces, "layout": layout}, f"A dot plot of accuracies. {figures}.")


def standalone_html(charts: list[Chart]) -> str:
    from plotly.io import to_html

    parts = []
    for index, chart in enumerate(charts):
        figure = coloured(chart.figure, "light")
        figure["layout"] |= {"title": {"text": chart.title}, "height": 520}
        figure["layout"]["margin"]["t"] = 80
        parts.append(to_html(figure, include_plotlyjs=index == 0, full_html=False, validate=False))
    return '<!doctype html><meta charset="utf-8"><title>kmeot</title>' + "".join(parts)
