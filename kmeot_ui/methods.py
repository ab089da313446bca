"""The declaration that turns a function of your own into a method with sliders."""

import inspect
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from kmeot_core import InputError, Problem, Solution, solve_regularized
from kmeot_core.basics.checks import Array, as_numbers
from kmeot_core.out_of_sample import no_map
from kmeot_core.problem import weighted_part, whole_plan

__all__ = ["own_method"]

_INPUTS = ("plan", "problem", "labels")
# These names must suit links and panels, and serve as keywords of `explore`.
_NAME = re.compile(r"[a-z][a-z0-9_]{0,28}")
# Unbalanced transport can create some mass, but a plan with more than this is in other units.
_MOST_MASS = 1.5
# A mass down to this far below 0 counts as a rounding error, which allows for single precision.
_ROUNDING = 1e-6


class Range(NamedTuple):
    low: float
    high: float
    default: float
    whole: bool


@dataclass(frozen=True, eq=False)
class OwnMethod:
    """A function that `own_method` has declared. It can be called like any solver."""

    function: Callable[..., Any]
    name: str
    title: str
    about: str
    sliders: Mapping[str, Range]
    # Those of the plan, the problem and the labels that the function takes.
    inputs: tuple[str, ...]

    @property
    def __signature__(self) -> inspect.Signature:
        """What a call takes. `assess` hands the labels only to a solver that names them."""
        names = ["problem", *(["labels"] if "labels" in self.inputs else []), *self.sliders]
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        return inspect.Signature([inspect.Parameter(name, kind) for name in names])

    def __call__(self, *in_order: Any, **by_name: Any) -> Solution:
        """Solve a problem, with each slider at its default unless it is given."""
        settings: dict[str, Any] = {name: each.default for name, each in self.sliders.items()}
        settings |= {**self.__signature__.bind_partial(*in_order).arguments, **by_name}
        problem, labels = settings.pop("problem"), settings.pop("labels", None)
        part = weighted_part(problem)
        given: dict[str, Any] = {"problem": part} if "problem" in self.inputs else {}
        if "labels" in self.inputs:
            classes = problem.classes(labels)
            given["labels"] = classes.codes[problem.source_weights > 0]
        call = partial(self.function, **given, **settings)
        is_penalty = "plan" in self.inputs
        found = solve_regularized(part, lambda plan: call(plan=plan)) if is_penalty else call()
        is_solution = isinstance(found, Solution)
        plan = whole_plan(problem, self._checked(found.plan if is_solution else found, part))
        bare = Solution(
            problem, self.name, plan, math.nan, None, None, settings, no_map(self.title)
        )
        if not is_solution:
            return bare
        if found.problem is part:
            bare = replace(bare, objective=found.objective, out_of_sample=found.out_of_sample)
        return replace(bare, converged=found.converged)

    def _checked(self, found: object, problem: Problem) -> Array:
        shape = len(problem.source), len(problem.target)
        wanted = f"A plan has shape {shape}, with a row for each source point."
        if not (hasattr(found, "shape") or isinstance(found, list)):
            kind = "None" if found is None else f"the type {type(found).__name__}"
            raise InputError(f"{self.title} returned {kind}. {wanted}")
        plan = as_numbers(found, f"The plan of {self.title}")
        if plan.shape != shape:
            raise InputError(f"{self.title} returned shape {plan.shape}. {wanted}")
        if not np.isfinite(plan).all():
            raise InputError(f"{self.title} returned a plan with NaN or infinity in it.")
        if plan.min() < -_ROUNDING:
            raise InputError(f"{self.title} returned a plan with a mass of {plan.min():.2g} in it.")
        if plan.sum() > _MOST_MASS:
            raise InputError(
                f"{self.title} returned a plan of mass {plan.sum():.3g}, but each cloud weighs 1."
            )
        return np.maximum(plan, 0)


