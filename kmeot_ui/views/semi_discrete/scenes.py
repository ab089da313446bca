"""Pictures of a square that is shared out among a few targets, and of the mass that each gets."""

import numpy as np

from kmeot_core.basics.checks import Array
from kmeot_core.semi_discrete import LaguerreCells

from ...drawing.graph import Axis, graph, numeral
from ...drawing.palette import cluster_colours, letters
from ...drawing.scene import Bars, Labels, Layer, Lines, Patches, Points, Raster, Scene, Stroke
from ...two_clouds.verdicts import shortfall

_OPACITY = 0.55
_OUTLINE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
_HIGHEST_BAR = 0.55
# A share of the mass below this would be written as 0%.
NEGLIGIBLE = 0.005


def _square(title: str, layers: list[Layer], targets: Array, remark: str, about: str) -> Scene:
    colours = cluster_colours(np.arange(len(targets)))
    marks: list[Layer] = [
        Stroke("source", _OUTLINE, "source", width=2.5),
        Points("rims", targets, "paper", size=11.5, opacity=1),
        Points("targets", targets, colours, size=10, opacity=1),
        Labels(targets, letters(len(targets)), "paper"),
    ]
    extent = -0.01, 1.01, -0.01, 1.01
    margins = 0, 0, 1, 0  # In a small picture the lowest potential hangs over the edge.
    return Scene(
        title, extent, [*layers, *marks], description=about, margins=margins, remark=remark
    )


def cells_scene(cells: LaguerreCells) -> Scene:
    layers: list[Layer] = []
    for place, xy in enumerate(cells.polygons):
        corners, colour = np.arange(len(xy), dtype=np.uint16)[None], cluster_colours(np.r_[place])
        layers.append(Patches("cell", xy, corners, colour, np.array([_OPACITY])))
        layers.append(Stroke("border", np.vstack([xy, xy[:1]]), "paper", width=1.5))
    middles = np.array([xy.mean(axis=0) for xy in cells.polygons])
    is_away = cells.owners(cells.targets) != np.arange(len(middles))
    start, way = middles[is_away], (cells.targets - middles)[is_away]
    layers.append(
        Lines("to a target outside its cell", start, start + 0.85 * way, "ink", arrows=True)
    )
    values = [numeral(each) for each in cells.potentials.round(2).tolist()]
    texts = [f"g = {value}" for value in values]
    layers.append(Labels(cells.targets, texts, "ink", offset=(0, -1.9)))
    title = "Laguerre cells" if cells.potentials.any() else "Voronoi cells"
    about = f"A square in one cell for each target. Their potentials are {', '.join(values)}."
    return _square(title, layers, cells.targets, f"cost {cells.cost:.3f}", about)


def soft_cells_scene(shares: Array, targets: Array, cost: float) -> Scene:
    """Mix the targets' colours by the `shares` of each pixel, whose last axis is the target."""
    # The layers above a layer hide part of it, so its opacity is raised to make up for that.
    later = shares[..., ::-1].cumsum(axis=-1)[..., ::-1] - shares
    levels = (255 * _OPACITY * shares / (1 - _OPACITY * later)).round().astype(np.uint8)
    layers: list[Layer] = [
        Raster(f"cell {name}", levels[..., place], (0, 1, 0, 1), f"cluster-{place}")
        for place, name in enumerate(letters(len(targets)))
    ]
    about = f"A square in which a place sends {shares.max(axis=-1).mean():.0%} to its main target."
    return _square("KME's soft cells", layers, targets, f"cost {cost:.3f}", about)


def masses_scene(masses: Array, weights: Array) -> Scene:
    places, names = np.arange(len(masses)), letters(len(masses))
    x = Axis("", -0.6, len(masses) - 0.4, dict(enumerate(names)))
    y = Axis("", 0, _HIGHEST_BAR, {share: f"{share:.0%}" for share in (0, 0.25, 0.5)})
    feet = np.column_stack([places - 0.3, 0 * masses])
    tops = np.column_stack([places + 0.3, masses])
    left, right = (np.column_stack([places + side, weights]) for side in (-0.42, 0.42))
    layers: list[Layer] = [
        Bars("gets", feet, tops, cluster_colours(places), opacity=0.8),
        Lines("wants", left, right, "ink", width=2.4),
    ]
    got = ", ".join(f"{name} {mass:.0%}" for name, mass in zip(names, masses, strict=True))
    share = shortfall(masses, weights)
    remark = "" if share < NEGLIGIBLE else f"{share:.0%} is misplaced"
    return graph("Each target's mass", x, y, layers, description=f"They get: {got}.", remark=remark)
