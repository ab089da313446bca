"""Curves on labelled axes, as a scene. Unlike a Plotly chart, it draws at once."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kmeot_core.basics.checks import Array

from .charts import kept_apart
from .scene import Labels, Layer, Lines, Scene, Stroke

# The least gap between two curves' names, as a share of the height. It is enough for an exported
# figure, and the browser widens it where it must.
_NAME_GAP = 0.035
# A letter's usual width, in heights of type.
_LETTER_WIDTH = 0.53


def numeral(number: float) -> str:
    return f"{number + 0:g}".replace("-", "−")


@dataclass(frozen=True)
class Axis:
    name: str
    low: float
    high: float
    ticks: Mapping[float, str]

    @classmethod
    def even(cls, name: str, low: float, high: float, most_ticks: int = 6) -> "Axis":
        power = 10.0 ** math.floor(math.log10((high - low) / most_ticks))
        step = next(power * k for k in (1, 2, 5, 10) if high - low <= most_ticks * power * k)
        places = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
        return cls(name, low, high, {place: numeral(place) for place in places.tolist()})

    @classmethod
    def logarithmic(cls, name: str, low: float, high: float, ticks: Sequence[float]) -> "Axis":
        """Return an axis on which each number stands at its logarithm to base 10."""
        shown = {math.log10(tick): numeral(tick) for tick in ticks if low <= tick <= high}
        return cls(name, math.log10(low), math.log10(high), shown)

    @property
    def span(self) -> float:
        return self.high - self.low


def area(
    name: str, xs: Array, heights: Array, colour: str, fill: float, width: float = 1.6
) -> Stroke:
    """Return a curve with the area under it filled."""
    outline = np.column_stack([np.r_[xs[0], xs, xs[-1]], np.r_[0, heights, 0]])
    return Stroke(name, outline, colour, width=width, fill=fill)


def _axes(x: Axis, y: Axis) -> list[Layer]:
    feet = np.array([[place, y.low] for place in x.ticks]).reshape(-1, 2)
    sides = np.array([[x.low, place] for place in y.ticks]).reshape(-1, 2)
    far_ends = feet + np.array([0, y.span]), sides + np.array([x.span, 0])
    corner = np.array([[x.low, y.high], [x.low, y.low], [x.high, y.low]])
    middles = np.array([[x.low + x.span / 2, y.low]]), np.array([[x.low, y.low + y.span / 2]])
    return [
        Lines("grid", np.vstack([feet, sides]), np.vstack(far_ends), "grid"),
        Stroke("axes", corner, "muted", width=1),
        Labels(feet, list(x.ticks.values()), size=11, offset=(0, -0.9)),
        Labels(sides, list(y.ticks.values()), align="right", size=11, offset=(-0.4, 0)),
        Labels(middles[0], [x.name], offset=(0, -1.95)),
        Labels(middles[1], [y.name], upright=True, offset=(0.7 - _room_for(y), 0)),
    ]


def _room_for(y: Axis) -> float:
    longest = max(map(len, y.ticks.values()), default=0)
    return 0.6 + _LETTER_WIDTH * longest + (1.3 if y.name else 0)


def graph(
    title: str,
    x: Axis,
    y: Axis,
    layers: Sequence[Layer],
    *,
    description: str,
    named: Sequence[Stroke] = (),
    name_size: float = 12,
    overhang: float = 0,
    remark: str = "",
) -> Scene:
    """Return a scene of `layers` on labelled axes.

    The `named` curves get their names at their ends. `overhang` is the share of each axis by which
    layers may reach beyond the top and the right.
    """
    curves = [_within(curve, y) for curve in named]
    longest = max((len(curve.name) for curve in named), default=0) * name_size / 12
    top = 0.7 if all(curve.xy[-1, 1] < y.high for curve in curves) else 1.5
    return Scene(
        title,
        (x.low, x.high + overhang * x.span, y.low, y.high + overhang * y.span),
        [
            *_axes(x, y),
            *curves,
            *layers,
            *(replace(each, size=name_size) for each in _names(curves, x, y)),
        ],
        description=description,
        equal_aspect=False,
        margins=(_room_for(y), 1.2 + _LETTER_WIDTH * longest, 2.7 if x.name else 1.5, top),
        remark=remark,
    )


def _within(curve: Stroke, y: Axis) -> Stroke:
    """Cut a curve off where it leaves the graph through the top."""
    xy = curve.xy
    if len(above := np.flatnonzero(xy[:, 1] > y.high)):
        last = xy[max(above[0] - 1, 0) : above[0] + 1]
        leaving = [np.interp(y.high, last[:, 1], last[:, 0]), y.high]
        xy = np.vstack([xy[: above[0]], leaving])
    return replace(curve, xy=xy)


def _names(curves: list[Stroke], x: Axis, y: Axis) -> list[Labels]:
    leaving = [curve for curve in curves if curve.xy[-1, 1] >= y.high]
    staying = sorted(set(curves) - set(leaving), key=lambda c: (-c.xy[-1, 1], c.name))
    names = [
        Labels(curve.xy[-1:], [curve.name], curve.colour, "left", offset=(0, 0.7))
        for curve in leaving
    ]
    if staying:
        shares = (np.array([curve.xy[-1, 1] for curve in staying]) - y.low) / y.span
        heights = y.low + y.span * np.sort(kept_apart(shares, _NAME_GAP))[::-1]
        places = np.column_stack([np.full(len(heights), x.high), heights])
        texts, colours = [curve.name for curve in staying], tuple(c.colour for c in staying)
        names.append(Labels(places, texts, colours, "left", offset=(0.5, 0), stacked=True))
    return names
