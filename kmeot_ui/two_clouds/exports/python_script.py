"""A short script that gives a finished frame's numbers. Users' text enters it only through repr."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from kmeot_core import Problem
from kmeot_core.reading.files import File

from ...catalog.clouds import Clouds, OwnData
from ...catalog.data_sets import generator_arguments
from ...catalog.learners import LEARNERS
from ...catalog.methods import METHODS
from ..frame import CloudFrame
from .csv_tables import in_order

_CORE_NAMES = (
    "Problem", "assess", "datasets", "fit_classifier", "hot_da", "read_pair", "read_points",
    *dict.fromkeys(method.solve.__name__ for method in METHODS.values()),
    *(learner.name for learner in LEARNERS),
)  # fmt: skip
_PRINT_ANY_LETTER = """\
if hasattr(sys.stdout, "reconfigure"):  # A notebook's output has no need of it.
    sys.stdout.reconfigure(errors="backslashreplace")  # A pipe on Windows lacks most letters.
"""


def call(function: str, *positional: str, **named: Any) -> str:
    """Return the code of a call, whose `positional` arguments are code and `named` ones values."""
    arguments = [*positional, *(f"{name}={value!r}" for name, value in named.items())]
    line = f"{function}({', '.join(arguments)})"
    return line if len(line) < 80 else f"{function}(\n    " + ",\n    ".join(arguments) + ",\n)"


def python_script(frame: CloudFrame, ending: list[str], *, with_labels: bool = False) -> str:
    """Return a script that makes `problem`, `solutions` and maybe `labels`, then the `ending`."""
    lines = _data(frame)
    methods = [METHODS[name] for name in in_order(frame)]
    if with_labels or any(method.needs_labels for method in methods):
        are_named = frame.data_set or frame.own
        labels = (
            labels_of(frame.clouds, "source") if are_named else literal(frame.clouds.source_labels)
        )
        lines.append(f"labels = {labels}")
    lines += ["", "solutions = {"]
    for method in methods:
        inputs = ("problem", "labels") if method.needs_labels else ("problem",)
        solve = call(
            method.solve.__name__, *inputs, **method.arguments(frame.values_of(method.name))
        )
        lines.append(f'    "{method.title}": {solve},'.replace("\n", "\n    "))
    return _with_imports([*lines, "}", *ending])


def _with_imports(lines: list[str]) -> str:
    body = "\n".join(lines)
    used = [name for name in _CORE_NAMES if re.search(rf"\b{name}[(.,]", body)]
    numpy = "import numpy as np\n" if "np." in body else ""
    imports = f"{numpy}from kmeot_core import {', '.join(used)}\n"
    if not body.isascii() or "read_pair" in used:  # A file's labels can hold any letter.
        imports = f"import sys\n\n{imports}\n{_PRINT_ANY_LETTER}"
    return f"{imports}\n{body}\n"


def literal(array: Any) -> str:
    return f"np.array({array.tolist()!r})"


def labels_of(clouds: Clouds, side: str) -> str:
    """Return an expression for the labels of the problem's source or target."""
    if (labels := getattr(clouds, f"{side}_labels")) is None:
        return "None"
    if clouds.unedited:
        return literal(labels)
    return f"{side}.labels" if clouds.own else f"data.{side}_labels"


def _data(frame: CloudFrame) -> list[str]:
    values, clouds = frame.values, frame.clouds
    if frame.data_set and not clouds.unedited:
        generate = f"datasets.{frame.data_set.generate.__name__}"
        return [
            "data = " + call(generate, **generator_arguments(values)),
            "problem = " + call("Problem", "data.source", "data.target", cost=clouds.problem.cost),
        ]
    lines = _reading(frame.own) if frame.own else []
    if clouds.rows is None:
        return lines + points_on_screen(clouds.problem)
    for side, rows in zip(("source", "target"), clouds.rows, strict=True):
        options: Mapping[str, Any] = {"seed": values["seed"], "by_class": side == "source"}
        lines.append(f"{side}_rows = " + call(f"all_{side}.sample_rows", str(len(rows)), **options))
    clouds_and_weights = "source.points", "target.points", "source.weights", "target.weights"
    return [
        *lines,
        "source, target = all_source.take(source_rows), all_target.take(target_rows)",
        "problem = " + call("Problem", *clouds_and_weights, cost=clouds.problem.cost),
    ]


def _reading(own: OwnData) -> list[str]:
    """Return the lines that make `all_source` and `all_target`."""
    if own.reading is None:
        return [f"all_source, all_target = read_pair({own.origin!r})"]
    files = set().union(*(chosen.files for chosen in own.reading.chosen))
    # A browser gives no folders, so two different files can come with one name.
    uses = Counter(name for name, _ in {(file.name, file.data) for file in files})
    lines, tables = [], []
    for side, chosen in zip(("source", "target"), own.reading.chosen, strict=False):
        paths = {file: file.name for file in chosen.files}
        for file in paths:
            if uses[file.name] > 1:
                paths[file] = f"{side}/{file.name}"
                lines.append(f"# Put the {side}'s {file.name!r} in a folder named {side}.")
        options = {
            name: paths[value] if isinstance(value, File) else value
            for name, value in chosen.options.items()
        }
        tables.append(f"{side}_file")
        lines.append(f"{side}_file = " + call("read_points", repr(paths[chosen.file]), **options))
    return [*lines, "all_source, all_target = " + call("read_pair", *tables, **own.reading.options)]


def points_on_screen(problem: Problem) -> list[str]:
    names = "source", "target", "source_weights", "target_weights"
    arrays = {name: getattr(problem, name) for name in names}
    given = {name: array for name, array in arrays.items() if array.ndim > 1 or np.ptp(array) > 0}
    return [
        "# The points on screen.",
        *(f"{name} = {literal(array)}" for name, array in given.items()),
        "problem = " + call("Problem", *(f"{name}={name}" for name in given), cost=problem.cost),
    ]


def transport_script(frame: CloudFrame) -> str:
    if frame.script_ending:
        return _with_imports([*_data(frame), *frame.script_ending()])
    lines = [
        "for name, solution in solutions.items():",
        '    print(name, "transport cost", solution.transport_cost)',
        '    print(name, "marginal error", solution.marginal_error)',
        '    print(name, "targets per source", solution.spread)',
        '    print(name, "unmapped", solution.unmapped.sum())',
    ]
    if frame.clouds.truth is not None:
        lines += [
            "    errors = ((solution.transported - data.true_map(data.source)) ** 2).sum(axis=1)",
            '    print(name, "map error", np.nanmean(errors))',
        ]
    return python_script(frame, lines)