def own_method(
    function: Callable[..., Any] | None = None,
    /,
    *,
    title: str | None = None,
    **sliders: tuple[float, float],
) -> Any:
    """Turn a penalty, or a function that returns a plan, into a method with sliders.

    The names of the function's parameters say what it gets. With one named `plan` it is a penalty
    for `solve_regularized`. Otherwise it returns a plan of shape (m, n), or a `Solution`. `problem`
    is the `Problem` without its points of no weight, and `labels` numbers each source point's class
    from 0. The first line of its docstring is shown beside it.

    Parameters
    ----------
    function : callable, optional
        The function, whose name becomes the method's. Leave it out to use this as a decorator.
    title : str, optional
        What the pages call the method. None makes it from the function's name.
    **sliders
        The lowest and highest value of each of the function's other parameters that gets a slider.
        It starts at the parameter's default, or else in the middle. Raising the first should smooth
        the plan, since the gallery and Match smoothing search along it.

    Returns
    -------
    callable
        The method, for ``explore(methods=[...])`` or a file for ``kmeot --methods``. It also takes
        a problem, any labels and the sliders' values, and returns a `Solution`.

    Raises
    ------
    InputError
        If a slider is not among the function's parameters, or has no proper range.

    Examples
    --------
    >>> import cvxpy as cp
    >>> from kmeot_core import Problem
    >>> from kmeot_ui.methods import own_method
    >>> @own_method(weight=(0.1, 100))
    ... def flattest(plan, weight=1.0):
    ...     return weight * cp.max(plan)
    >>> flattest(Problem([0, 1], [2, 3]), weight=10).plan.round(4).tolist()
    [[0.25, 0.25], [0.25, 0.25]]
    """
    if function is None:
        return partial(own_method, title=title, **sliders)
    if not callable(function):
        raise InputError(f"own_method takes a function, not {function!r}. A title goes in title=.")
    name = getattr(function, "__name__", "").lower()
    if title and not _NAME.fullmatch(name):
        name = re.sub(r"[^a-z0-9]+", "_", title.lower()).strip("_")
    if name in ("", "<lambda>"):
        raise InputError("This function has no name of its own. Give it one with title=.")
    for each in (name, *sliders):
        if not _NAME.fullmatch(each):
            raise InputError(
                f"{each!r} cannot name a method or a slider. Use up to 29 small letters from a to "
                "z, digits and underscores."
            )
    parameters = inspect.signature(function).parameters
    inputs = tuple(each for each in _INPUTS if each in parameters)
    _check_parameters(name, parameters, inputs, sliders)
    ranges = {key: _range(key, ends, parameters[key].default) for key, ends in sliders.items()}
    about = (inspect.getdoc(function) or "") if inspect.isroutine(function) else ""
    title = title or name.replace("_", " ").capitalize()
    return OwnMethod(function, name, title, about.partition("\n")[0], ranges, inputs)


def _check_parameters(
    name: str,
    parameters: Mapping[str, inspect.Parameter],
    inputs: tuple[str, ...],
    sliders: Mapping[str, object],
) -> None:
    if "plan" not in inputs and "problem" not in inputs:
        raise InputError(
            f"{name} needs a parameter named plan, if it is a penalty, or else one named problem."
        )
    for key in sliders:
        if key not in parameters or key in _INPUTS:
            raise InputError(f"{name} has no parameter {key} for a slider to set.")
    for key, each in parameters.items():
        is_starred = each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        if each.default is each.empty and not is_starred and key not in (*inputs, *sliders):
            raise InputError(f"{key} needs a default in {name}, or a range such as {key}=(1, 9).")


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _range(key: str, ends: Any, default: Any) -> Range:
    is_pair = isinstance(ends, tuple | list) and len(ends) == 2 and all(map(_is_number, ends))
    if not is_pair or ends[0] >= ends[1]:
        raise InputError(
            f"{key} is {ends!r}. Give its lowest and highest value, such as (0.1, 10)."
        )
    low, high = map(float, ends)
    if default is inspect.Parameter.empty or default is None:
        default = math.sqrt(low * high) if low > 0 else (low + high) / 2
    if not _is_number(default) or not low <= default <= high:
        raise InputError(f"The default of {key} is {default!r}, which is not within {ends!r}.")
    whole = all(isinstance(each, Integral) for each in (*ends, default))
    return Range(low, high, int(default) if whole else float(default), whole)
