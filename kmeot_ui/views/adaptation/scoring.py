"""Scores and pictures of where the moved source lands, and of how a classifier then does."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kmeot_core import fit_classifier
from kmeot_core.basics.checks import Array, Indices
from kmeot_core.learners.learned import classifier_width

from ...catalog.clouds import NEW_CLASS, UNLABELLED, Clouds
from ...drawing.palette import class_colours
from ...drawing.scene import Layer, Lines, Points, Raster, Scene
from ...two_clouds.scenes.map_scenes import crowding
from ...two_clouds.scenes.plane import Plane, extent_of, square_grid

_GRID = 96
_POINTS_DRAWN = 250


class Tested(NamedTuple):
    points: Array
    # Each point's class, as an index into the source's classes, or NEW_CLASS.
    codes: Indices
    weights: Array


def scored_points(clouds: Clouds) -> Tested | None:
    """Return the labelled points to score on: fresh ones if there are any, else the target's.

    Return None if none of them has one of the source's classes.
    """
    points, labels = clouds.fresh or (clouds.problem.target, clouds.target_labels)
    if labels is None:
        return None
    weights = np.ones(len(points)) if clouds.fresh else clouds.problem.target_weights
    counts = ((codes := clouds.codes_of(labels)) != UNLABELLED) & (weights > 0)
    if not (codes[counts] >= 0).any():
        return None
    return Tested(points[counts], codes[counts], weights[counts] / weights.max())


def what_is_scored(clouds: Clouds, classifier: str) -> str:
    if (tested := scored_points(clouds)) is None:
        return "No score: the target has no labels that the source has too."
    kind = "fresh target points" if clouds.fresh else "of the target's own points"
    how = ", by their weight" if np.ptp(tested.weights) else ""
    return f"Accuracy ({classifier}) on {len(tested.points):,} {kind}{how}"


def guessing_accuracy(clouds: Clouds) -> float | None:
    """Return the accuracy of always guessing the source class that most scored points have."""
    if (tested := scored_points(clouds)) is None:
        return None
    by_class = np.bincount(tested.codes - NEW_CLASS, tested.weights)
    return float(by_class[1:].max() / by_class.sum())


def classes_in_clusters(clouds: Clouds, clusters: Indices) -> Array | None:
    """Return the share of the labelled target that each true class (a row) has in each cluster.

    The shares add up to less than 1 if the target has classes that the source lacks.
    """
    if (codes := clouds.target_codes) is None:
        return None
    weights = clouds.problem.target_weights
    masses, is_known = np.zeros((len(clouds.classes.names),) * 2), codes >= 0
    np.add.at(masses, (codes[is_known], clusters[is_known]), weights[is_known])
    return masses / weights[codes != UNLABELLED].sum() if masses.any() else None


def percent(share: float) -> str:
    return f"{100 * share:.1f}%".replace("100.0", "100")


@dataclass(frozen=True, eq=False)
class Classification:
    predict: Callable[[Array], Indices]
    accuracy: float | None
    # Points to draw, the class given to each, and which of those are wrong.
    points: Array
    predicted: Indices
    wrong: Indices


def score(moved: Array, clouds: Clouds, classifier: str) -> Classification:
    width, weights = classifier_width(clouds.problem), clouds.problem.source_weights
    predict = fit_classifier(moved, clouds.classes.codes, classifier, width, weights)
    return score_classifier(predict, clouds)


def score_classifier(predict: Callable[[Array], Indices], clouds: Clouds) -> Classification:
    if (tested := scored_points(clouds)) is None:
        points = clouds.problem.target
        return Classification(predict, None, points, predict(points), np.empty(0, np.intp))
    is_right = (predicted := predict(tested.points)) == tested.codes
    accuracy = float(np.average(is_right, weights=tested.weights))
    return Classification(predict, accuracy, tested.points, predicted, np.flatnonzero(~is_right))


def region_scene(title: str, scored: Classification, plane: Plane) -> Scene:
    extent = extent_of(plane.bulks[1])
    layers: list[Layer] = []
    # Above two dimensions a flat slice would show regions that hardly a point lies in.
    if len(plane.axes) <= 2:
        square, grid = square_grid(extent, _GRID, aspect=2.6)
        levels = class_colours(scored.predict(plane.lift(grid))).reshape(_GRID, _GRID)
        layers.append(Raster("decision regions", levels.astype(np.uint8), square, "classes", 0.25))
    every, xy = 1 + len(scored.points) // _POINTS_DRAWN, plane.project(scored.points)
    mistakes = xy[scored.wrong[scored.wrong % every == 0]]
    layers += [
        Points("predicted", xy[::every], class_colours(scored.predicted[::every]), size=2),
        Points("misclassified", mistakes, "ink", "cross", size=2.2),
    ]
    remark = "" if scored.accuracy is None else f"{percent(scored.accuracy)} right"
    description = "The target points, each in the colour of the class that it is given."
    return Scene(title, extent, layers, description=description, remark=remark)


def landing_scene(title: str, plan: Array, moved: Array, clouds: Clouds, plane: Plane) -> Scene:
    codes, thin = clouds.classes.codes, crowding(len(moved))
    mapped = ~np.isnan(moved[:, 0])
    colours, ends = class_colours(codes), plane.project(moved)
    arrows = plane.source[mapped], ends[mapped], colours[mapped]
    layers: list[Layer] = [
        Points(
            "target", plane.target, "target", "ring", size=3.2 * thin, opacity=0.6, side="target"
        ),
        Lines("barycentric map", *arrows, width=1.2, opacity=0.5, arrows=True),
        Points("source", plane.source, colours, size=3 * thin, side="source"),
    ]
    remark = ""
    if sent := clouds.on_wrong_class(plan):
        astray, known = sent
        crosses = ends[astray > known / 2]
        layers.append(Points("mostly in the wrong class", crosses, "ink", "cross", size=4.2 * thin))
        remark = f"{astray.sum() / (known.sum() or 1):.0%} of the mass lands on the wrong class"
    description = "Arrows from the source points, coloured by class, to where they land."
    return replace(plane.scene(title, layers, description=description), remark=remark)
