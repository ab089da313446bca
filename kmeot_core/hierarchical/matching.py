"""Transport from every class to every cluster, and then between the classes and the clusters."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..baselines.sinkhorn import entropic_plan, sinkhorn_steps
from ..basics.checks import Array, Indices, as_choice, frozen
from ..classes import Classes
from ..problem import Problem
from ..solution import Solution
from ..steps import Steps
from .adaptation import Adaptation, InnerTransport
from .set_aside import kept_weights

CLASS_WEIGHTS = ("size", "uniform")
MATCHINGS = ("argmax", "one-to-one")


def inner_steps(
    problem: Problem,
    classes: Classes,
    clusters: Indices,
    epsilon: float,
    warm_start: InnerTransport | None = None,
) -> Steps[InnerTransport]:
    """Solve entropic transport from every class to every cluster.

    A `warm_start` is an earlier result for the same problem, and is used if its clusters are the
    same.
    """
    if warm_start and not np.array_equal(warm_start.clusters, clusters):
        warm_start = None
    count, (a, b) = len(classes.names), kept_weights(problem, classes)
    solutions: list[list[Solution]] = [[] for _ in range(count)]
    for code, cluster in np.ndindex(count, count):
        last = warm_start.solutions[code][cluster] if warm_start else None
        if last:
            pair = last.problem
        else:
            rows, columns = classes.codes == code, clusters == cluster
            weights = a[rows], b[columns]
            pair = Problem(problem.source[rows], problem.target[columns], *weights, problem.cost)
        solutions[code].append((yield from sinkhorn_steps(pair, epsilon, last)))
    return InnerTransport(problem, classes, clusters, solutions)


def outer_steps(
    inner: InnerTransport, epsilon: float, class_weights: str, matching: str, notes: tuple[str, ...]
) -> Steps[Adaptation]:
    problem, names = inner.problem, inner.classes.names
    distances = np.array([[each.transport_cost for each in row] for row in inner.solutions])
    a = b = np.full(len(names), 1 / len(names))
    if as_choice(class_weights, "class_weights", CLASS_WEIGHTS) == "size":
        source_weights, target_weights = kept_weights(problem, inner.classes)
        a = inner.classes.shares(source_weights)
        b = np.bincount(inner.clusters, target_weights).astype(np.float64)
    plan, _, _, converged = yield from entropic_plan(a, b, distances, epsilon)
    if as_choice(matching, "matching", MATCHINGS) == "argmax":
        chosen = plan.argmax(axis=1)
    else:
        chosen = linear_sum_assignment(plan, maximize=True)[1]
    runner_up, margin = _runner_up(a[:, None] * distances, chosen)
    collisions = {
        int(cluster): [names[code] for code in np.flatnonzero(chosen == cluster)]
        for cluster in np.flatnonzero(np.bincount(chosen) > 1)
    }
    shared = [
        f"The classes {' and '.join(map(str, labels))} picked the same cluster. "
        "One-to-one matching forbids that."
        for labels in collisions.values()
    ]
    return Adaptation(
        classes=list(names),
        clusters=inner.clusters,
        distances=frozen(distances),
        class_plan=frozen(plan),
        matching=dict(zip(names, chosen.tolist(), strict=True)),
        runner_up=None if runner_up is None else dict(zip(names, runner_up.tolist(), strict=True)),
        margin=margin,
        collisions=collisions,
        converged=converged and all(each.converged for row in inner.solutions for each in row),
        notes=[*notes, *shared],
        _inner=inner,
    )


def _runner_up(costs: Array, chosen: Indices) -> tuple[Indices | None, float | None]:
    """Return the cheapest other one-to-one matching, and the share by which it costs more.

    Any other matching drops one of the chosen pairs, so each is forbidden in turn.
    """
    if len(chosen) == 1:
        return None, None
    rows, others = np.arange(len(chosen)), []
    for row in rows:
        without = costs.copy()
        without[row, chosen[row]] = np.inf
        others.append(linear_sum_assignment(without)[1])
    best = min(others, key=lambda columns: costs[rows, columns].sum())
    cost, other_cost = float(costs[rows, chosen].sum()), float(costs[rows, best].sum())
    if cost == 0:
        return best, np.inf if other_cost > 0 else 0.0
    return best, (other_cost - cost) / cost
