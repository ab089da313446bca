"""Any scene as a Plotly figure: the second renderer, for inspecting and for slides."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from kmeot_core.basics.checks import Array, Indices

from .charts import literal
from .items import Chart, Legend
from .palette import FIRST_CLUSTER, PLAN_DECADES, letters
from .scene import (
    Bars,
    Colour,
    Labels,
    Lines,
    Patches,
    Photo,
    Points,
    Raster,
    Recolouring,
    Scene,
    Stroke,
)

Trace = dict[str, Any]
# What each numbered colour stands for.
Names = Mapping[int, str]

_SYMBOLS = {"dot": "circle", "ring": "circle-open", "cross": "x-thin-open"}
_HIDDEN = {"visible": False}
_MAGNIFIED = 1.6  # The figure is larger than the panel.
_TYPE_PIXELS = 12
# A larger plan has no text for each cell, which would make the figure slow to load.
_MOST_HOVERED_ROWS = 300
_PLAN_SCALE = {
    "title": {"text": "share of a source point's mass", "side": "right"},
    "tickvals": np.linspace(255, 0, PLAN_DECADES + 1).tolist(),
    "ticktext": [f"{100 / 10**decade:g}%" for decade in range(PLAN_DECADES + 1)],
    "len": 0.6,
    "y": 0.3,
}


def _colour_names(legend: Legend | None) -> Names:
    names = {FIRST_CLUSTER + index: letter for index, letter in enumerate(letters(FIRST_CLUSTER))}
    for key in legend.keys if legend else ():
        if isinstance(key.colour, int):  # Past ten classes the colours repeat.
            names[key.colour] = " or ".join(filter(None, (names.get(key.colour), key.label)))
    return names


def _margins(item: Scene | Chart) -> dict[str, float]:
    """Return a figure's margins in pixels, with room for the labels beside the picture."""
    least = {"l": 60, "r": 30, "b": 55, "t": 60}
    if isinstance(item, Chart):
        wanted = [item.figure["layout"]["margin"][side] for side in least]
    else:
        wanted = [_TYPE_PIXELS * margin for margin in item.margins]
    return {side: max(least[side], 1.3 * room) for side, room in zip(least, wanted, strict=True)}


def figure(item: Scene | Chart, legend: Legend | None) -> dict[str, Any]:
    remark = item.remark if isinstance(item, Scene) else ""
    title = literal(f"{item.title}: {remark}" if remark else item.title)
    frame = {"title": {"text": title}, "margin": _margins(item)}
    if isinstance(item, Chart):
        layout = item.figure["layout"] | frame
        for axis in layout.keys() & {"xaxis", "yaxis"}:
            layout[axis] = layout[axis] | {"fixedrange": False}
        return {"data": item.figure["data"], "layout": layout}
    traces: list[Trace] = []
    annotations: list[dict[str, Any]] = []
    for layer in item.layers:
        match layer:
            case Points():
                traces += _points(layer, _colour_names(legend))
            case Lines():
                traces += _lines(layer)
            case Stroke():
                traces.append(_stroke(layer))
            case Patches():
                traces += _patches(layer)
            case Bars():
                traces += _bars(layer)
            case Raster():
                traces.append(_raster(layer))
            case Photo() | Recolouring():
                traces.append({"type": "image", "name": "photo", **_pixels(layer)})
                return {"data": traces, "layout": frame | {"xaxis": _HIDDEN, "yaxis": _HIDDEN}}
            case Labels():
                annotations += _labels(layer)
    listed: set[str] = set()
    for trace in traces:  # One legend entry for each name.
        trace |= {
            "legendgroup": trace["name"],
            "showlegend": trace["name"] not in listed and trace["type"] == "scatter",
        }
        listed.add(trace["name"])
    ranges = item.extent[:2], item.extent[2:]
    x_axis, y_axis = (
        {"range": span, "title": {"text": literal(name)}, "zeroline": False, "gridcolor": "grid",
         "visible": item.axis_names is not None}
        for span, name in zip(ranges, item.axis_names or ("", ""), strict=True)
    )  # fmt: skip
    if item.equal_aspect:
        y_axis["scaleanchor"] = "x"
    layout = frame | {"xaxis": x_axis, "yaxis": y_axis, "annotations": annotations}
    layout |= {"hovermode": "closest", "legend": {"tracegroupgap": 0}}
    return {"data": traces, "layout": layout}


def _pixels(layer: Photo | Recolouring) -> Trace:
    if isinstance(layer, Photo):
        return {"source": layer.data_url}
    return {"z": layer.colours[layer.numbers()].tolist(), "colormodel": "rgba256"}


def _by_colour(colour: Colour, count: int) -> Iterator[tuple[Any, Indices]]:
    if np.ndim(colour) == 2:
        yield [f"#{bytes(row).hex()}" for row in np.asarray(colour)], np.arange(count)
        return
    colours = np.broadcast_to(colour, count)
    for each in np.unique(colours).tolist():
        yield each, np.flatnonzero(colours == each)


def _paths(*corners: Array) -> Trace:
    """Join many short paths into one trace, with a gap after each."""
    by_axis = np.transpose(corners).tolist()
    x, y = ([value for path in paths for value in (*path, None)] for paths in by_axis)
    return {"type": "scatter", "x": x, "y": y, "hoverinfo": "skip"}


