"""The Barycenters page's frame, settings and exports."""

from dataclasses import replace

from ...catalog.methods import EPSILON
from ...engine.frames import Frame
from ...engine.page import Page
from ...engine.settings import Choice, DataChoice, Number, Scaled, by_name
from ...engine.views import Views
from . import atoms, line, shapes
from .silhouettes import SETS
from .triangle import ACROSS, UP

VIEWS = Views(
    "averaged",
    "What is averaged: three shapes, three densities on a line, or one cloud.",
    {"shapes": shapes.VIEW, "line": line.VIEW, "atoms": atoms.VIEW},
)
_SETTINGS: list[Choice | Number | Scaled] = [
    VIEWS.choice,
    DataChoice(
        "corners",
        "Shapes",
        "The shapes at the triangle's corners.",
        {name: title for name, (title, _) in SETS.items()},
        shaped_by=dict.fromkeys(SETS, ()),
    ),
    ACROSS,
    UP,
    # Below the slider's lowest ε, the blur is narrower than a pixel and the kernel underflows.
    replace(
        EPSILON,
        help="How much entropy blurs the barycenter. The picture's side is 1.",
        from_data=lambda data: shapes.USUAL_EPSILON,
        low=-0.2,
        high=1.5,
        reach=1.05,
    ),
    Number(
        "rounds",
        "Round",
        "Each round finds the optimal plan, and moves every atom to the mean of its points.",
        default=atoms.MOST_ROUNDS,
        low=0,
        high=atoms.MOST_ROUNDS,
        step=1,
        whole=True,
        poles=("start", "end"),
        plays=True,
    ),
    Number(
        "atoms",
        "k, the atoms",
        "The number of points that stand for the cloud.",
        default=3,
        low=1,
        high=10,
        step=1,
        whole=True,
        poles=("one", "many"),
    ),
]
BARYCENTERS = Page(
    "barycenters",
    settings=by_name(_SETTINGS),
    panels=VIEWS.panels,
    start=lambda values, bench: Frame(values),
    draw=VIEWS.draw,
    exports=VIEWS.exports,
    view_choice=VIEWS.name,
)
