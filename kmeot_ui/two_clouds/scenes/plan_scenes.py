"""A plan as a heatmap, with its marginals as bars."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import toeplitz

from kmeot_core import Solution
from kmeot_core.basics.checks import Array, Indices
from kmeot_core.basics.factors import leading_eigenvectors

from ...drawing.palette import PLAN_DECADES, class_colours
from ...drawing.scene import Bars, Labels, Layer, Lines, Points, Raster, Scene, outlines
from .plane import Plane

# The plan fills the unit square. A marginal's bar has this length at the largest wanted weight.
_BAR, _BAR_GAP, _LONGEST_BAR = 0.03, 0.01, 0.06
_STRIP = 0.025


class Order(NamedTuple):
    rows: Indices
    columns: Indices
    # The class of each row and of each column, if they are ordered by it. Below 0 it is unknown.
    classes: tuple[Indices, Indices] | None = None


def plan_order(exact: Solution, plane: Plane) -> Order:
    """Order a plan's rows and columns so that EMD's is the diagonal, and a smooth one a band.

    Similar sources stand side by side, and each target under the sources that EMD gives it.
    """
    problem = exact.problem
    if plane.is_line or len(problem.source) < 4:
        rows = np.argsort(problem.source[:, 0], kind="stable")
    else:
        rows = _seriation(exact)
    return under_their_sources(rows, exact)


def under_their_sources(rows: Indices, solution: Solution) -> Order:
    """Complete an order of the rows, with each target under the sources that it gets most from."""
    received = solution.plan.sum(axis=0)
    mean_rank = np.arange(len(rows)) @ solution.plan[rows] / np.where(received > 0, received, 1)
    return Order(rows, np.lexsort((solution.problem.target[:, 0], mean_rank.round(6))))


def by_class(order: Order, source_codes: Indices, target_codes: Indices | None) -> Order:
    """Gather the rows and the columns by class, so that mass on a wrong class leaves the diagonal.

    Targets of no known class come last, and stay in their order.
    """
    codes = np.full(len(order.columns), -1) if target_codes is None else target_codes
    rows, columns = (
        places[np.argsort(np.where(each < 0, np.inf, each)[places], kind="stable")]
        for places, each in ((order.rows, source_codes), (order.columns, codes))
    )
    return Order(rows, columns, (source_codes[rows], codes[columns]))


def _class_blocks(row_classes: Indices, column_classes: Indices) -> list[Layer]:
    """Draw the classes as strips along the plan's edges, and frame the blocks where they agree."""
    tops, bottoms, down = _runs(row_classes)
    lefts, rights, across = _runs(column_classes)
    is_known = across >= 0
    lefts, rights, across = lefts[is_known], rights[is_known], across[is_known]
    inner, outer = -_BAR_GAP, -_BAR_GAP - _STRIP
    starts = np.r_[np.c_[0 * tops + inner, 1 - tops], np.c_[lefts, 0 * lefts + inner]]
    ends = np.r_[np.c_[0 * tops + outer, 1 - bottoms], np.c_[rights, 0 * rights + outer]]
    rows = np.searchsorted(down, across)
    corners, sizes = np.c_[lefts, 1 - bottoms[rows]], np.c_[rights - lefts, (bottoms - tops)[rows]]
    return [
        Bars("classes", starts, ends, class_colours(np.concatenate([down, across]))),
        outlines("the same class", corners, sizes, class_colours(across), 1.4),
    ]


