"""A plan as a heatmap, with its marginals as bars."""

import numpy as np

from kmeot_core import Solution
from kmeot_core.basics.checks import Array, Indices

from .palette import PLAN_DECADES
from .plane import Plane
from .scene import Bars, Labels, Layer, Lines, Points, Raster, Scene

Order = tuple[Indices, Indices]

# The plan fills the unit square. A marginal's bar has this length at the largest wanted weight.
_BAR, _BAR_GAP, _LONGEST_BAR = 0.045, 0.015, 0.1


def plan_order(exact: Solution, plane: Plane) -> Order:
    """Similar sources side by side, and each target under the sources that EMD gives it.

    EMD's plan is then the diagonal, and a smooth plan a band around it.
    """
    problem = exact.problem
    if plane.is_line or len(problem.source) < 4:
        rows = np.argsort(problem.source[:, 0], kind="stable")
    else:
        rows = _seriation(exact)
    received = exact.plan.sum(axis=0)
    mean_rank = np.arange(len(rows)) @ exact.plan[rows] / np.where(received > 0, received, 1)
    return rows, np.lexsort((problem.target[:, 0], mean_rank.round(6)))


def _seriation(exact: Solution) -> Indices:
    """Sources that could cheaply swap their targets end up close: along a line, or round a loop."""
    sent = exact.plan.sum(axis=1, keepdims=True)
    borrowed = exact.problem.cost_matrix @ (exact.plan / np.where(sent > 0, sent, 1)).T
    extra = borrowed - np.diag(borrowed)
    swap = np.maximum(extra + extra.T, 0)
    affinity = np.exp(-np.minimum(swap / (0.1 * swap.mean() or 1), 8))
    root = np.sqrt(affinity.sum(axis=1))
    second, first = np.linalg.eigh(affinity / np.outer(root, root))[1][:, -3:-1].T / root
    # An eigenvector's sign is arbitrary, and must not flip the picture during a drag.
    first, second = (v if v @ exact.problem.source[:, 0] >= 0 else -v for v in (first, second))
    places = np.arange(len(swap))
    apart = np.sqrt(np.abs(places[:, None] - places))
    orders = np.argsort(first, kind="stable"), np.argsort(np.arctan2(second, first), kind="stable")
    return min(orders, key=lambda order: np.vdot(affinity[np.ix_(order, order)], apart))


def plan_scene(title: str, solution: Solution, order: Order) -> Scene:
    rows, columns = order
    plan = solution.plan[np.ix_(rows, columns)]
    a, b = solution.problem.source_weights[rows], solution.problem.target_weights[columns]
    share = (plan / np.where(a > 0, a, 1)[:, None]).astype(np.float32)
    levels = 255 * (1 + np.log10(np.clip(share, 10.0**-PLAN_DECADES, 1)) / PLAN_DECADES)
    # What never changes comes first, where the browser keeps it as a bitmap.
    layers: list[Layer] = [
        Labels(np.array([[0, 0.5]]), ["from"], "source", upright=True, offset=(-0.8, 0)),
        Labels(np.array([[0.5, 0]]), ["to"], "target", offset=(0, -0.8)),
        Raster(
            "plan",
            levels.round().astype(np.uint8),
            (0, 1, 0, 1),
            "plan",
            rows=rows,
            columns=columns,
        ),
        *_marginal("sent", plan.sum(axis=1), a, "source"),
        *_marginal("received", plan.sum(axis=0), b, "target"),
    ]
    edge = 1.01 + _BAR_GAP + _LONGEST_BAR
    return Scene(
        f"{title}: the plan",
        (0, edge, 0, edge),
        layers,
        description=(
            f"A table of {len(rows)} source points by {len(columns)} target points, in which "
            f"a source point typically shares its mass among {solution.spread:.1f} targets."
        ),
        equal_aspect=False,
        most_stretch=2,
        margins=(1.6, 0, 1.5, 0),
    )


def _marginal(name: str, got: Array, wanted: Array, side: str) -> list[Layer]:
    """Bars along the plan's edge, with a line where each should end and a mark on any cut short."""
    edges, base = np.linspace(0, 1, len(got) + 1), np.full(len(got), 1 + _BAR_GAP)
    length, aim = _BAR * got / wanted.max(), base + _BAR * wanted / wanted.max()
    tip = base + np.minimum(length, _LONGEST_BAR)

    def at(along: Array, out: Array) -> Array:
        return np.column_stack([out, 1 - along] if side == "source" else [along, out])

    def steps(heights: Array) -> tuple[Array, Array, Array]:
        """Where each run of equal heights starts and ends, and its height. Most are one run."""
        firsts = np.flatnonzero(np.diff(heights.round(6), prepend=np.inf))
        return edges[firsts], edges[np.append(firsts[1:], len(heights))], heights[firsts]

    (left, right, tips), (aim_left, aim_right, aims) = steps(tip), steps(aim)
    too_long = at((edges[:-1] + edges[1:]) / 2, tip)[length > _LONGEST_BAR]
    return [
        Bars(f"mass {name}", at(left, base[: len(left)]), at(right, tips), side, 0.55),
        Lines(
            f"mass to be {name}",
            at(aim_left, aims),
            at(aim_right, aims),
            "ink",
            width=1.0,
            opacity=0.85,
        ),
        Points("longer than shown", too_long, "ink", size=1.3),
    ]
