"""Curves as Plotly charts, each line named at its end."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import cycle, pairwise
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression

from kmeot_core.basics.checks import Array

from .items import Chart
from .numerals import short

# A colour, a dash and a marker, so that curves differ by more than colour.
Style = tuple[str, str, str]
_STYLES: dict[str, Style] = {
    "EMD": ("ink", "solid", "square"),
    "KME": ("accent", "solid", "circle"),
    "Sinkhorn": ("good", "dash", "diamond"),
    "HOT-DA": ("5", "solid", "triangle-up"),
}
_OTHER_STYLES: list[Style] = [
    ("muted", "dot", "x-thin-open"),
    ("7", "solid", "triangle-left"),
    ("plum", "dashdot", "cross-thin-open"),
    ("8", "longdash", "triangle-down"),
    ("2", "longdashdot", "star"),
]
# The least gap between two lines' names, as a share of the chart's height.
_NAME_GAP = 0.068
_LETTER_PIXELS = 6.4
_MOST_TICKS = 7
_HEADROOM = 0.07  # In powers of ten.
AXIS = {"gridcolor": "grid", "zeroline": False, "automargin": True, "fixedrange": True}


@dataclass(frozen=True)
class Series:
    """A curve with the y of every run at each x. It shows their mean, in a band of their range."""

    name: str
    x: Sequence[float]
    runs: Sequence[Sequence[float]]
    remarks: Sequence[str] = ()

    @property
    def last(self) -> float:
        """The mean at the largest x."""
        return float(np.mean(self.runs[int(np.argmax(self.x))]))


def literal(text: object) -> str:
    """Escape a text, in which Plotly would otherwise read tags, entities and TeX."""
    return escape(str(text), quote=False).replace("$", "&#36;")


def _drawable(series: Series) -> Series:
    kept = [index for index, ys in enumerate(series.runs) if np.isfinite(ys).all()]
    remarks = [series.remarks[i] for i in kept if series.remarks]
    return Series(series.name, [series.x[i] for i in kept], [series.runs[i] for i in kept], remarks)


def _styles(names: list[str]) -> list[Style]:
    """Pick a style for each curve. The main methods look the same on every page."""
    unused, others = dict(_STYLES), cycle(_OTHER_STYLES)
    families = (name.split()[0] for name in names)
    return [unused.pop(family) if family in unused else next(others) for family in families]


def _traces(series: Series, style: Style) -> list[dict[str, Any]]:
    (colour, dash, symbol), x, runs = style, list(series.x), np.array(series.runs)
    band = {
        "x": x + x[::-1],
        "y": np.concatenate([runs.min(axis=1), runs.max(axis=1)[::-1]]).tolist(),
        "fill": "toself",
        "fillcolor": f"{colour}/0.08",
        "mode": "none",
        "hoverinfo": "skip",
    }
    line = {
        "x": x,
        "y": runs.mean(axis=1).tolist(),
        "text": list(series.remarks),
        "name": series.name,
        "mode": "lines+markers",
        "marker": {"symbol": symbol, "size": 7, "line": {"width": 1, "color": colour}},
        "line": {"color": colour, "dash": dash, "width": 2.4},
    }
    return [band, line] if runs.shape[1] > 1 else [line]


def log_ticks(values: Sequence[float]) -> list[float]:
    """Return round numbers around these values, for a logarithmic axis."""
    logs = np.log10([value for value in values if 0 < value < np.inf] or [1])
    low, high = int(np.floor(logs.min())), int(np.ceil(logs.max()))
    powers = range(low, high + 1, 1 + (high - low) // 7)
    digits: Sequence[int] = (1, 2, 5) if high - low < 4 else (1,)
    if np.ptp(logs) < 0.5:  # Else a single tick could be all that is in view.
        digits = range(1, 10)
    return [digit * 10.0**power for power in powers for digit in digits]


def log_span(values: Sequence[float]) -> list[float]:
    """Return the ends of a logarithmic axis for these values, as powers of ten."""
    positive = [value for value in values if value > 0] or [1]
    return [math.log10(min(positive)) - _HEADROOM, math.log10(max(positive)) + _HEADROOM]


def _log_axis(values: Sequence[float]) -> dict[str, Any]:
    # Plotly's own ticks would crowd a short axis, and label 0.2 as a bare 2.
    ticks = log_ticks(values)
    return {"type": "log", "tickvals": ticks, "ticktext": [f"{tick:g}" for tick in ticks]}


def kept_apart(heights: Array, gap: float) -> Array:
    """Return the nearest heights between 0 and 1 that keep their order and lie `gap` apart."""
    order, steps = np.argsort(heights, kind="stable"), gap * np.arange(len(heights))
    packed = isotonic_regression(heights[order] - steps).x.clip(gap / 2, 1 - gap / 2 - steps[-1])
    return (packed + steps)[np.argsort(order)]


def _names(series: list[Series], styles: list[Style], heights: Array) -> list[dict[str, Any]]:
    places = kept_apart(heights, _NAME_GAP).tolist() if series else []
    at_the_edge = {"x": 1, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "middle"}
    return [
        at_the_edge
        | {"y": y, "text": f"<b>{each.name}</b>", "font": {"color": style[0]}, "showarrow": False}
        for each, style, y in zip(series, styles, places, strict=True)
    ]


def _leader(series: Series, style: Style, edge: float) -> dict[str, Any]:
    """Return a hairline that leads from a curve that ends early on towards its name."""
    line = {"color": f"{style[0]}/0.4", "width": 1, "dash": "dot"}
    x, y = [max(series.x), edge], [series.last] * 2
    return {"x": x, "y": y, "mode": "lines", "hoverinfo": "skip", "line": line}


def _x_axis(xs: list[float], *, is_log: bool) -> dict[str, Any]:
    """Return the x axis. A few whole numbers, such as sizes or angles, are its ticks."""
    axis = _log_axis(xs) if is_log else {}
    if 1 < len(xs) <= 2 * _MOST_TICKS and all(isinstance(x, int) for x in xs):
        ticks = xs[:: 1 + len(xs) // (_MOST_TICKS + 1)]
        if is_log:  # Too close to the next, a tick's number would run into that one's.
            ticks = [x for x, after in pairwise([*ticks, math.inf]) if after > 1.5 * x]
        axis |= {"tickvals": ticks, "ticktext": list(map(str, ticks))}
    return axis


def _y_axis(series: list[Series], *, in_percent: bool) -> tuple[dict[str, Any], Array]:
    """Return the y axis, and the share of its height at which each line ends."""
    ends = np.array([each.last for each in series])
    if in_percent:
        axis: dict[str, Any] = {"range": [-4, 104], "ticksuffix": "%"}
    else:
        means = [float(np.mean(runs)) for each in series for runs in each.runs]
        span = log_span(means)
        axis, ends = _log_axis(means) | {"range": span}, np.log10(ends.clip(10 ** span[0]))
    low, high = axis["range"]
    return axis, (ends - low) / (high - low)


def line_chart(
    title: str,
    series: list[Series],
    x_name: str,
    y_name: str,
    *,
    log_x: bool,
    in_percent: bool = False,
    marked_x: float | None = None,
) -> Chart:
    """Return a chart with a line for each series. y is logarithmic unless it is `in_percent`."""
    styled = zip(map(_drawable, series), _styles([each.name for each in series]), strict=True)
    drawn = [(each, style) for each, style in styled if each.x]
    series, styles = [each for each, _ in drawn], [style for _, style in drawn]
    xs = sorted({x for each in series for x in each.x})
    y_axis, heights = _y_axis(series, in_percent=in_percent)
    longest = max((len(each.name) for each in series), default=0)
    mark = {"type": "line", "x0": marked_x, "x1": marked_x, "yref": "paper", "y0": 0, "y1": 1}
    layout = {
        "margin": {"l": 10, "r": 12 + _LETTER_PIXELS * longest, "t": 8, "b": 10},
        "xaxis": AXIS | _x_axis(xs, is_log=log_x) | {"title": {"text": x_name, "standoff": 6}},
        "yaxis": AXIS | y_axis | {"title": {"text": y_name, "standoff": 6}},
        "showlegend": False,
        "annotations": _names(series, styles, heights),
        "shapes": [] if marked_x is None else [mark | {"line": {"color": "muted", "width": 1}}],
    }
    traces = [trace for each, style in drawn for trace in _traces(each, style)]
    traces += [_leader(each, style, xs[-1]) for each, style in drawn if max(each.x) < xs[-1]]
    ends = ", ".join(f"{each.name} {short(each.last)}" for each in series)
    description = f"Lines of {y_name} against {x_name}. They end at: {ends}."
    return Chart(title, {"data": traces, "layout": layout}, description)
