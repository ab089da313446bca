"""The view in which the visitor scales the rows and the columns of a small table in turn."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...drawing.items import Item, Sentence, Suggestion
from ...engine.frames import Frame
from ...engine.panels import Picture, Words
from ...engine.settings import Values
from ...engine.views import View
from ...engine.workbench import Workbench
from .scaling import COST, A, B, Scaling
from .table_scenes import cost_scene, kernel_scene, scaled_scene

MOST_STEPS = 30


def _finding(scaling: Scaling) -> Sentence:
    rows, columns = (all(scaling.are_right(side)) for side in (0, 1))
    if rows and columns:
        return Sentence("This is Sinkhorn's plan.", lead="Rows and columns are both right.")
    if not scaling.step:
        return Sentence(
            "Each bar should just fill its frame.",
            lead="K favours cheap trips, but its sums are wrong.",
        )
    right, wrong = ("rows", "columns") if rows else ("columns", "rows")
    return Sentence(
        f"Scaling the {wrong} will spoil the {right}, but by less each time.",
        lead=f"The {right} are right, and the {wrong} are not.",
    )


def _button(step: int, side: int) -> Suggestion:
    """Return the button for the rows (side 0) or the columns. Out of turn it changes nothing."""
    is_due = step % 2 == side and step < MOST_STEPS
    rule, label = (("u ← a / Kv", "Scale the rows"), ("v ← b / Kᵀu", "Scale the columns"))[side]
    return Suggestion(rule, label, {"scalings": step + is_due}, is_taken=not is_due)


def _items(epsilon: float, step: int) -> dict[str, Item]:
    scaling = Scaling.of(epsilon, step)
    return {
        "costs": cost_scene(),
        "kernel": kernel_scene(scaling.kernel),
        "scaled": scaled_scene(scaling),
        "scale-rows": _button(step, 0),
        "scale-columns": _button(step, 1),
        "finding-table": _finding(scaling),
    }


def _records(epsilon: float, step: int) -> Iterator[Values]:
    scaling = Scaling.of(epsilon, step)
    for i, j in np.ndindex(COST.shape):
        numbers = {"kernel": scaling.kernel[i, j], "u": scaling.u[i], "v": scaling.v[j]}
        cell = {"row": i + 1, "column": j + 1, "cost": int(COST[i, j]), **numbers}
        yield cell | {"plan": scaling.plan[i, j], "step": step, "epsilon": epsilon}


def _script(values: Values) -> list[str]:
    return [
        "import numpy as np",
        "",
        f"C = np.array({COST.tolist()})",
        f"a, b = np.array({A.tolist()}), np.array({B.tolist()})",
        f"K = np.exp(-C / {values['epsilon']!r})",
        "u, v = np.ones(len(a)), np.ones(len(b))",
        f"for step in range(1, {values['scalings']} + 1):",
        "    if step % 2:",
        "        u = a / (K @ v)",
        "    else:",
        "        v = b / (K.T @ u)",
        "P = u[:, None] * K * v",
        "print(P.round(3))",
    ]


def _draw(frame: Frame, bench: Workbench) -> None:
    key = frame.values["epsilon"], frame.values["scalings"]
    frame.items |= bench.call("table", _items, *key)
    frame.tables["table"] = partial(_records, *key)


VIEW = View(
    "By hand",
    sliders=["scalings", "epsilon"],
    panels=[
        Picture("costs", "The small table's costs."),
        Picture("kernel", "K for those costs."),
        Picture("scaled", "K after some steps, with u, v and the sums."),
        Words("scale-rows", "The button that scales the rows."),
        Words("scale-columns", "The button that scales the columns."),
        Words("finding-table", "Which sums are right."),
    ],
    draw=_draw,
    script=_script,
    worth_keeping=["scalings", "epsilon"],
)
