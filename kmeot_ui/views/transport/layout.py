"""Where the Transport page's controls and panels stand."""

from ...engine.layout import (
    ACTIONS,
    TOUCH_TOOLS,
    YOUR_DATA,
    Box,
    Controls,
    Drawer,
    Heading,
    Layout,
    Part,
    Place,
    Prose,
    Tabs,
    Tools,
    When,
)
from ...two_clouds.columns import KEYS, formulas_of, side_by_side
from ...two_clouds.deciding.comparison import COMPARISON_LAYOUT
from .page import COLUMNS, DATA_CONTROLS, SIDE_BY_SIDE, TOUCHABLE, TRANSPORT

QUESTION = "Optimal transport moves the [source](source) onto the [target](target) at least cost."
more: list[Part] = [
    Heading("The points"),
    Controls([name for name in DATA_CONTROLS if name != "data"], when_active=True),
    Heading("The methods"),
    Controls(["form", "kernel", "cost"]),
    Place("guides-form"),
    When("picture", TOUCHABLE, TOUCH_TOOLS),
]
names = [method.name for method in COLUMNS]
LAYOUT = Layout(
    TRANSPORT,
    head=[
        Box("lead", [Prose(QUESTION)]),
        Box("sets", [Tabs("data", ["gaussians", "moons"]), YOUR_DATA]),
        ACTIONS,
    ],
    rail=[
        When("picture", SIDE_BY_SIDE, [Place("drawn-columns")]),
        Heading("KME"),
        Controls(["sigma", "lam", "nu"], when_active=True),
        Heading("Sinkhorn"),
        Controls(["epsilon"]),
        Place("guides"),
        Drawer("More settings", more),
    ],
    stage=[
        Box(
            "toolbar",
            [
                Tabs("picture"),
                Controls(["by_class", "truth", "classifier"], when_active=True),
                When("picture", TOUCHABLE, [Tools("play")]),
            ],
        ),
        When(
            "picture",
            SIDE_BY_SIDE,
            [KEYS, side_by_side(names), Place("finding"), formulas_of(names)],
        ),
        When("picture", ["columns"], [Place("profiles-key"), Place("profiles")]),
        When("picture", ["compare"], COMPARISON_LAYOUT),
    ],
)