def _points(layer: Points, names: Names) -> Iterator[Trace]:
    for colour, rows in _by_colour(layer.colour, len(layer.xy)):
        is_named = isinstance(colour, int) and colour in names
        name = literal(f"{layer.name}: {names[colour]}" if is_named else layer.name)
        sizes = 2 * _MAGNIFIED * np.broadcast_to(layer.size, len(layer.xy))[rows]
        texts = [f"{layer.side} {row + 1}" if layer.side else name for row in rows]
        yield {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": layer.xy[rows, 0].tolist(),
            "y": layer.xy[rows, 1].tolist(),
            "text": [literal(layer.notes[row]) for row in rows] if layer.notes else texts,
            "hoverinfo": "text" if layer.notes else "text+x+y",
            "opacity": layer.opacity,
            "marker": {
                "color": colour,
                "symbol": _SYMBOLS[layer.marker],
                "size": sizes.tolist(),
                "opacity": 1,
                "line": {"width": 0 if layer.marker == "dot" else 1.5},
            },
        }


def _lines(layer: Lines) -> Iterator[Trace]:
    start, end = layer.ends
    widths = np.broadcast_to(layer.width, len(start))
    for colour, coloured in _by_colour(layer.colour, len(widths)):
        for width in np.unique(widths[coloured]).tolist():
            rows = coloured[widths[coloured] == width]
            head = {"symbol": "arrow", "angleref": "previous", "size": [0, 10, 0] * len(rows)}
            yield _paths(start[rows], end[rows]) | {
                "name": layer.name,
                "mode": "lines+markers" if layer.arrows else "lines",
                "line": {"color": f"{colour}/{layer.opacity}", "width": _MAGNIFIED * width},
                "marker": head | {"color": colour, "opacity": 0.9, "line": {"width": 0}},
            }


def _stroke(layer: Stroke) -> Trace:
    line = {"color": f"{layer.colour}/{layer.opacity}", "width": _MAGNIFIED * layer.width}
    return {
        "type": "scatter",
        "mode": "lines",
        "name": layer.name,
        "x": layer.xy[:, 0].tolist(),
        "y": layer.xy[:, 1].tolist(),
        "line": line | {"dash": "dash" if layer.dashed else "solid"},
        "fill": "toself" if layer.fill else "none",
        "fillcolor": f"{layer.colour}/{layer.fill}",
    }


def _patches(layer: Patches) -> Iterator[Trace]:
    for colour, coloured in _by_colour(layer.colour, len(layer.corners)):
        for opacity in np.unique(layer.opacities[coloured]).tolist():
            corners = layer.corners[coloured[layer.opacities[coloured] == opacity]]
            fill = {"fill": "toself", "fillcolor": f"{colour}/{opacity}"}
            yield _paths(*layer.xy[corners.T]) | fill | {"name": layer.name, "mode": "none"}


def _bars(layer: Bars) -> Iterator[Trace]:
    for colour, rows in _by_colour(layer.colour, len(layer.start)):
        start, end = layer.start[rows], layer.end[rows]
        second, fourth = (np.where([across, not across], end, start) for across in (True, False))
        fill = {"fill": "toself", "fillcolor": f"{colour}/{layer.opacity}"}
        yield _paths(start, second, end, fourth) | fill | {"name": layer.name, "mode": "none"}


def _raster(layer: Raster) -> Trace:
    left, right, bottom, top = layer.extent
    down, across = layer.levels.shape
    trace = {
        "type": "heatmap",
        "name": layer.name,
        "z": layer.levels[::-1].tolist(),
        "x": np.linspace(left, right, across + 1).tolist(),
        "y": np.linspace(bottom, top, down + 1).tolist(),
        "zmin": 0,
        "zmax": 255,
        "colorscale": layer.ramp,
        "showscale": False,
        "opacity": layer.opacity,
        "hoverinfo": "skip",
    }
    if layer.rows is None or layer.columns is None:
        return trace
    trace |= {"showscale": True, "colorbar": _PLAN_SCALE}
    if max(down, across) > _MOST_HOVERED_ROWS:
        return trace
    shares = [
        f"about {100 * 10 ** (PLAN_DECADES * (level / 255 - 1)):.3g}%" for level in range(256)
    ]
    shares[0] = shares[0].replace("about", "under")
    texts = [
        [f"source {row + 1} → target {column + 1}: {shares[level]}"
         for column, level in zip(layer.columns, levels, strict=True)]
        for row, levels in zip(layer.rows, layer.levels, strict=True)
    ]  # fmt: skip
    return trace | {"text": texts[::-1], "hoverinfo": "text"}


def _labels(layer: Labels) -> Iterator[dict[str, Any]]:
    for colour, rows in _by_colour(layer.colour, len(layer.texts)):
        for row in rows:
            yield {
                "x": float(layer.xy[row, 0]),
                "y": float(layer.xy[row, 1]),
                "text": literal(layer.texts[row]),
                "showarrow": False,
                "xanchor": layer.align,
                "xshift": 1.3 * layer.size * layer.offset[0],
                "yshift": 1.3 * layer.size * layer.offset[1],
                "textangle": -90 if layer.upright else 0,
                "font": {"color": colour, "size": 1.3 * layer.size},
            }
