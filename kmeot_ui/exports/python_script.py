"""A short script that gives a finished frame's numbers. Users' text enters it only through repr."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kmeot_core import Problem

from ..catalog.data_sets import generator_arguments
from ..catalog.methods import METHODS
from ..engine.frames import CloudFrame
from .csv_tables import in_order

_CORE_NAMES = (
    "Problem", "datasets", "fit_classifier", "hot_da", "read_pair", "read_points",
    *dict.fromkeys(method.solve.__name__ for method in METHODS.values()),
)  # fmt: skip


def call(function: str, *positional: str, **named: Any) -> str:
    """`positional` is code, `named` are values."""
    arguments = [*positional, *(f"{name}={value!r}" for name, value in named.items())]
    line = f"{function}({', '.join(arguments)})"
    return line if len(line) < 80 else f"{function}(\n    " + ",\n    ".join(arguments) + ",\n)"


def python_script(frame: CloudFrame, ending: list[str], *, with_labels: bool = False) -> str:
    """Makes `problem`, `solutions` and, if they are wanted, `labels`. Then runs the `ending`."""
    lines, clouds = _data(frame), frame.clouds
    methods = [METHODS[name] for name in in_order(frame)]
    if with_labels or any(method.needs_labels for method in methods):
        named = "source.labels" if clouds.own else "data.source_labels"
        lines.append(f"labels = {literal(clouds.source_labels) if clouds.unedited else named}")
    lines += ["", "solutions = {"]
    for method in methods:
        inputs = ("problem", "labels") if method.needs_labels else ("problem",)
        solve = call(method.solve.__name__, *inputs, **method.arguments(frame.values))
        lines.append(f'    "{method.title}": {solve},'.replace("\n", "\n    "))
    lines += ["}", *ending]
    body = "\n".join(lines)
    used = [name for name in _CORE_NAMES if f"{name}(" in body or f"{name}." in body]
    numpy = "import numpy as np\n" if "np." in body else ""
    return f"{numpy}from kmeot_core import {', '.join(used)}\n\n{body}\n"


def literal(array: Any) -> str:
    return f"np.array({array.tolist()!r})"


def _data(frame: CloudFrame) -> list[str]:
    values, clouds = frame.values, frame.clouds
    if frame.data_set and not clouds.unedited:
        generate = f"datasets.{frame.data_set.generate.__name__}"
        return [
            "data = " + call(generate, **generator_arguments(values)),
            "problem = " + call("Problem", "data.source", "data.target", cost=clouds.problem.cost),
        ]
    if clouds.own is None or clouds.rows is None:
        return _points_on_screen(clouds.problem)
    lines = [f"all_source, all_target = {clouds.own.recipe}"]
    for side, rows in zip(("source", "target"), clouds.rows, strict=True):
        options: Mapping[str, Any] = {"seed": values["seed"], "by_class": side == "source"}
        lines.append(f"{side}_rows = " + call(f"all_{side}.sample_rows", str(len(rows)), **options))
    clouds_and_weights = "source.points", "target.points", "source.weights", "target.weights"
    return [
        *lines,
        "source, target = all_source.take(source_rows), all_target.take(target_rows)",
        "problem = " + call("Problem", *clouds_and_weights, cost=clouds.problem.cost),
    ]


def _points_on_screen(problem: Problem) -> list[str]:
    names = "source", "target", "source_weights", "target_weights"
    arrays = {name: getattr(problem, name) for name in names}
    given = {name: array for name, array in arrays.items() if array.ndim > 1 or np.ptp(array) > 0}
    return [
        "# The points on screen.",
        *(f"{name} = {literal(array)}" for name, array in given.items()),
        "problem = " + call("Problem", *(f"{name}={name}" for name in given), cost=problem.cost),
    ]


def transport_script(frame: CloudFrame) -> str:
    lines = [
        "for name, solution in solutions.items():",
        '    print(name, "transport cost", solution.transport_cost)',
        '    print(name, "marginal error", solution.marginal_error)',
        '    print(name, "targets a point", solution.spread)',
        '    print(name, "unmapped", solution.unmapped.sum())',
    ]
    if frame.clouds.truth is not None:
        lines += [
            "    errors = ((solution.transported - data.true_map(data.source)) ** 2).sum(axis=1)",
            '    print(name, "map error", np.nanmean(errors))',
        ]
    return python_script(frame, lines)
