"""Transport for scikit-learn: a transformer that moves points, and a classifier for the target.

The package does not import this module, since scikit-learn takes a second to load.
"""

import inspect
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

import kmeot_core

from .basics.checks import InputError, as_choice, as_points, in_row_order
from .basics.weights import as_counts
from .out_of_sample import NoMap
from .problem import Problem
from .sklearn_misuse import refuse_misuse
from .solution import Solution

__all__ = ["AdaptedClassifier", "TransportMap"]

# The methods are the public solvers, with solve_group_lasso as "group-lasso" and so on.
SOLVERS: dict[str, Callable[..., Any]] = {
    name.removeprefix("solve_").replace("_", "-"): getattr(kmeot_core, name)
    for name in kmeot_core.__all__
    if (name.startswith("solve_") and name != "solve_regularized") or name == "hot_da"
}
_COMMON_SETTINGS = ("sigma", "lam", "nu", "form", "epsilon")


def _solve_for(
    estimator: Any,
    source: ArrayLike,
    labels: object,
    target: ArrayLike | None,
    source_weights: ArrayLike | None,
    target_weights: ArrayLike | None,
) -> Problem:
    """Solve with the estimator's settings, and give it the attributes of a fitted one."""
    if target is None:
        raise InputError("There is no target to move onto. Call fit(..., target=points).")
    method = as_choice(str(estimator.method).replace("_", "-"), "method", SOLVERS)
    keywords = inspect.signature(SOLVERS[method]).parameters
    given = {name: getattr(estimator, name) for name in _COMMON_SETTINGS}
    given |= estimator.options or {}
    settings = {name: value for name, value in given.items() if value is not None}
    for name in settings.keys() - keywords.keys():
        raise InputError(f"{name} does not apply to {method}. Leave it out.")
    problem = Problem(source, target, source_weights, target_weights, estimator.cost)
    refuse_misuse(estimator, problem)
    if "labels" in keywords:
        settings["labels"] = labels
    needs_a_map = isinstance(estimator, TransformerMixin)
    refusal = f"{method} has no map for new points. Use AdaptedClassifier, or kme or sinkhorn."
    if needs_a_map and "labels" in keywords:
        raise InputError(refusal)
    solution = SOLVERS[method](problem, **settings)
    if needs_a_map and isinstance(solution.out_of_sample, NoMap):
        raise InputError(refusal)
    estimator.solution_ = solution
    estimator.n_features_in_ = problem.source.shape[1]
    if problem.columns is not None:
        estimator.feature_names_in_ = np.array(problem.columns, dtype=object)
    elif hasattr(estimator, "feature_names_in_"):
        del estimator.feature_names_in_
    return problem