def _seriation(exact: Solution) -> Indices:
    """Order the sources along a line or a loop, so that those that could swap cheaply are close."""
    sent = exact.plan.sum(axis=1, keepdims=True)
    borrowed = exact.problem.cost_matrix @ (exact.plan / np.where(sent > 0, sent, 1)).T
    extra = borrowed - np.diag(borrowed)
    swap = np.maximum(extra + extra.T, 0)
    affinity = np.exp(-np.minimum(swap / (0.1 * swap.mean() or 1), 8))
    root = np.sqrt(affinity.sum(axis=1))
    _, first, second = leading_eigenvectors(affinity / np.outer(root, root), 3).T / root
    # An eigenvector's sign is arbitrary, and must not flip the picture during a drag.
    first, second = (v if v @ exact.problem.source[:, 0] >= 0 else -v for v in (first, second))
    apart = toeplitz(np.sqrt(np.arange(len(swap))))
    orders = np.argsort(first, kind="stable"), np.argsort(np.arctan2(second, first), kind="stable")
    return min(orders, key=lambda order: np.vdot(affinity[order][:, order], apart))


def plan_scene(title: str, solution: Solution, order: Order) -> Scene:
    rows, columns, classes = order
    plan, a, b = solution.plan, solution.problem.source_weights, solution.problem.target_weights
    levels = _levels(plan, a).take(rows, axis=0).take(columns, axis=1)
    near, far = -_BAR_GAP - _STRIP if classes else 0.0, 1.005 + _BAR_GAP + _LONGEST_BAR
    # What never changes comes first, where the browser keeps it as a bitmap.
    layers: list[Layer] = [
        Labels(np.array([[near, 0.5]]), ["source"], "source", upright=True, offset=(-0.7, 0)),
        Labels(np.array([[0.5, near]]), ["target"], "target", offset=(0, -0.6)),
        Raster("plan", levels, (0, 1, 0, 1), "plan", rows=rows, columns=columns),
        *_marginal("sent", plan.sum(axis=1)[rows], a[rows], "source"),
        *_marginal("received", plan.sum(axis=0)[columns], b[columns], "target"),
        *(_class_blocks(*classes) if classes else ()),
    ]
    return Scene(
        f"{title}: the plan",
        (near, far, near, far),
        layers,
        description=(
            f"A table of {len(rows)} source points by {len(columns)} target points, in which "
            f"a source point typically shares its mass among {solution.spread:.1f} targets."
        ),
        margins=(1.3, 0, 1.2, 0),
    )


def _levels(plan: Array, weights: Array) -> NDArray[np.uint8]:
    """Return each entry's share of its row's weight, on a logarithmic scale from 0 to 255."""
    levels = (plan / np.where(weights > 0, weights, 1)[:, None]).astype(np.float32)
    np.log10(levels.clip(10.0**-PLAN_DECADES, 1, out=levels), out=levels)
    levels *= 255 / PLAN_DECADES
    levels += 255.5
    return levels.astype(np.uint8)


def _runs(heights: NDArray[Any]) -> tuple[Array, Array, NDArray[Any]]:
    """Return where each run of equal heights starts and ends, from 0 to 1, and its height."""
    rounded = heights.round(6)
    changes = 1 + np.flatnonzero(rounded[1:] != rounded[:-1])
    edges = np.concatenate([[0], changes, [len(heights)]])
    return edges[:-1] / len(heights), edges[1:] / len(heights), heights[edges[:-1]]


def _marginal(name: str, got: Array, wanted: Array, side: str) -> list[Layer]:
    """Draw a marginal as bars, with a line where each should end and a mark on any cut short."""
    base, scale = 1 + _BAR_GAP, _BAR / wanted.max()

    def at(along: Array, length: Array | float) -> Array:
        xy, is_upright = np.empty((len(along), 2)), side == "source"
        xy[:, 0], xy[:, 1] = (base + length, 1 - along) if is_upright else (along, base + length)
        return xy

    left, right, lengths = _runs(np.minimum(scale * got, _LONGEST_BAR))
    aim_left, aim_right, aims = _runs(scale * wanted)
    too_long = (np.flatnonzero(scale * got > _LONGEST_BAR) + 0.5) / len(got)
    return [
        Bars(f"mass {name}", at(left, 0), at(right, lengths), side, 0.55),
        Lines(f"mass to be {name}", at(aim_left, aims), at(aim_right, aims), "ink", opacity=0.85),
        Points("longer than shown", at(too_long, _LONGEST_BAR), "ink", size=1.3),
    ]
