"""The view of three densities on a line, whose barycenter is known exactly."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from kmeot_core.basics.checks import Array

from ...catalog.densities import HALF_LINE, Density, barycenter_of, matched_quantiles
from ...drawing.graph import Axis, area, graph
from ...drawing.items import Sentence
from ...drawing.scene import Extent, Labels, Layer, Scene, Stroke
from ...engine.frames import Frame
from ...engine.panels import Picture, Words
from ...engine.settings import Values
from ...engine.views import View
from ...engine.workbench import Workbench
from ...two_clouds.exports.python_script import literal
from .triangle import ACROSS, UP, miniatures, triangle_scene, weights_of

# Each is a mixture of Gaussians, given by their means, standard deviations and weights.
GIVEN = {
    "A": Density(*np.array([[-4.0], [0.5], [1]])),
    "B": Density(*np.array([[3.2], [0.9], [1]])),
    "C": Density(*np.array([[-2.0, 1.2], [0.35, 0.45], [0.5, 0.5]])),
}
_DENSITIES = tuple(GIVEN.values())
_LINE = np.linspace(-HALF_LINE, HALF_LINE, 161)
_HEIGHTS = np.array([each.pdf(_LINE) for each in _DENSITIES])
_PLACE = Axis.even("place on the line", -HALF_LINE, HALF_LINE)
_DENSITY = Axis("density", 0, 0.95, {0: "0", 0.5: "0.5"})
_FINDING = Sentence(
    "So the barycenter's median, for instance, is the weighted mean of the three medians.",
    lead="On a line the barycenter averages the quantiles, and the mixture averages the densities.",
)


@cache
def _quantiles() -> tuple[Array, Array]:
    return matched_quantiles(_DENSITIES)


def _barycenter(weights: Array) -> Array:
    return barycenter_of(_DENSITIES, _quantiles()[1], weights)


@cache
def _ground() -> list[Layer]:
    def miniature(weights: Array, extent: Extent) -> Layer:
        (left, right, bottom, top), is_given = extent, weights.max() == 1
        places, density = _barycenter(weights).T
        heights = np.interp(_LINE[::2], places, density, left=0, right=0)
        xy = np.column_stack(
            [
                np.linspace(left, right, len(heights)),
                bottom + (top - bottom) * (0.2 + 0.8 * heights),
            ]
        )
        if is_given:
            return Stroke("given", xy, "target", width=1.5, fill=0.5)
        return Stroke("barycenter", xy, "accent", width=1, opacity=0.5, fill=0.25)

    return miniatures(miniature)


def _density_scene(title: str, xs: Array, heights: Array) -> Scene:
    layers: list[Layer] = [
        Stroke(name, np.column_stack([_LINE, each]), "target", width=1.2, dashed=True)
        for name, each in zip(GIVEN, _HEIGHTS, strict=True)
    ]
    tops = np.vstack([each.tops for each in _DENSITIES])
    names = [name for name, each in GIVEN.items() for _ in each.tops]
    layers += [
        Labels(tops, names, "target", offset=(0, 0.8)),
        area(title, xs, heights, "accent", 0.4, 2),
    ]
    description = (
        f"Its density is highest at {xs[heights.argmax()]:.1f}, where it is {heights.max():.2f}."
    )
    return graph(title, _PLACE, _DENSITY, layers, description=description)


def _quantile_scene(weights: Array) -> Scene:
    levels, quantiles = _quantiles()
    shown = np.abs(levels - 0.5) < 0.499
    curves = [np.column_stack([levels, each])[shown] for each in (*quantiles, weights @ quantiles)]
    layers: list[Layer] = [
        Stroke(name, curve, "target", width=1.2, dashed=True)
        for name, curve in zip(GIVEN, curves, strict=False)
    ]
    quarter = np.array([curve[np.abs(curve[:, 0] - 0.25).argmin()] for curve in curves[:3]])
    layers += [
        Labels(quarter, list(GIVEN), "target", offset=(0, -1)),
        Stroke("barycenter", curves[3], "accent", width=3),
    ]
    share = Axis("share of the mass", 0, 1, {0: "0", 0.5: "50%", 1: "100%"})
    description = f"The barycenter's median is {np.interp(0.5, *curves[3].T):.1f}."
    return graph("The quantile functions", share, _PLACE, layers, description=description)


def _records(weights: Array) -> Iterator[Values]:
    (levels, quantiles), found = _quantiles(), _barycenter(weights)
    names = "share", *GIVEN, "barycenter", "barycenter_density"
    for row in np.column_stack([levels, *quantiles, found]).tolist():
        yield dict(zip(names, row, strict=True))


def _script(values: Values) -> list[str]:
    shares = (np.arange(100) + 0.5) / 100
    return [
        "import numpy as np",
        "from kmeot_core import barycenter",
        "",
        "# Each density as 100 points of equal mass.",
        *(f"{name} = {literal(each.quantiles(shares).round(4))}" for name, each in GIVEN.items()),
        f"points = barycenter([A, B, C], {weights_of(values).round(10).tolist()})",
        'print("quartiles", np.quantile(points, [0.25, 0.75]))',
    ]


def _draw(frame: Frame, bench: Workbench) -> None:
    weights = weights_of(frame.values)
    frame.items |= {
        "line-triangle": triangle_scene(_ground(), weights, list(GIVEN)),
        "line-barycenter": _density_scene("Wasserstein barycenter", *_barycenter(weights).T),
        "line-mixture": _density_scene("Mixture", _LINE, weights @ _HEIGHTS),
        "quantiles": _quantile_scene(weights),
        "finding-line": _FINDING,
    }
    frame.shaping = [ACROSS.name, UP.name]
    frame.tables["quantiles"] = partial(_records, weights)


VIEW = View(
    "On a line",
    sliders=[ACROSS.name, UP.name],
    panels=[
        Picture("line-triangle", "Three densities and their weights. Dragging changes those."),
        Picture("line-barycenter", "Their exact Wasserstein barycenter."),
        Picture("line-mixture", "Their mixture."),
        Picture("quantiles", "Their quantile functions, and the barycenter's."),
        Words("finding-line", "What each of the two averages."),
    ],
    draw=_draw,
    script=_script,
    worth_keeping=[ACROSS.name, UP.name],
)
