"""Users' own methods as the pages take them, from a notebook or from the file that was named."""

import os
import pickle
import runpy
import secrets
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from html import escape
from inspect import Signature, signature
from pathlib import Path
from typing import Any

from joblib.externals.loky.backend.reduction import dumps

from kmeot_core import InputError, Solution

from ..engine.settings import Number, Values
from ..engine.work import Owner
from ..methods import OwnMethod, Range
from .clouds import LIVE_POINTS
from .method import LEAST_COST, Method, written
from .methods import COUPLINGS, METHODS

VARIABLE = "KMEOT_METHODS"
# In two dimensions cvxpy takes under a second for so many points, and ten times as long for double.
_MOST_FOR_A_PENALTY = 100
_LONGEST_MESSAGE = 200
_STOPS = 100


def _what_went_wrong(error: BaseException, file: str) -> str:
    """Name an exception, and the last line of the user's file that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f" in line {frame.lineno}" for frame in frames if frame.filename == file]
    message = " ".join(str(error).split())[:_LONGEST_MESSAGE].rstrip(".")
    return f"{type(error).__name__}{''.join(lines[-1:])}{': ' if message else ''}{message}."


_unpickled = lru_cache(8)(pickle.loads)


@dataclass(frozen=True)
class _Solver:
    """A pickled copy of a declared method, which turns any failure into an InputError."""

    title: str
    pickled: bytes
    __signature__: Signature

    def __call__(self, *inputs: Any, **settings: Any) -> Solution:
        file = ""
        try:
            declared = _unpickled(self.pickled)
            file = getattr(getattr(declared.function, "__code__", None), "co_filename", "")
            return declared(*inputs, **settings)
        except InputError as error:
            raise InputError(str(error)) from None  # A subclass may not survive pickling.
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.title} raised {_what_went_wrong(error, file)}") from None


def _solver(declared: OwnMethod) -> _Solver:
    try:
        pickled = bytes(dumps(declared))
    except Exception as error:
        raise InputError(
            f"{declared.title} cannot be sent to a worker process: {error}. Make that object "
            "inside the function."
        ) from None
    return _Solver(declared.title, pickled, signature(declared))


def _slider(declared: OwnMethod, key: str, span: Range) -> Number:
    is_logarithmic = span.low > 0 and span.high >= 10 * span.low and not span.whole
    step = 1 if span.whole else (span.high - span.low) / _STOPS
    return Number(
        f"{declared.name}_{key}",
        f"{key.replace('_', ' ').capitalize()} ({declared.title})",
        f"The parameter {key} of the function {declared.name}.",
        default=span.default,
        low=span.low,
        high=span.high,
        step=None if is_logarithmic else step,
        whole=span.whole,
        poles=(f"{span.low:g}", f"{span.high:g}"),
    )


def _formula(name: str, keys: list[str], is_penalty: bool, values: Values) -> tuple[str, ...]:
    given = ", ".join(f"{key} = <b>{values[f'{name}_{key}']:g}</b>" for key in keys)
    function = f"<code>{escape(name)}</code>"
    if is_penalty:
        objective, couplings = written(LEAST_COST + r" ${} + \Omega(P)$", COUPLINGS)(values)
        lines = [objective, couplings, f"Ω is your function {function}"]
    else:
        lines = [f"The plan that {function} returns"]
    return (*lines, given) if given else tuple(lines)


def _as_method(declared: OwnMethod, code: str) -> Method:
    sliders = tuple(_slider(declared, *each) for each in declared.sliders.items())
    is_penalty = "plan" in declared.inputs
    return Method(
        declared.name,
        declared.title,
        summary="your own penalty" if is_penalty else "your own method",
        effect=declared.about,
        solve=_solver(declared),
        formula=partial(_formula, declared.name, list(declared.sliders), is_penalty),
        settings=sliders,
        smoother=next(iter(sliders), None),
        needs_labels="labels" in declared.inputs,
        largest=lambda values: _MOST_FOR_A_PENALTY if is_penalty else LIVE_POINTS,
        owner=Owner(declared.title, secrets.token_hex()),
        own_code=code,
    )


def as_methods(declarations: Iterable[tuple[object, str]]) -> list[Method]:
    """Return a method for each pair of a declaration and the Python expression that names it."""
    methods: list[Method] = []
    for declared, code in declarations:
        if not isinstance(declared, OwnMethod):
            raise InputError(f"{code} is not declared. Put @own_method above it.")
        others = [*METHODS.values(), *methods]
        names, titles = {"shown", *(m.name for m in others)}, {m.title for m in others}
        if declared.name in names or declared.title in titles:
            raise InputError(
                f"There is a method named {declared.title} already. Give yours another name, such "
                f"as my_{declared.name}."
            )
        methods.append(_as_method(declared, code))
    return methods


def methods_in(path: Path) -> list[Method]:
    """Run a file, which may import the files beside it, and return the methods that it declares."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Name a Python file that declares methods.")
    sys.path.append(str(path.resolve().parent))
    try:
        names = runpy.run_path(str(path))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except (Exception, SystemExit) as error:
        raise InputError(f"{path.name} raised {_what_went_wrong(error, str(path))}") from None
    found = {each: name for name, each in names.items() if isinstance(each, OwnMethod)}
    if not found:
        raise InputError(f"{path.name} declares no method. Put @own_method above a function.")
    return as_methods(
        (each, f"runpy.run_path({path.name!r})[{name!r}]") for each, name in found.items()
    )


def methods_of_this_process() -> list[Method]:
    """Return the methods in the file that KMEOT_METHODS names. Only the host can set that."""
    named = os.environ.get(VARIABLE)
    return methods_in(Path(named)) if named else []
