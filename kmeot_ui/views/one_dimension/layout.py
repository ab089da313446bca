"""Where the One dimension page's controls and panels stand."""

from ...engine.layout import (
    Box,
    Column,
    Controls,
    Drawer,
    Heading,
    Layout,
    Part,
    Place,
    Tabs,
    Tools,
    When,
    page_head,
    row,
    titled,
)
from .page import COLUMNS, METHOD_CONTROLS, ONE_DIMENSION, WITH_METHODS

QUESTION = (
    "Mass lies along a line, like heaps of sand. How does the [orange heap](source) turn into the "
    "[blue heap](target) most cheaply?"
)
SHARES = Controls(["source_share", "target_share"], when_active=True)
choices = ["form", "kernel"]


def column(name: str) -> Column:
    pictures = [
        When("display", [f"{part}s"], [Place(f"{name}-{part}")]) for part in ("plan", "map")
    ]
    return Column(name, [Place(f"{name}-title"), *pictures, Place(f"{name}-score")])


more: list[Part] = [
    Box("choosers", [Heading("The methods to compare"), Controls(COLUMNS)]),
    Controls(choices, when_active=True),
    Heading("The points"),
    Controls(["count"]),
    Controls(["seed"], when_active=True),
    SHARES,
]
for_methods: list[Part] = [
    Controls([name for name in METHOD_CONTROLS if name not in choices], when_active=True),
    Controls(["given"]),
    Drawer("More settings", more),
]
LAYOUT = Layout(
    ONE_DIMENSION,
    head=page_head(QUESTION, Tabs("shapes")),
    rail=[
        When("display", WITH_METHODS, for_methods),
        When("display", ["quantiles"], [Controls(["level"]), SHARES]),
        When("display", ["between"], [Controls(["time"]), SHARES]),
    ],
    stage=[
        Box("row overview", titled("densities")),
        Box("toolbar", [Tabs("display"), Tools("undo")]),
        Place("legend"),
        When("display", WITH_METHODS, [Box("row", [column(name) for name in COLUMNS])]),
        When("display", ["quantiles"], [row("quantiles")]),
        When("display", ["between"], [row("moving", "mixing")]),
        Place("finding"),
    ],
)