class TransportMap(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer that learns a transport map from `X` onto a target.

    It solves the method's problem in `fit`, and then moves any points like the source's. To
    classify the target, use `AdaptedClassifier`.

    Parameters
    ----------
    method : str, default "kme"
        A solver that maps new points, named without ``solve_``: "kme", "sinkhorn", "unbalanced",
        "truncated", "otlin", "otker", "kme-constrained" or "kme-frank-wolfe". Its own docstring
        gives the objective.
    cost : {"sqeuclidean", "euclidean", "cityblock"}, default "sqeuclidean"
        The cost of moving a unit of mass from one point to another.
    sigma : float, optional
        KME's kernel width, above 0 and in the data's units. None takes the solver's default.
    lam : float, optional
        The weight of KME's penalty, 0 or more and in the cost's units. None takes the solver's
        default.
    nu : float, optional
        The weight of KME's penalty under the squared kernel. None follows `lam`.
    form : {"full", "separable", "simplified"}, optional
        The form of the method "kme". None takes "full".
    epsilon : float, optional
        The weight of the entropy, above 0 and in the cost's units. None takes the solver's default.
    options : dict, optional
        The solver's other keywords, such as ``{"tau": 2.0}``.

    Attributes
    ----------
    solution_ : Solution
        The solver's result.
    n_features_in_ : int
        The number of coordinates.
    feature_names_in_ : ndarray
        The source's column names, if it had any.

    Examples
    --------
    >>> from kmeot_core.estimator import TransportMap
    >>> model = TransportMap("otlin").fit([[0], [1], [2]], target=[[10], [11], [12]])
    >>> model.transform([[0.5], [7]]).round(3).tolist()
    [[10.5], [17.0]]
    """

    solution_: Solution
    n_features_in_: int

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
        """Learn the map from the source `X` onto `target`.

        Parameters
        ----------
        X : array_like of shape (m, d)
            The source's points.
        y : object, optional
            Not used. It is there for pipelines.
        target : array_like of shape (n, d)
            The target's points, which must be given.
        source_weights : array_like of shape (m,), optional
            The mass of each source point. None means equal weights.
        target_weights : array_like of shape (n,), optional
            The mass of each target point. None means equal weights.

        Returns
        -------
        TransportMap
            The fitted estimator itself.

        Raises
        ------
        InputError
            If there is no target, the method has no map, or a setting does not apply to it. Also
            where scikit-learn would spoil the target: in a pipeline that predicts, after a step
            that changes only `X`, or in cross-validation with clouds of equal size.
        """
        _solve_for(self, X, None, target, source_weights, target_weights)
        return self

    def transform(self, X: ArrayLike) -> Any:
        """Move points like the source's by the fitted map.

        Parameters
        ----------
        X : array_like of shape (k, d)
            Points with the source's columns, one a row.

        Returns
        -------
        ndarray or DataFrame of shape (k, d)
            The moved points. A pandas DataFrame comes back as one, with its index and the fitted
            columns.
        """
        import pandas as pd

        check_is_fitted(self)
        moved = self.solution_.transform(X)
        if not isinstance(X, pd.DataFrame):
            return moved
        return pd.DataFrame(moved, X.index, getattr(self, "feature_names_in_", X.columns))

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[Any]:
        """Return the names of the output's columns, which are those of the input.

        Parameters
        ----------
        input_features : array_like of str, optional
            The input's names. None takes those seen in `fit`, or else x0, x1 and so on.

        Returns
        -------
        ndarray of shape (d,)
            The names.
        """
        check_is_fitted(self)
        if input_features is None:
            numbered = [f"x{column}" for column in range(self.n_features_in_)]
            input_features = getattr(self, "feature_names_in_", numbered)
        return np.asarray(input_features, dtype=object)


def _classifier_has(method: str) -> Callable[["AdaptedClassifier"], bool]:
    return lambda adapted: hasattr(adapted.classifier, method)


class AdaptedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn classifier for a target that has no labels of its own.

    It moves the labelled source onto the target, and fits a copy of `classifier` on it there. It
    then predicts for points like the target's, which it does not move.

    Parameters
    ----------
    classifier : estimator
        Any scikit-learn classifier. It is cloned, and stays unfitted itself.
    method : str, default "kme"
        A method of `TransportMap`, or "emd", "quadratic", "partial", "group-lasso" or "hot-da". The
        solver's own docstring gives the objective.
    cost : {"sqeuclidean", "euclidean", "cityblock"}, default "sqeuclidean"
        The cost of moving a unit of mass from one point to another.
    sigma : float, optional
        KME's kernel width, above 0 and in the data's units. None takes the solver's default.
    lam : float, optional
        The weight of KME's penalty, 0 or more and in the cost's units. None takes the solver's
        default.
    nu : float, optional
        The weight of KME's penalty under the squared kernel. None follows `lam`.
    form : {"full", "separable", "simplified"}, optional
        The form of the method "kme". None takes "full".
    epsilon : float, optional
        The weight of the entropy, above 0 and in the cost's units. None takes the solver's default.
    options : dict, optional
        The solver's other keywords, such as ``{"mass": 0.9}``.

    Attributes
    ----------
    classifier_ : estimator
        The fitted copy of `classifier`.
    classes_ : ndarray
        The labels that the copy has seen.
    solution_ : Solution or Adaptation
        The method's result.
    n_features_in_ : int
        The number of coordinates.
    feature_names_in_ : ndarray
        The source's column names, if it had any.

    Examples
    --------
    The whole target lies beyond the source, and still gets both labels.

    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from kmeot_core.estimator import AdaptedClassifier
    >>> model = AdaptedClassifier(KNeighborsClassifier(1), method="emd")
    >>> model = model.fit([[0], [1]], ["low", "high"], target=[[10], [11]])
    >>> model.predict([[9.8], [11.2]]).tolist()
    ['low', 'high']
    """

    solution_: Any

    def __init__(
        self,
        classifier: Any,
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
        self.classifier, self.method, self.cost, self.options = classifier, method, cost, options
        self.sigma, self.lam, self.nu, self.form, self.epsilon = sigma, lam, nu, form, epsilon

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        target: ArrayLike | None = None,
        source_weights: ArrayLike | None = None,
        target_weights: ArrayLike | None = None,
    ) -> Self:
        """Move the source `X` onto `target`, and fit a copy of the classifier on it there.

        Source points that send next to no mass are left out.

        Parameters
        ----------
        X : array_like of shape (m, d)
            The source's points.
        y : array_like of shape (m,)
            The source's labels.
        target : array_like of shape (n, d)
            The target's points, which must be given.
        source_weights : array_like of shape (m,), optional
            The mass of each source point. None means equal weights. A classifier whose `fit` takes
            `sample_weight` gets them too.
        target_weights : array_like of shape (n,), optional
            The mass of each target point. None means equal weights.

        Returns
        -------
        AdaptedClassifier
            The fitted estimator itself.

        Raises
        ------
        InputError
            If there is no target, a setting does not apply to the method, or no mass moves. Also
            where scikit-learn would spoil the target: after a pipeline's step that changes only
            `X`, or in cross-validation with clouds of equal size.
        """
        problem = _solve_for(self, X, y, target, source_weights, target_weights)
        problem.classes(y)  # It names a bad label by its row.
        labels = np.ravel(in_row_order(y, problem.indexes[0], "y"))
        if not (is_moved := ~np.isnan(self.solution_.transported[:, 0])).any():
            raise InputError("No mass moves at all, so there is nothing to learn from.")
        weighting = {}
        if source_weights is not None and has_fit_parameter(self.classifier, "sample_weight"):
            weighting["sample_weight"] = as_counts(problem.source_weights[is_moved])
        moved = self._named(self.solution_.transported[is_moved])
        self.classifier_ = clone(self.classifier).fit(moved, labels[is_moved], **weighting)
        self.classes_ = self.classifier_.classes_
        return self

    def _named(self, points: ArrayLike) -> Any:
        """Give the points the source's column names, since a classifier may select by name."""
        import pandas as pd

        check_is_fitted(self)
        if not hasattr(self, "feature_names_in_"):
            return as_points(points, "X")
        columns = tuple(self.feature_names_in_)
        return pd.DataFrame(as_points(points, "X", columns), columns=columns, copy=True)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Predict the labels of points like the target's.

        Parameters
        ----------
        X : array_like of shape (k, d)
            Points with the source's columns. They are not moved.

        Returns
        -------
        ndarray of shape (k,)
            The label of each point.
        """
        points = self._named(X)
        return self.classifier_.predict(points)

    @available_if(_classifier_has("predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> NDArray[Any]:
        """Predict each class's probability for points like the target's, if the classifier can.

        Parameters
        ----------
        X : array_like of shape (k, d)
            Points with the source's columns. They are not moved.

        Returns
        -------
        ndarray of shape (k, number of classes)
            The probabilities, in the order of `classes_`.
        """
        points = self._named(X)
        return self.classifier_.predict_proba(points)

    @available_if(_classifier_has("decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: ArrayLike) -> NDArray[Any]:
        """Return the classifier's scores for points like the target's, if it has any.

        Parameters
        ----------
        X : array_like of shape (k, d)
            Points with the source's columns. They are not moved.

        Returns
        -------
        ndarray
            The scores, in the shape that the classifier gives them.
        """
        points = self._named(X)
        return self.classifier_.decision_function(points)
