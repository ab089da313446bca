"""The frame, settings and exports of the page on Sinkhorn's algorithm."""

from dataclasses import replace

from ...catalog.densities import SHAPES
from ...catalog.methods import EPSILON
from ...engine.frames import Frame
from ...engine.page import Page
from ...engine.settings import Choice, DataChoice, Number, Scaled, by_name
from ...engine.views import Views
from . import convergence, line, table
from .runs import MOST_ITERATIONS

VIEWS = Views(
    "example",
    "A small table, one run on a line, or runs at several ε.",
    {"table": table.VIEW, "line": line.VIEW, "convergence": convergence.VIEW},
)
_SETTINGS: list[Choice | Number | Scaled] = [
    VIEWS.choice,
    DataChoice(
        "pair",
        "Densities",
        "The source and the target on the line.",
        {name: title for name, (title, _, _) in SHAPES.items()},
        shaped_by=dict.fromkeys(SHAPES, ()),
    ),
    Number(
        "scalings",
        "Step",
        "Odd steps scale the table's rows, and even ones its columns.",
        default=0,
        low=0,
        high=table.MOST_STEPS,
        step=1,
        whole=True,
        poles=("start", "many"),
        plays=True,
    ),
    Number(
        "iteration",
        "Iteration",
        "Each iteration scales the rows and then the columns.",
        default=20,
        low=1,
        high=MOST_ITERATIONS,
        whole=True,
        poles=("first", "many"),
        plays=True,
    ),
    Choice(
        "scaled_last",
        "Half of the iteration",
        "Whether to show the plan between an iteration's two steps, or after both.",
        {"rows": "After the rows", "columns": "After the columns"},
    ),
    Choice(
        "arithmetic",
        "Arithmetic",
        "Whether the algorithm works with K, u and v, or with their logarithms.",
        {"plain": "Plain scaling", "logarithms": "Logarithms"},
    ),
    replace(
        EPSILON,
        from_data=lambda data, example: 1.0 if example == "table" else 0.15,
        needs=("example",),
        low=-0.7,
        high=1.3,
    ),
]
SINKHORN = Page(
    "sinkhorn",
    settings=by_name(_SETTINGS),
    panels=VIEWS.panels,
    start=lambda values, bench: Frame(values),
    draw=VIEWS.draw,
    exports=VIEWS.exports,
    view_choice=VIEWS.name,
)
