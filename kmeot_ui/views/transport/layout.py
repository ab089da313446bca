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
    Link,
    Part,
    Place,
    Prose,
    Tabs,
    Tools,
    When,
)
from ...two_clouds.columns import side_by_side
from ...two_clouds.deciding.comparison import COMPARISON_LAYOUT
from .page import COLUMNS, DATA_CONTROLS, SIDE_BY_SIDE, TOUCHABLE, TRANSPORT

QUESTION = (
    "Optimal transport moves a pile of mass from the [orange points](source) to the "
    "[blue points](target) as cheaply as possible."
)
more: list[Part] = [
    Heading("The points"),
    Controls([name for name in DATA_CONTROLS if name != "data"], when_active=True),
    Heading("The methods"),
    Controls(["form", "kernel", "cost"]),
    When("picture", TOUCHABLE, TOUCH_TOOLS),
]
LAYOUT = Layout(
    TRANSPORT,
    head=[
        Box("lead", [Prose(QUESTION), Link("Start the course →", "lessons")]),
        Box("sets", [Tabs("data", ["slide", "to-ring", "to-split", "moons"]), YOUR_DATA]),
        ACTIONS,
    ],
    rail=[
        When("picture", SIDE_BY_SIDE, [Place("drawn-columns")]),
        Place("guides"),
        Heading("KME"),
        Controls(["sigma", "lam", "nu"], when_active=True),
        Heading("Sinkhorn"),
        Controls(["epsilon"]),
        Place("guides-form"),
        Drawer("More settings", more),
    ],
    stage=[
        Box(
            "toolbar",
            [
                Tabs("picture"),
                Controls(["truth", "classifier"], when_active=True),
                When("picture", TOUCHABLE, [Tools("play")]),
            ],
        ),
        When("picture", SIDE_BY_SIDE, side_by_side(method.name for method in COLUMNS)),
        When("picture", ["columns"], [Place("profiles-key"), Place("profiles")]),
        When("picture", ["compare"], COMPARISON_LAYOUT),
    ],
)
