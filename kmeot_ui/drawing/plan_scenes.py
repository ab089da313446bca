"""The two pictures of a solution, its arrows and its plan, and the numbers under them."""

import numpy as np

from kmeot_core import Solution
from kmeot_core.basics.checks import Array, Indices
from kmeot_core.solution import map_error

from ..catalog.clouds import Clouds
from .palette import PLAN_DECADES
from .plane import Plane
from .scene import Bars, Entry, Labels, Layer, Lines, Points, Raster, Readout, Scene

Order = tuple[Indices, Indices]

# The plan fills the unit square. A marginal's bar has this length at the largest wanted weight.
_BAR, _BAR_GAP, _LONGEST_BAR = 0.07, 0.015, 0.15


def crowding(count: int) -> float:
    """1 for a hundred points; less for more, so that marks thin out."""
    return float(np.clip((100 / count) ** 0.35, 0.45, 1.5))


def arrow_scene(title: str, solution: Solution, clouds: Clouds, plane: Plane) -> Scene:
    mapped, thin = ~solution.unmapped, crowding(len(plane.source))
    moved = plane.project(solution.transported[mapped])
    truth = [] if clouds.truth is None else [plane.project(clouds.truth)]
    layers: list[Layer] = [
        Lines("true map", plane.source, ends, "truth", width=0.8, opacity=0.22 * thin)
        for ends in truth
    ]
    layers += [
        Points("target", plane.target, "target", size=2.9 * thin, opacity=0.8, side="target"),
        Lines(
            "barycentric map",
            plane.source[mapped],
            moved,
            "ink",
            width=0.8,
            opacity=0.3 * thin,
            arrows=True,
        ),
        Points("source", plane.source, "source", size=2.6 * thin, side="source"),
        Points("sends no mass", plane.source[~mapped], "ink", "cross", size=3.6 * thin),
    ]
    return plane.scene(f"{title}: barycentric map", layers, *truth)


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


def plan_scene(title: str, solution: Solution, order: Order, compact: bool) -> Scene:
    rows, columns = order
    plan = solution.plan[np.ix_(rows, columns)]
    a, b = solution.problem.source_weights[rows], solution.problem.target_weights[columns]
    share = plan / np.where(a > 0, a, 1)[:, None]
    levels = 255 * (1 + np.log10(np.clip(share, 10.0**-PLAN_DECADES, 1)) / PLAN_DECADES)
    decades = np.arange(PLAN_DECADES + 1)
    scale_ticks = np.column_stack(
        [np.full(len(decades), 1.26), 0.85 - 0.8 * decades / PLAN_DECADES]
    )
    layers: list[Layer] = [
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
    if compact:
        return Scene(f"{title}: plan", (0, 1.17, 0, 1.17), layers, equal_aspect=False)
    # What never changes comes first, where the browser keeps it as a bitmap.
    fixed: list[Layer] = [
        Raster(
            "scale",
            np.arange(255, -1, -1, dtype=np.uint8)[:, None],
            (1.2, 1.24, 0.05, 0.85),
            "plan",
        ),
        Labels(scale_ticks, [f"{100 / 10**decade:g}%" for decade in decades], align="left"),
        Labels(
            np.array([[1.2, 1.12], [1.2, 1.04], [1.2, 0.96]]),
            ["share of", "a source's", "mass"],
            align="left",
        ),
        Labels(np.array([[-0.05, 0.5]]), ["source points"], "source", upright=True),
        Labels(np.array([[0.5, -0.05]]), ["target points"], "target"),
    ]
    return Scene(f"{title}: plan", (-0.1, 1.55, -0.1, 1.17), fixed + layers, equal_aspect=False)


def _marginal(name: str, got: Array, wanted: Array, side: str) -> list[Layer]:
    """Bars along the plan's edge, with a line where each should end and a mark on any cut short."""
    edges, base = np.linspace(0, 1, len(got) + 1), np.full(len(got), 1 + _BAR_GAP)
    length, aim = _BAR * got / wanted.max(), base + _BAR * wanted / wanted.max()
    tip = base + np.minimum(length, _LONGEST_BAR)

    def at(along: Array, out: Array) -> Array:
        return np.column_stack([out, 1 - along] if side == "source" else [along, out])

    too_long = at((edges[:-1] + edges[1:]) / 2, tip)[length > _LONGEST_BAR]
    return [
        Bars(f"mass {name}", at(edges[:-1], base), at(edges[1:], tip), side, 0.75),
        Lines(
            f"mass to be {name}",
            at(edges[:-1], aim),
            at(edges[1:], aim),
            "ink",
            width=1.0,
            opacity=0.85,
        ),
        Points("longer than shown", too_long, "ink", size=1.3),
    ]


def readout(solution: Solution, clouds: Clouds, seconds: float, finished: bool) -> Readout:
    unmapped = int(solution.unmapped.sum())
    error = "unknown"
    about_error = "Nobody knows the true map for these points and this cost."
    if clouds.truth is not None and not solution.unmapped.all():
        error = f"{map_error(solution.transported, clouds.truth):.3g}"
        still = map_error(clouds.problem.source, clouds.truth)
        about_error = (
            "Mean squared distance to the true map, over the points that send mass. "
            f"Not moving at all scores {still:.3g}."
        )
    return Readout(
        (
            Entry("transport cost", f"{solution.transport_cost:.4g}",
                  f"⟨C, P⟩ alone. The whole objective is {solution.objective:.5g}."),
            Entry(f"map error · {unmapped} unmapped" if unmapped else "map error",
                  error, about_error),
            Entry("marginal error", f"{round(solution.marginal_error, 6):.2g}",
                  "‖P1 − a‖₁ + ‖Pᵀ1 − b‖₁: 0 if each point moves just its weight."),
            Entry("targets a point", f"{solution.spread:.1f}",
                  "How many targets a source point spreads over: the mean perplexity of its row."),
            Entry("solve time", f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"),
            _status(solution, finished),
        )
    )  # fmt: skip


def narrow(numbers: Readout, unmapped: int) -> Readout:
    """The same numbers under shorter names, with a cross for the count of unmapped points."""
    names = "cost", "map error", "marginals", "spread", "time", "status"
    marks = {"map error": f" ✕{unmapped}" if unmapped else ""}
    return Readout(
        tuple(
            Entry(
                name, entry.value + marks.get(name, ""), f"{entry.label}: {entry.help}", entry.tone
            )
            for name, entry in zip(names, numbers.entries, strict=True)
        )
    )


def _status(solution: Solution, finished: bool) -> Entry:
    if not finished:
        return Entry(
            "status",
            "refining…",
            "A draft, close to the result. It finishes when you let go.",
            "busy",
        )
    bound = "" if solution.gap is None else f"It is at most {solution.gap:.2g} above the optimum."
    if solution.converged:
        return Entry("status", "converged", bound, "good")
    return Entry("status", "not converged", f"The solver stopped at its limit. {bound}", "warning")
