"""Checks that refuse the uses in which scikit-learn would spoil the target.

scikit-learn knows only one cloud. An estimator is not told whether it is in a pipeline or in
cross-validation, so these checks look at the call stack of `fit`.
"""

from traceback import walk_stack
from typing import Any

from sklearn.base import TransformerMixin
from sklearn.pipeline import Pipeline

from .basics.checks import InputError
from .problem import Problem

_INSTEAD = "AdaptedClassifier(classifier).fit(X, y, target=points)"


def refuse_misuse(estimator: Any, problem: Problem) -> None:
    name, has_equal_sizes = type(estimator).__name__, len(problem.source) == len(problem.target)
    for frame, _ in walk_stack(None):
        module = frame.f_globals.get("__name__", "")
        if module == "sklearn.pipeline" and isinstance(frame.f_locals.get("self"), Pipeline):
            _check_its_place(estimator, frame.f_locals["self"])
        # A search's last fit on all rows comes from another module.
        if module == "sklearn.model_selection._validation" and has_equal_sizes:
            raise InputError(
                f"Cross-validation cuts a target with as many rows as X into folds too, so {name} "
                f"would see only part of it. Call {_INSTEAD} yourself, and score it on labelled "
                "target points."
            )


def _check_its_place(estimator: Any, pipeline: Any) -> None:
    steps = [step for _, step in pipeline.steps if step not in (None, "passthrough")]
    places = [place for place, step in enumerate(steps) if _holds(step, type(estimator))]
    if not places:
        return
    if isinstance(estimator, TransformerMixin) and hasattr(pipeline, "predict"):
        raise InputError(
            "This pipeline would move the target's points again before it predicts for them. "
            f"Use {_INSTEAD}."
        )
    if places[-1] > 0 and "target" not in (getattr(pipeline, "transform_input", None) or ()):
        raise InputError(
            f"The steps before {type(estimator).__name__} change X, but not the target. Apply them "
            "to both clouds beforehand, or put them after the move, inside the classifier of "
            f"{_INSTEAD}."
        )


def _holds(step: Any, kind: type) -> bool:
    parts = step.get_params().values() if hasattr(step, "get_params") else ()
    return any(isinstance(each, kind) for each in (step, *parts))
