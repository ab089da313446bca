"""MADAOT, which learns a two-class classifier whose margins carry over to the target.

It comes from Margin-aware Adversarial Domain Adaptation with Optimal Transport, by Dhouib, Redko
and Lartizien.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog, minimize
from scipy.spatial.distance import cdist
from scipy.special import expit, logsumexp, softmax

from ..basics.checks import Array, InputError, as_positive, frozen
from ..basics.weights import is_substantial
from ..problem import Problem, weighted_part, whole_plan
from ..steps import Steps, finish
from .learned import Learned, Similarities, plan_for, width_for

_MOST_LANDMARKS, _MOST_ROUNDS, _MOST_COLUMNS, _MOST_ITERATIONS = 100, 30, 20, 60
# The rounds, and the column generation within one, stop once they gain less than this share.
_TOLERANCE = 0.01
_SMOOTHING, _HINGE_SMOOTHING = 0.003, 0.03


def madaot(
    problem: Problem,
    labels: ArrayLike,
    delta: float = 1.0,
    zeta: float = 1e-5,
    width: float | None = None,
) -> Learned:
    """Learn a two-class classifier whose margins carry over to the target (MADAOT).

    The classifier w is linear in a point's features, which are its kernel similarities to at most
    100 source points. With x_i for the features of source point i, and z_j for those of target
    point j::

        minimise    hinge(w) + delta max_k sum_ij P_ij |(w.x_i) x_ik - (w.z_j) z_jk| + zeta |w|^2
        over        w and the couplings P of the weights

    Here hinge(w) is the source's hinge loss, in which both classes weigh the same. Steps in w and
    in P alternate, starting from EMD's plan, until a round gains under 1 %. The result may be only
    a local optimum. No points are moved.

    Parameters
    ----------
    problem : Problem
        The clouds and their weights. It needs coordinates, and its cost decides only the first
        plan.
    labels : array_like of shape (m,)
        The class of each source point, as a number or a name. There must be exactly two classes.
    delta : float, default 1.0
        The weight of the mismatch between the clouds, above 0 and without units.
    zeta : float, default 1e-5
        The weight of the classifier's squared norm, above 0 and without units.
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
        If there are not two classes, the problem has no coordinates, a label is missing, or a
        setting is not positive.

    Examples
    --------
    The target is the source shifted by 1, and its labels follow.

    >>> from kmeot_core import Problem, madaot
    >>> problem = Problem([0, 1, 4, 5], [1, 2, 5, 6])
    >>> madaot(problem, ["low", "low", "high", "high"]).predict(problem.target).tolist()
    ['low', 'low', 'high', 'high']
    """
    return finish(madaot_steps(problem, labels, delta, zeta, width))


def madaot_steps(
    problem: Problem,
    labels: ArrayLike,
    delta: float = 1.0,
    zeta: float = 1e-5,
    width: float | None = None,
) -> Steps[Learned]:
    """Learn as `madaot` does, in steps."""
    part, classes = weighted_part(problem), problem.classes(labels)
    if len(classes.names) != 2:
        raise InputError(f"MADAOT takes only two classes, and the source has {len(classes.names)}.")
    a, codes = part.source_weights, classes.codes[problem.source_weights > 0]
    candidates = part.source[is_substantial(a)]
    rows = np.unique(np.linspace(0, len(candidates) - 1, _MOST_LANDMARKS).round().astype(int))
    features = Similarities(candidates[rows], width_for(part, width))
    objective = Objective(
        part,
        features(part.source),
        features(part.target),
        signs=2.0 * codes - 1,
        balanced=a / (2 * classes.shares(problem.source_weights)[codes]),
        delta=as_positive(delta, "delta"),
        zeta=as_positive(zeta, "zeta"),
    )
    plan, w, objectives = plan_for(part, part.cost_matrix), np.zeros(len(rows)), list[float]()
    for rounds in range(_MOST_ROUNDS):
        w = objective.better_classifier(w, plan)
        yield rounds / (rounds + 5)
        plan = yield from objective.better_plan(w, plan, rounds / (rounds + 5))
        objectives.append(objective.value(w, plan))
        converged = rounds > 0 and objectives[-1] >= (1 - _TOLERANCE) * objectives[-2]
        if converged:
            break
    names, weights = np.array(classes.names, np.asarray(labels).dtype), np.column_stack([-w, w])
    plan = frozen(whole_plan(problem, plan))
    return Learned(plan, objectives, converged, features, weights, names, problem)


@dataclass(frozen=True, eq=False)
class Objective:
    """MADAOT's objective, with a step that lowers it in the classifier and one in the plan."""

    problem: Problem
    # These hold the features of each cloud's points.
    source: Array
    target: Array
    # Each source point has its class as -1 or 1, and its weight in the hinge loss.
    signs: Array
    balanced: Array
    delta: float
    zeta: float

    def value(self, w: Array, plan: Array) -> float:
        """Return the objective for the classifier w and a plan, without any smoothing."""
        hinge = self.balanced @ np.maximum(1 - self.signs * (self.source @ w), 0)
        return float(hinge + self.delta * self.mismatches(w, plan).max() + self.zeta * w @ w)

    def _scored(self, w: Array) -> tuple[Array, Array]:
        return (self.source @ w)[:, None] * self.source, (self.target @ w)[:, None] * self.target

    def mismatches(self, w: Array, plan: Array) -> Array:
        """Return sum_ij P_ij |(w.x_i) x_ik - (w.z_j) z_jk| for each feature k."""
        (source, target), (rows, columns) = self._scored(w), np.nonzero(plan)
        return plan[rows, columns] @ np.abs(source[rows] - target[columns])

    def better_classifier(self, w: Array, plan: Array) -> Array:
        """Improve w by L-BFGS, with the hinge, the absolute values and the maximum smoothed."""
        rows, columns = np.nonzero(plan)
        mass, starts, ends = plan[rows, columns], self.source[rows], self.target[columns]
        # Near landmarks have nearly the same feature, so the steps are taken in whitened ones.
        variances, axes = np.linalg.eigh(self.source.T @ self.source / len(self.source))
        whitening = axes / np.sqrt(variances.clip(0) + 10 * self.zeta)

        def smoothed(step: Array) -> tuple[float, Array]:
            new = w + whitening @ step
            lack = (1 - self.signs * (self.source @ new)) / _HINGE_SMOOTHING
            gaps = (starts @ new)[:, None] * starts - (ends @ new)[:, None] * ends
            sizes = np.sqrt(gaps**2 + _SMOOTHING**2)
            mismatches = mass @ sizes / _SMOOTHING
            pulls = mass[:, None] * softmax(mismatches) * gaps / sizes
            value = _HINGE_SMOOTHING * self.balanced @ np.logaddexp(0, lack) + self.zeta * new @ new
            value += self.delta * _SMOOTHING * logsumexp(mismatches)
            slope = 2 * self.zeta * new - (self.balanced * self.signs * expit(lack)) @ self.source
            slope += self.delta * ((pulls * starts).sum(1) @ starts - (pulls * ends).sum(1) @ ends)
            return value, slope @ whitening

        options = {"maxiter": _MOST_ITERATIONS}
        found = minimize(smoothed, np.zeros_like(w), jac=True, method="L-BFGS-B", options=options)
        return min(w + whitening @ found.x, w, key=lambda each: self.value(each, plan))

    def better_plan(self, w: Array, plan: Array, progress: float = 0.0) -> Steps[Array]:
        """Improve the plan by column generation, as the best mixture of exact plans.

        Each new plan is exact for the features whose mismatch is then the worst.
        """
        source, target = self._scored(w)
        plans, mismatches = [plan], [self.mismatches(w, plan)]
        mixture, duals = _best_mixture(mismatches)
        for _ in range(_MOST_COLUMNS):
            worst = duals > 0
            cost = cdist(source[:, worst], target[:, worst], "cityblock", w=duals[worst])
            column = plan_for(self.problem, cost)
            # No plan's largest mismatch is below this mean of its mismatches.
            if np.vdot(column, cost) >= (1 - _TOLERANCE) * (mixture @ mismatches).max():
                break
            plans.append(column)
            mismatches.append(self.mismatches(w, column))
            mixture, duals = _best_mixture(mismatches)
            yield progress
        return np.sum(
            [share * each for share, each in zip(mixture, plans, strict=True) if share], 0
        )


def _best_mixture(mismatches: list[Array]) -> tuple[Array, Array]:
    """Return the plans' shares that minimise the largest mismatch, and each feature's dual.

    The duals are the features' shares in that mismatch.
    """
    table = np.transpose(mismatches) / (np.max(mismatches) or 1)
    features, count = table.shape
    found = linprog(
        np.append(np.zeros(count), 1),
        A_ub=np.column_stack([table, -np.ones(features)]),
        b_ub=np.zeros(features),
        A_eq=[np.append(np.ones(count), 0)],
        b_eq=[1],
    )
    shares = found.x[:count].clip(0)
    return shares / shares.sum(), -found.ineqlin.marginals
