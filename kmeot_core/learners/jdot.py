"""JDOT, which learns a classifier by transporting points and labels jointly.

It comes from Joint Distribution Optimal Transportation for Domain Adaptation, by Courty, Flamary,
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
    """Learn a classifier for the target by transporting points and labels jointly (JDOT).

    With y_i for the label of source point i in one-hot form, and z_j for target point j::

        minimise    sum_ij P_ij (alpha C_ij + |y_i - f(z_j)|^2) + ridge |f|^2
        over        kernel regressions f and the couplings P of the weights

    Exact transport for P alternates with kernel ridge regression for f, starting from EMD's plan.
    The objective never rises, but the result may be only a local optimum. No points are moved.

    Parameters
    ----------
    problem : Problem
        The clouds, their weights and the cost C. It needs coordinates.
    labels : array_like of shape (m,)
        The class of each source point, as a number or a name.
    alpha : float, optional
        The weight of the cost against the labels' loss, above 0 and in the inverse of the cost's
        units. None takes 1 / max(C).
    ridge : float, optional
        The weight of the classifier's squared norm, above 0 and without units. None takes sum(b^2)
        for the target's weights b, which is 1 / n if they are equal.
    width : float, optional
        The width of the kernel exp(-|x - z|^2 / width^2), above 0 and in the data's units. None
        takes the target's radius.

    Returns
    -------
    Learned
        The classifier as `predict(points)`, the last `plan`, the `objectives` after each round, and
        whether it `converged`.

    Raises
    ------
    InputError
        If the problem has no coordinates, a label is missing, a setting is not positive, or the
        target has over 5,000 points.

    Examples
    --------
    The whole target lies beyond the source, and still gets both labels.

    >>> from kmeot_core import Problem, jdot
    >>> problem = Problem([0, 1, 4, 5], [10, 11, 14, 15])
    >>> jdot(problem, ["low", "low", "high", "high"]).predict([10.5, 14.5]).tolist()
    ['low', 'high']
    """
    return finish(jdot_steps(problem, labels, alpha, ridge, width))


def jdot_steps(
    problem: Problem,
    labels: ArrayLike,
    alpha: float | None = None,
    ridge: float | None = None,
    width: float | None = None,
) -> Steps[Learned]:
    """Learn as `jdot` does, in steps."""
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
