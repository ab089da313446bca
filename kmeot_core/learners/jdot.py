"""JDOT, from Joint Distribution Optimal Transportation for Domain Adaptation, by Courty, Flamary,
Habrard and Rakotomamonjy.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lu_factor, lu_solve
from scipy.spatial.distance import cdist

from ..basics.checks import as_positive, check_own_pairs, frozen
from ..basics.weights import effective_size, is_substantial
from ..problem import Problem, weighted_part, whole_plan
from ..steps import Steps, finish
from .learned import Learned, Similarities, plan_for, width_for

_MOST_ROUNDS = 100
_TOLERANCE = 1e-6


def jdot(
    problem: Problem,
    labels: ArrayLike,
    alpha: float | None = None,
    ridge: float | None = None,
    width: float | None = None,
) -> Learned:
    """Minimise sum P_ij (alpha C_ij + |y_i - f(x_j)|^2) + ridge |f|^2 over plans and classifiers.

    y_i is the source's label in one-hot form, and f a kernel regression on the target. By default
    `alpha` is 1 / max(C), and `ridge` is 1 over the effective number of target points.
    """
    return finish(jdot_steps(problem, labels, alpha, ridge, width))


def jdot_steps(
    problem: Problem,
    labels: ArrayLike,
    alpha: float | None = None,
    ridge: float | None = None,
    width: float | None = None,
) -> Steps[Learned]:
    part, classes = weighted_part(problem), problem.classes(labels)
    check_own_pairs(part.target)
    features = Similarities(part.target, width_for(part, width))
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    largest_cost = cost[np.ix_(is_substantial(a), is_substantial(b))].max() or 1
    alpha = as_positive(1 / largest_cost if alpha is None else alpha, "alpha")
    ridge = as_positive(1 / effective_size(b) if ridge is None else ridge, "ridge")
    one_hot = np.eye(len(classes.names))[classes.codes[problem.source_weights > 0]]
    gram = features(part.target)
    system = lu_factor(b[:, None] * gram + ridge * np.eye(len(gram)))
    joint_cost, objectives = alpha * cost, list[float]()
    for rounds in range(_MOST_ROUNDS):
        plan = plan_for(part, joint_cost)
        weights = lu_solve(system, plan.T @ one_hot)
        scores = gram @ weights
        joint_cost = alpha * cost + cdist(one_hot, scores, "sqeuclidean")
        objectives.append(float(np.vdot(plan, joint_cost) + ridge * np.vdot(weights, scores)))
        converged = rounds > 0 and objectives[-1] >= (1 - _TOLERANCE) * objectives[-2]
        if converged:
            break
        yield rounds / (rounds + 5)
    names = np.array(classes.names, dtype=np.asarray(labels).dtype)
    plan = frozen(whole_plan(problem, plan))
    return Learned(plan, objectives, converged, features, weights, names, problem)
