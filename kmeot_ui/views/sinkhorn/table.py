"""The view in which the visitor scales the rows and the columns of a small table in turn."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from kmeot_core.baselines.iterations import scalings
from kmeot_core.basics.checks import Array

from ...drawing.items import Item, Sentence, Suggestion
from ...drawing.numerals import short
from ...drawing.scene import Bars, Labels, Layer, Patches, Scene, Stroke, outlines
from ...engine.frames import Frame
from ...engine.panels import Picture, Words
from ...engine.settings import Values
from ...engine.views import View
from ...engine.workbench import Workbench

MOST_STEPS = 30
COST = np.array([[0, 1, 2, 4], [2, 0, 1, 3], [3, 2, 1, 0]])
A, B = np.array([0.2, 0.5, 0.3]), np.array([0.4, 0.1, 0.2, 0.3])
# A sum is right once it agrees in the three decimals that are shown.
_RIGHT = 5e-4
# The cells are squares of side 1, which run rightwards and downwards from the origin.
_ROWS, _COLUMNS = COST.shape
_CORNERS = np.array([[j, -i - 1] for i, j in np.ndindex(COST.shape)], float)
# A unit of mass makes a bar this long. Longer ones than the limit end in a point.
_UNIT, _LONGEST, _CLEARANCE = 1.9, 1.1, 0.12


@dataclass(frozen=True, eq=False)
class Scaling:
    """The table after some steps, of which the odd ones scale the rows."""

    step: int
    kernel: Array
    u: Array
    v: Array

    @classmethod
    def of(cls, epsilon: float, step: int) -> "Scaling":
        kernel, ones = np.exp(-COST / epsilon), np.ones(_COLUMNS)
        us, vs = scalings(kernel, A, B, ones, (step + 1) // 2)
        step = min(step, 2 * len(us))  # Under a tiny ε it stops where the numbers underflow.
        return cls(step, kernel, [np.ones(_ROWS), *us][-1], [ones, *vs][step // 2])

    @property
    def plan(self) -> Array:
        return self.u[:, None] * self.kernel * self.v

    def sums(self, side: int) -> Array:
        return self.plan.sum(axis=1 - side)

    def are_right(self, side: int) -> list[bool]:
        return (np.abs(self.sums(side) - (A, B)[side]) < _RIGHT).tolist()


def _cells(numbers: Array, texts: list[str], colour: str) -> list[Layer]:
    """Return the squares with their numbers, each as dark as its share of the largest."""
    xy = (_CORNERS[:, None] + [[0, 0], [1, 0], [1, 1], [0, 1]]).reshape(-1, 2)
    corners = np.arange(len(xy), dtype=np.uint16).reshape(-1, 4)
    return [
        Patches("cells", xy, corners, colour, 0.55 * numbers.ravel() / numbers.max()),
        outlines("cells", _CORNERS, [1, 1], "grid", 1),
        Labels(_CORNERS + 0.5, texts, "ink", size=15, room=0.88),
    ]


def _decimals(numbers: Array) -> list[str]:
    return [f"{number:.3f}" for number in numbers.ravel()]


def _spelled(numbers: Array) -> str:
    return "; ".join(", ".join(map(short, row)) for row in np.atleast_2d(numbers))


def _small_table(title: str, numbers: Array, texts: list[str], colour: str) -> Scene:
    extent, layers = (-0.05, _COLUMNS + 0.05, -_ROWS - 0.2, 0.05), _cells(numbers, texts, colour)
    return Scene(title, extent, layers, description=f"By rows: {_spelled(numbers)}.")


def _margins(scaling: Scaling, side: int) -> list[Layer]:
    """Return the factors of the rows (side 0) or the columns, and opposite them their sums.

    Each sum is a bar, in a frame that is as long as it should be.
    """
    factors, sums, wanted = (scaling.u, scaling.v)[side], scaling.sums(side), (A, B)[side]
    colour, middles = ("source", "target")[side], np.arange(0.5, len(sums), dtype=np.float64)

    def at(along: Array, beyond: Array | float) -> Array:
        """Return places along that side, which lie this far beyond the table's far edge."""
        along, out = np.broadcast_arrays(along, beyond + _CLEARANCE)
        return np.column_stack([_COLUMNS + out, -along] if side == 0 else [along, -_ROWS - out])

    feet, ends = at(middles - 0.28, 0), at(middles + 0.28, np.minimum(_UNIT * sums, _LONGEST))
    is_cut, right = _UNIT * sums > _LONGEST, scaling.are_right(side)
    tips = np.stack(
        [at(middles + d, _LONGEST + out) for d, out in ((-0.28, 0), (0, 0.14), (0.28, 0))], 1
    )
    before = at(middles, -(_COLUMNS + 0.67, _ROWS + 0.37)[side])
    after = at(middles, _LONGEST + (0.75, 0.32)[side])
    texts = [f"{each:.3f} {'✓' if ok else '✕'}" for each, ok in zip(sums, right, strict=True)]
    tones = tuple("good" if ok else "warning" for ok in right)
    due = [f"{'ab'[side]} = {each:g}" for each in wanted]
    return [
        Labels(
            before, [f"× {short(each)}" for each in factors], colour, size=15, room=1 - side / 10
        ),
        Bars("sums", feet, ends, colour, 0.75),
        *(Stroke("longer", each, colour, width=0, fill=0.75) for each in tips[is_cut]),
        outlines("wanted", feet, at(middles + 0.28, _UNIT * wanted) - feet, "ink", 1.2),
        Labels(after, texts, tones, size=15, offset=(0, (0.5, 0)[side]), room=(1.2, 0.93)[side]),
        Labels(after, due, offset=(0, (-0.8, -1.4)[side]), room=1.05),
    ]


def _plan_scene(scaling: Scaling) -> Scene:
    plan, step = scaling.plan, scaling.step
    layers = [
        *_cells(plan, _decimals(plan), "accent"),
        Labels(
            np.array([[-0.55, -0.08], [-0.12, 0.25]]), ["u", "v"], ("source", "target"), size=17
        ),
        *_margins(scaling, 0),
        *_margins(scaling, 1),
    ]
    description = (
        f"By rows: {_spelled(plan)}. u is {_spelled(scaling.u)}, and v is {_spelled(scaling.v)}. "
        f"The rows add up to {_spelled(scaling.sums(0))}, and the columns to "
        f"{_spelled(scaling.sums(1))}."
    )
    return Scene(
        "The plan P = diag(u) K diag(v)",
        (-1.1, _COLUMNS + 2.6, -_ROWS - 1.7, 0.5),
        layers,
        description=description,
        remark=f"after step {step}" if step else "begins as K",
        margins=(0, 0, 1.6, 0),
    )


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
    kernel = scaling.kernel
    return {
        "costs": _small_table("The costs C", COST, [str(each) for each in COST.flat], "muted"),
        "kernel": _small_table("K = exp(−C/ε)", kernel, _decimals(kernel), "accent"),
        "scaled": _plan_scene(scaling),
        "scale-rows": _button(step, 0),
        "scale-columns": _button(step, 1),
        "finding-table": _finding(scaling),
    }


def _records(epsilon: float, step: int) -> Iterator[Values]:
    scaling = Scaling.of(epsilon, step)
    for i, j in np.ndindex(COST.shape):
        numbers = {"kernel": scaling.kernel[i, j], "u": scaling.u[i], "v": scaling.v[j]}
        cell = {"row": i + 1, "column": j + 1, "cost": int(COST[i, j]), **numbers}
        yield cell | {"plan": scaling.plan[i, j], "step": step, "epsilon": epsilon, "pair": None}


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
