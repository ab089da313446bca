"""Pictures of the small table. Its cells are unit squares, and its top left is the origin."""

from typing import NamedTuple

import numpy as np

from kmeot_core.basics.checks import Array

from ...drawing.numerals import short
from ...drawing.scene import Bars, Labels, Layer, Patches, Scene, Stroke, outlines
from .scaling import COST, A, B, Scaling

_ROWS, _COLUMNS = COST.shape
_CORNERS = np.array([[j, -i - 1] for i, j in np.ndindex(COST.shape)], float)
# A bar's length for a unit of mass, and its greatest length. A longer bar is cut off in a point.
_UNIT, _LONGEST = 1.9, 1.1
_HALF_WIDTH, _CLEARANCE = 0.28, 0.12


class _Margin(NamedTuple):
    colour: str
    symbol: str
    wanted: Array
    # How far the factors and the sums stand from the bars' feet, and the width allowed for a text.
    factors_at: float
    sums_at: float
    room: float


_MARGINS = (
    _Margin("source", "a", A, factors_at=-_COLUMNS - 0.67, sums_at=_LONGEST + 0.75, room=1.05),
    _Margin("target", "b", B, factors_at=-_ROWS - 0.37, sums_at=_LONGEST + 0.45, room=0.92),
)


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


def cost_scene() -> Scene:
    return _small_table("The costs C", COST, [str(each) for each in COST.flat], "muted")


def kernel_scene(kernel: Array) -> Scene:
    return _small_table("K = exp(−C/ε)", kernel, _decimals(kernel), "accent")


def _margins(scaling: Scaling, side: int) -> list[Layer]:
    """Return the factors of the rows (side 0) or the columns, and opposite them their sums.

    Each sum is a bar, inside a frame whose length is the marginal that the sum should reach.
    """
    margin, sums, right = _MARGINS[side], scaling.sums(side), scaling.are_right(side)

    def at(aside: float, beyond: Array | float) -> Array:
        """Return for each bar the place `aside` from its centre line and `beyond` its foot."""
        along, out = np.broadcast_arrays(np.arange(len(sums)) + 0.5 + aside, beyond + _CLEARANCE)
        return np.column_stack([_COLUMNS + out, -along] if side == 0 else [along, -_ROWS - out])

    feet, lengths, numbers = at(-_HALF_WIDTH, 0), _UNIT * sums, at(0, margin.sums_at)
    tip = at(-_HALF_WIDTH, _LONGEST), at(0, _LONGEST + _HALF_WIDTH / 2), at(_HALF_WIDTH, _LONGEST)
    tips = np.stack(tip, axis=1)[lengths > _LONGEST]
    factors = [f"× {short(each)}" for each in (scaling.u, scaling.v)[side]]
    found = [f"{each:.3f} {'✓' if ok else '✕'}" for each, ok in zip(sums, right, strict=True)]
    tones = tuple("good" if ok else "warning" for ok in right)
    wanted = [f"{margin.symbol} = {each:g}" for each in margin.wanted]
    return [
        Labels(at(0, margin.factors_at), factors, margin.colour, size=15, room=margin.room),
        Bars("sums", feet, at(_HALF_WIDTH, np.minimum(lengths, _LONGEST)), margin.colour, 0.75),
        *(Stroke("longer", each, margin.colour, width=0, fill=0.75) for each in tips),
        outlines("wanted", feet, at(_HALF_WIDTH, _UNIT * margin.wanted) - feet, "ink", 1.2),
        Labels(numbers, found, tones, size=15, offset=(0, 0.4), room=margin.room),
        Labels(numbers, wanted, offset=(0, -0.9), room=margin.room),
    ]


def scaled_scene(scaling: Scaling) -> Scene:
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
