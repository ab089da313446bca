"""A short script that gives a finished frame's numbers. Users' text enters it only through repr."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .clouds import DATA_SETS, left_out_step
from .frames import Frame
from .methods import METHODS
from .scoring import classifier_width, scored_points

_CORE_NAMES = (
    "Problem", "datasets", "fit_classifier", "hot_da", "read_pair", "read_points",
    *dict.fromkeys(method.solve.__name__ for method in METHODS.values()),
)  # fmt: skip


def call(function: str, *positional: str, **named: Any) -> str:
    """`positional` is code, `named` are values."""
    arguments = [*positional, *(f"{name}={value!r}" for name, value in named.items())]
    line = f"{function}({', '.join(arguments)})"
    return line if len(line) < 80 else f"{function}(\n    " + ",\n    ".join(arguments) + ",\n)"


def python_script(frame: Frame) -> str:
    if frame.script:
        return frame.script
    lines, clouds = _data(frame), frame.clouds
    if "hot" in frame.results or any(METHODS[name].needs_labels for name in frame.solutions):
        named = "source.labels" if clouds.own else "data.source_labels"
        lines.append(f"labels = {_literal(clouds.source_labels) if clouds.unedited else named}")
    lines += ["", "solutions = {"]
    for name, method in METHODS.items():
        if name in frame.solutions:
            given = ("problem", "labels")[: 1 + method.needs_labels]
            solve = call(method.solve.__name__, *given, **method.arguments(frame.values))
            lines.append(f'    "{method.title}": {solve},'.replace("\n", "\n    "))
    lines += ["}", *(_adaptation(frame) if "hot" in frame.results else _transport(frame))]
    body = "\n".join(lines)
    used = [name for name in _CORE_NAMES if f"{name}(" in body or f"{name}." in body]
    numpy = "import numpy as np\n" * ("np." in body)
    return f"{numpy}from kmeot_core import {', '.join(used)}\n\n{body}\n"


def _literal(array: Any) -> str:
    return f"np.array({array.tolist()!r})"


def _data(frame: Frame) -> list[str]:
    values, clouds = frame.values, frame.clouds
    if clouds.unedited or "data" not in values:
        names = "source", "target", "source_weights", "target_weights"
        arrays = {name: getattr(clouds.problem, name) for name in names}
        given = {name: array for name, array in arrays.items() if array.ndim > 1 or np.ptp(array)}
        return [
            "# The points on screen.",
            *(f"{name} = {_literal(array)}" for name, array in given.items()),
            "problem = "
            + call("Problem", *(f"{name}={name}" for name in given), cost=clouds.problem.cost),
        ]
    if clouds.own is None or clouds.rows is None:
        data_set = DATA_SETS[values["data"]]
        settings = {name: values[name] for name in data_set.settings}
        return [
            "data = " + call(f"datasets.{data_set.generate.__name__}", **settings),
            "problem = " + call("Problem", "data.source", "data.target", cost=clouds.problem.cost),
        ]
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


def _transport(frame: Frame) -> list[str]:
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
    return lines


def _adaptation(frame: Frame) -> list[str]:
    values, clouds = frame.values, frame.clouds
    options = {"epsilon": values["epsilon_outer"], "n_neighbors": values["neighbours"]}
    same = ("epsilon_inner", "seed", "atom_weights", "class_weights", "matching")
    lines = [
        "hot = "
        + call("hot_da", "problem", "labels", **options, **{name: values[name] for name in same}),
        'print("matching", hot.matching, "W", hot.distances, "Gamma", hot.class_plan, sep="\\n")',
        'print("runner-up costs more by", hot.margin)',
    ]
    if scored_points(clouds) is None:
        return lines
    if clouds.unedited:
        lines += [
            "",
            f"truth = {_literal(clouds.target_labels)}",
            'test_points, truth = target[truth.astype(str) != ""], truth[truth.astype(str) != ""]',
        ]
    elif clouds.own is None:
        lines += ["", "test_points, truth = data.fresh"]
    else:
        rows, step = (
            "target_rows",
            left_out_step(len(clouds.own.target.points), len(clouds.problem.target)),
        )
        if step:
            rows = f"np.delete(np.arange(len(all_target.points)), target_rows)[::{step}]"
        lines += [
            "",
            f"test = all_target.take({rows})",
            'test = test.take(test.labels.astype(str) != "")',
            "test_points, truth = test.points, test.labels",
        ]
    return [
        *lines,
        'moved = {"No adaptation": problem.source, "HOT-DA": hot.transported}',
        "moved |= {name: solution.transported for name, solution in solutions.items()}",
        f"kind, width = {values['classifier']!r}, {classifier_width(clouds)!r}",
        "for name, points in moved.items():",
        "    predicted = fit_classifier(points, labels, kind, width)(test_points)",
        '    print(name, "accuracy", (predicted.astype(str) == truth.astype(str)).mean())',
    ]
