"""The one result type of every transport solver."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .basics.barycentres import barycentres
from .basics.checks import Array, Mask, as_new_points, frozen
from .out_of_sample import OutOfSample
from .problem import Potentials, Problem, marginal_error, paid

UNMAPPED_SHARE = 1e-3


@dataclass(frozen=True, eq=False)
class Solution:
    """A transport plan, how good it is, and the map that it gives.

    Every ``solve_*`` function returns a solution, so there is no need to make one. It cannot be
    changed. `transported` says where the source's own points go, and `transform` moves new ones.

    Attributes
    ----------
    problem : Problem
        The problem that was solved.
    method : str
        The method's name, such as "emd", "sinkhorn" or "kme".
    plan : ndarray of shape (m, n)
        The mass P_ij that goes from source point i to target point j. It is never negative, and it
        sums to 1 except in unbalanced and partial transport.
    objective : float
        The value at `plan` of what the method minimises, with any regularizer.
    converged : bool or None
        Whether the solver met its tolerance. A solver that does not still returns a plan. It is
        None for a bare plan from a function of your own, about which nothing is known.
    gap : float or None
        A proven upper bound on `objective` less the optimum, or None if the method proves none.
    parameters : mapping
        The settings that were used, defaults included.
    out_of_sample : OutOfSample
        The internal object behind `transform` and `weights_for`.
    coefficients : ndarray of shape (m, n) or None
        For KME, the matrix B by which a new point x gives target j the weight sum_i k(x, x_i) B_ij,
        up to a factor. Other methods have None.
    potentials : (ndarray of shape (m,), ndarray of shape (n,)) or None
        The dual potentials (f, g), or None for a method that has none. For Sinkhorn, stopped or
        not, and for unbalanced transport, P_ij = a_i b_j exp((f_i + g_j - C_ij) / epsilon). For
        quadratic transport P_ij = max(f_i + g_j - C_ij, 0) / gamma. For EMD f_i + g_j <= C_ij, with
        equality wherever mass moves. Adding a constant to f and taking it off g changes no plan.

    Examples
    --------
    One point has to serve two targets, so its barycentre lies between them.

    >>> from kmeot_core import Problem, solve_emd
    >>> solution = solve_emd(Problem([0], [1, 3]))
    >>> solution.plan.round(6).tolist()
    [[0.5, 0.5]]
    >>> solution.transported.round(6).tolist()
    [[2.0]]
    >>> round(solution.transport_cost, 6), round(solution.spread, 6)
    (5.0, 2.0)
    """

    problem: Problem
    method: str
    plan: Array = field(repr=False)
    objective: float
    converged: bool | None
    gap: float | None
    parameters: Mapping[str, Any]
    out_of_sample: OutOfSample = field(repr=False)
    coefficients: Array | None = field(default=None, repr=False)
    potentials: Potentials | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        frozen(self.plan)

    @cached_property
    def transport_cost(self) -> float:
        """The plan's cost <C, P>, without any regularizer."""
        return paid(self.problem.cost_matrix, self.plan)

    @cached_property
    def marginal_error(self) -> float:
        """The L1 error of the plan's marginals, |P1 - a|_1 + |P'1 - b|_1."""
        return marginal_error(self.problem, self.plan)

    @cached_property
    def spread(self) -> float:
        """The number of targets over which a mapped point spreads, as its row's perplexity.

        It is averaged by the points' weights, and is 0 if no point is mapped.
        """
        rows = self.plan[~self.unmapped]
        if not len(rows):
            return 0.0
        rows /= rows.sum(axis=1, keepdims=True)
        entropies = -np.einsum("ij,ij->i", rows, np.log(np.maximum(rows, 1e-300)))
        weights = self.problem.source_weights[~self.unmapped]
        return float(np.average(np.exp(entropies), weights=weights))

    @cached_property
    def unmapped(self) -> Mask:
        """A mask of the source points that send under 1e-3 of their weight, or have none."""
        weights = self.problem.source_weights
        mask = (weights == 0) | (self.plan.sum(axis=1) < UNMAPPED_SHARE * weights)
        mask.setflags(write=False)
        return mask

    @property
    def dropped(self) -> Mask:
        """A mask of the `unmapped` points that had some weight to send."""
        return self.unmapped & (self.problem.source_weights > 0)

    @cached_property
    def transported(self) -> Array:
        """The m x d barycentres to which the source points go, with NaN in the `unmapped` rows.

        Point i goes to the y that minimises sum_j P_ij c(y, y_j). That is a mean under the squared
        Euclidean cost, and a median under the others. A problem without coordinates raises
        InputError.
        """
        self.problem.need_coordinates("A barycentre")
        moved = np.full(self.problem.source.shape, np.nan)
        mapped = ~self.unmapped
        moved[mapped] = barycentres(self.plan[mapped], self.problem.target, self.problem.cost)
        return frozen(moved)

    def _like_the_source(self, points: ArrayLike) -> Array:
        self.problem.need_coordinates("Mapping a new point")
        return as_new_points(points, self.problem.columns, self.problem.source.shape[1])

    def weights_for(self, points: ArrayLike) -> Array:
        """Return the weights over the targets, whose barycentres `transform` takes.

        Parameters
        ----------
        points : array_like of shape (k, d)
            Points with the source's columns, one a row.

        Returns
        -------
        ndarray of shape (k, n)
            Each point's weights, in a row that sums to 1.

        Raises
        ------
        InputError
            Wherever `transform` does, and for OTLin and OTKer, whose maps use no weights.
        """
        return self.out_of_sample.weights(self.problem, self._like_the_source(points))

    def transform(self, points: ArrayLike) -> Array:
        """Move new points by the method's out-of-sample map.

        Parameters
        ----------
        points : array_like of shape (k, d)
            Points with the source's columns, one a row. A flat list means d = 1, and a data frame's
            columns are matched to the source's by name.

        Returns
        -------
        ndarray of shape (k, d)
            The place to which each point goes.

        Raises
        ------
        InputError
            If the problem has no coordinates, or the method has no map. EMD, quadratic, partial and
            group-lasso transport have none, nor has `solve_regularized`. With a delta kernel on the
            source KME maps only the source's own points, and with a Gram matrix there it maps none.
        """
        return self.out_of_sample.move(self.problem, self._like_the_source(points))


def fell_short(converged: bool | None) -> bool:
    """Say whether a solve is known not to have converged."""
    return converged is not None and not converged


def map_error(moved: Array, truth: Array, weights: Array | None = None) -> float:
    """Return the mean squared distance to the true images, over the points that are mapped."""
    errors = ((moved - truth) ** 2).sum(axis=1)
    if not (mapped := ~np.isnan(errors)).any():
        return math.nan
    return float(np.average(errors[mapped], weights=None if weights is None else weights[mapped]))


def target_potential(solution: Solution) -> Array | None:
    """Return the potential g of the targets that have weight, from which other solves can start."""
    if solution.potentials is None:
        return None
    return solution.potentials[1][solution.problem.target_weights > 0]
