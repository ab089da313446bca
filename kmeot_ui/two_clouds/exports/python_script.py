"""A short script that gives a finished frame's numbers. Users' text enters it only through repr."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from kmeot_core import Problem
from kmeot_core.reading.files import File

from ...catalog.clouds import Clouds, OwnData
from ...catalog.data_sets import generator_arguments
from ...catalog.learners import LEARNERS
from ...catalog.method import Method
from ...catalog.methods import METHODS
from ..frame import CloudFrame
from .csv_tables import in_order

_CORE_NAMES = (
    "Problem", "assess", "datasets", "fit_classifier", "hot_da", "read_pair", "read_points",
    *dict.fromkeys(method.solve.__name__ for method in METHODS.values()),
    *(learner.name for learner in LEARNERS),
)  # fmt: skip
_LINE = 96
_MODULES = {"runpy": "import runpy", "warnings": "import warnings", "np": "import numpy as np"}
_PRINT_ANY_LETTER = """\
if hasattr(sys.stdout, "reconfigure"):  # A notebook's output has no need of it.
    sys.stdout.reconfigure(errors="backslashreplace")  # A pipe on Windows lacks most letters.
"""


def call(function: str, *positional: str, **named: Any) -> str:
    """Return the code of a call, whose `positional` arguments are code and `named` ones values."""
    arguments = [*positional, *(f"{name}={value!r}" for name, value in named.items())]
    if len(joined := ", ".join(arguments)) + len(function) < _LINE - 14:
        return f"{function}({joined})"
    lines = joined if len(joined) < _LINE - 8 else ",\n    ".join(arguments) + ","
    return f"{function}(\n    {lines}\n)"


def python_script(frame: CloudFrame, ending: list[str], *, with_labels: bool = False) -> str:
    """Return a script that makes `problem`, `solutions` and maybe `labels`, then the `ending`."""
    methods = [frame.methods[name] for name in in_order(frame)]
    lines = data_lines(frame, with_labels or any(method.needs_labels for method in methods))
    return with_imports([*lines, "", *solution_lines(methods, frame), *ending])


def data_lines(frame: CloudFrame, with_labels: bool) -> list[str]:
    if not with_labels:
        return _data(frame)
    are_named = frame.data_set or frame.own
    labels = labels_of(frame.clouds, "source") if are_named else literal(frame.clouds.source_labels)
    return [*_data(frame), f"labels = {labels}"]


def solution_lines(methods: Iterable[Method], frame: CloudFrame) -> list[str]:
    lines = ["solutions = {"]
    for method in methods:
        inputs = ("problem", "labels") if method.needs_labels else ("problem",)
        solve = call(method.code, *inputs, **method.arguments(frame.values_of(method.name)))
        lines.append(f"    {method.title!r}: {solve},".replace("\n", "\n    "))
    return [*lines, "}"]


def _import_of(names: list[str]) -> str:
    line = f"from kmeot_core import {', '.join(names)}"
    wrapped = textwrap.indent(textwrap.fill(", ".join(names), _LINE - 8), "    ")
    return line if len(line) < _LINE else f"from kmeot_core import (\n{wrapped}\n)"


def with_imports(lines: list[str], more: Iterable[str] = ()) -> str:
    body = "\n".join(lines)
    used = [name for name in _CORE_NAMES if re.search(rf"\b{name}[(.,]", body)]
    imports = [statement for name, statement in _MODULES.items() if f"{name}." in body]
    imports += [*more, _import_of(used), ""]
    if not body.isascii() or "read_pair" in used:  # A file's labels can hold any letter.
        imports = ["import sys", "", *imports, _PRINT_ANY_LETTER]
    return "\n".join([*imports, body, ""])


def literal(array: Any) -> str:
    return f"np.array({array.tolist()!r})"


def labels_of(clouds: Clouds, side: str) -> str:
    """Return an expression for the labels of the problem's source or target."""
    if (labels := getattr(clouds, f"{side}_labels")) is None:
        return "None"
    if clouds.unedited:
        return literal(labels)
    return f"{side}_sample.labels" if clouds.own else f"data.{side}_labels"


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
        # Pasted into a notebook, the script must leave its `source` and `target` alone.
        lines.append(f"{side}_sample = all_{side}.take({side}_rows)")
    clouds_and_weights = [
        f"{side}_sample.{part}" for part in ("points", "weights") for side in ("source", "target")
    ]
    return [
        *lines,
        "problem = " + call("Problem", *clouds_and_weights, cost=clouds.problem.cost),
    ]


def _reading(own: OwnData) -> list[str]:
    """Return the lines that make `all_source` and `all_target`."""
    if not own.origin:
        return ["# `board` is what `explore` returned.", "all_source, all_target = board.tables"]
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
        "problem = Problem(",
        *(f"    {name}={literal(array)}," for name, array in given.items()),
        f"    cost={problem.cost!r},",
        ")",
    ]


def transport_script(frame: CloudFrame) -> str:
    if frame.script_ending:
        return with_imports([*_data(frame), *frame.script_ending()])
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
