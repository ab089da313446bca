"""Pictures of the two densities themselves: their shapes, their quantiles and the way between."""

from dataclasses import replace
from typing import Literal

import numpy as np

from kmeot_core.basics.checks import Array

from ...catalog.densities import HALF_LINE, Density, displacement_interpolation
from ...drawing.graph import Axis, area, graph, numeral
from ...drawing.scene import Labels, Layer, Lines, Points, Scene, Stroke

_LINE = np.linspace(-HALF_LINE, HALF_LINE, 301)
_PLACE = Axis.even("place on the line", -HALF_LINE, HALF_LINE, 12)
_SHARE = Axis("share to the left", 0, 1.04, {0: "0", 0.5: "50%", 1: "100%"})
_USUAL_HEIGHT = 0.68


def _height_axis(*heights: Array) -> Axis:
    highest = max(_USUAL_HEIGHT, *(1.1 * each.max() for each in heights))
    # "0.50" has as many characters as "100%", so this graph lines up with the one below it.
    return Axis("density", 0, highest, {0: "0", 0.5: "0.50"})


def _handles(density: Density, side: Literal["source", "target"]) -> list[Layer]:
    bumps = list(density.bumps_at(_LINE).T) if len(density.shares) > 1 else []
    return [
        *(Stroke("one bump", np.column_stack([_LINE, each]), side, width=0.7) for each in bumps),
        Points(f"{side}'s handles", density.tops, side, size=6.5, opacity=1, side=side),
        Points("handle", density.tops, "paper", size=2.6, opacity=1),
    ]


def densities_scene(source: Density, target: Density, level: float | None, can_drag: bool) -> Scene:
    """Draw both densities. If a `level` is given, shade that share of each from the left."""
    heights = [each.pdf(_LINE) for each in (source, target)]
    layers: list[Layer] = []
    for density, height, side in zip((source, target), heights, ("source", "target"), strict=True):
        layers.append(area(side, _LINE, height, side, fill=0.25 if level is None else 0.08))
        if level is not None:
            xs = np.linspace(-HALF_LINE, density.quantiles(np.array([level]))[0], 200)
            layers.append(area(f"{level:.0%} of it", xs, density.pdf(xs), side, fill=0.55))
    if can_drag:
        layers += [*_handles(source, "source"), *_handles(target, "target")]
    places = (" and ".join(f"{x:.1f}" for x in each.middles) for each in (source, target))
    scene = graph(
        "The two densities",
        replace(_PLACE, name=""),
        _height_axis(*heights),
        layers,
        description="The source has bumps at {}, and the target at {}.".format(*places),
        remark="The higher the curve, the more mass lies there.",
    )
    return replace(scene, hint="Drag a ring to reshape it." if can_drag else "")


def quantile_scene(source: Density, target: Density, level: float) -> Scene:
    x, y = (float(each.quantiles(np.array([level]))[0]) for each in (source, target))
    corners = np.array([[x, 0], [x, level], [y, level], [y, 0]])
    layers: list[Layer] = [
        *(
            Stroke(side, np.column_stack([_LINE, each.cdf(_LINE)]), side, width=2.5)
            for each, side in ((source, "source"), (target, "target"))
        ),
        Points("start", corners[:1], "source", size=5, opacity=1),
        Points("end", corners[3:], "target", size=5, opacity=1),
        Lines("up, across and down", corners[:-1], corners[1:], "ink", width=1.1, arrows=True),
        Labels(corners[1:3].mean(axis=0)[None], [f"{level:.0%}"], "ink", size=16, offset=(0, 0.7)),
    ]
    return graph(
        "The distribution functions",
        _PLACE,
        _SHARE,
        layers,
        description=f"{x:.1f} goes to {y:.1f}, since both have {level:.0%} to their left.",
        remark=f"{numeral(round(x, 1))} goes to {numeral(round(y, 1))}.",
    )


def between_scenes(source: Density, target: Density, time: float) -> tuple[Scene, Scene]:
    """Draw the displacement interpolation and the plain mixture at this time."""
    first, last = (each.pdf(_LINE) for each in (source, target))
    moving, mixed = (
        displacement_interpolation(source, target, time),
        (1 - time) * first + time * last,
    )
    ends = [
        Stroke(side, np.column_stack([_LINE, height]), side, width=1.3, dashed=True)
        for height, side in ((first, "source"), (last, "target"))
    ]
    height = _height_axis(first, last, moving[:, 1])

    def scene(title: str, remark: str, xs: Array, heights: Array) -> Scene:
        now = area("now", xs, heights, "accent", fill=0.4, width=2)
        description = f"The density {time:.0%} of the way from the source to the target."
        return graph(title, _PLACE, height, [*ends, now], description=description, remark=remark)

    return (
        scene("Moving", "Each bit of mass slides along its trip.", *moving.T),
        scene("Mixing", "One density fades out as the other fades in.", _LINE, mixed),
    )
