"""The methods that map new points, as one scikit-learn transformer.

The package does not import this module, since scikit-learn takes a second to load.
"""

import inspect
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .baselines.regularized import solve_truncated
from .baselines.sinkhorn import solve_sinkhorn
from .baselines.unbalanced import solve_unbalanced
from .basics.checks import InputError, as_choice
from .fitted_maps.mapping import solve_otker, solve_otlin
from .kme.constrained import solve_kme_constrained
from .kme.forms import solve_kme
from .problem import Problem
from .solution import Solution

__all__ = ["TransportMap"]

SOLVERS: dict[str, Callable[..., Solution]] = {
    "kme": solve_kme,
    "sinkhorn": solve_sinkhorn,
    "unbalanced": solve_unbalanced,
    "otlin": solve_otlin,
    "otker": solve_otker,
    "truncated": solve_truncated,
    "kme-constrained": solve_kme_constrained,
}
_COMMON_SETTINGS = ("sigma", "lam", "nu", "form", "epsilon")


class TransportMap(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Learns a map from `X` onto `target`, and moves any points like `X` by it.

    A setting that is None takes the solver's default. `options` holds its other keywords.
    After `fit`, `solution_` is the Solution.
    """

    def __init__(
        self,
        method: str = "kme",
        *,
        cost: str = "sqeuclidean",
        sigma: float | None = None,
        lam: float | None = None,
        nu: float | None = None,
        form: str | None = None,
        epsilon: float | None = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.method, self.cost, self.options = method, cost, options
        self.sigma, self.lam, self.nu, self.form, self.epsilon = sigma, lam, nu, form, epsilon

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        *,
        target: ArrayLike | None = None,
        source_weights: ArrayLike | None = None,
        target_weights: ArrayLike | None = None,
    ) -> Self:
        """`y` is there for pipelines, and is not used."""
        if target is None:
            raise InputError("There is no target to move onto. Call fit(source, target=points).")
        solve = SOLVERS[as_choice(self.method, "method", SOLVERS)]
        given = {name: getattr(self, name) for name in _COMMON_SETTINGS} | (self.options or {})
        settings = {name: value for name, value in given.items() if value is not None}
        for name in settings.keys() - inspect.signature(solve).parameters.keys():
            raise InputError(f"{name} does not apply to {self.method}. Leave it out.")
        problem = Problem(X, target, source_weights, target_weights, self.cost)
        self.solution_ = solve(problem, **settings)
        self.n_features_in_ = problem.source.shape[1]
        if problem.columns is not None:
            self.feature_names_in_ = np.array(problem.columns, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    def transform(self, X: ArrayLike) -> Any:
        """A pandas DataFrame comes back as one, with its index and the fitted columns."""
        import pandas as pd

        check_is_fitted(self)
        moved = self.solution_.transform(X)
        if not isinstance(X, pd.DataFrame):
            return moved
        return pd.DataFrame(moved, X.index, getattr(self, "feature_names_in_", X.columns))

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[Any]:
        check_is_fitted(self)
        if input_features is None:
            numbered = [f"x{column}" for column in range(self.n_features_in_)]
            input_features = getattr(self, "feature_names_in_", numbered)
        return np.asarray(input_features, dtype=object)
