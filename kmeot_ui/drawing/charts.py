"""Curves as Plotly charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from .scene import Chart

# Curves differ by dash and marker as well as by colour.
STYLES = {
    "ink": ("solid", "square"),
    "truth": ("dash", "diamond"),
    "source": ("solid", "triangle-up"),
    "muted": ("dot", "x-thin-open"),
    "target": ("dashdot", "cross-thin-open"),
    "accent": ("solid", "circle"),
}


@dataclass(frozen=True)
class Series:
    """For each x, the y of every run: drawn as their mean, in a band of their range."""

    name: str
    x: Sequence[float]
    runs: Sequence[Sequence[float]]
    remarks: Sequence[str] = ()


def literal(text: object) -> str:
    """Plotly reads tags, entities and TeX in any text."""
    return escape(str(text), quote=False).replace("$", "&#36;")


def traces_of(series: Series, colour: str) -> list[dict[str, Any]]:
    """A band and a line, through the points that have a value."""
    kept = [index for index, ys in enumerate(series.runs) if np.isfinite(ys).all()]
    if not kept:
        return []
    dash, symbol = STYLES[colour]
    x, runs = [series.x[i] for i in kept], np.array([series.runs[i] for i in kept])
    band = {
        "x": x + x[::-1],
        "y": np.concatenate([runs.min(axis=1), runs.max(axis=1)[::-1]]).tolist(),
        "fill": "toself",
        "fillcolor": f"{colour}/0.13",
        "mode": "none",
        "hoverinfo": "skip",
        "showlegend": False,
    }
    line = {
        "x": x,
        "y": runs.mean(axis=1).tolist(),
        "text": [series.remarks[i] for i in kept if series.remarks],
        "name": series.name,
        "mode": "lines+markers",
        "marker": {"symbol": symbol, "size": 6, "line": {"width": 1, "color": colour}},
        "line": {"color": colour, "dash": dash, "width": 1.8},
    }
    traces = [band, line] if runs.shape[1] > 1 else [line]
    return [trace | {"legendgroup": series.name} for trace in traces]


def _log_ticks(values: Sequence[float]) -> dict[str, Any]:
    """Plotly's own crowd a short logarithmic axis, and label 0.2 as a bare 2."""
    logs = np.log10([value for value in values if 0 < value < np.inf] or [1])
    low, high = int(np.floor(logs.min())), int(np.ceil(logs.max()))
    powers = range(low, high + 1, 1 + (high - low) // 7)
    digits: Sequence[int] = (1, 2, 5) if high - low < 4 else (1,)
    if np.ptp(logs) < 0.7:  # Else a single tick could be all that is in view.
        digits = range(1, 10)
    ticks = [digit * 10.0**power for power in powers for digit in digits]
    return {"tickvals": ticks, "ticktext": [f"{tick:g}" for tick in ticks]}


def line_chart(
    title: str, series: list[Series], x_name: str, y_name: str, *, log_x: bool, legend: bool = True
) -> Chart:
    axis = {"gridcolor": "grid", "zeroline": False, "automargin": True}
    xs = [x for each in series for x in each.x]
    ticks: dict[str, Any] = {}
    if log_x:
        ticks = _log_ticks(xs) if y_name else {"tickvals": sorted(set(xs))}
    y_ticks = _log_ticks([y for each in series for ys in each.runs for y in ys])
    layout = {
        "margin": {"l": 10, "r": 8, "t": 4, "b": 10},
        "xaxis": axis
        | ticks
        | {"type": "log" if log_x else "linear", "title": {"text": x_name, "standoff": 4}},
        "yaxis": axis | y_ticks | {"type": "log", "title": {"text": y_name, "standoff": 4}},
        "showlegend": legend,
        "legend": {"tracegroupgap": 0, "font": {"size": 11}},
    }
    styled = zip(series, STYLES, strict=False)
    traces = [trace for each, colour in styled for trace in traces_of(each, colour)]
    return Chart(title, {"data": traces, "layout": layout})
