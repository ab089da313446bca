"""Where the Regularizers page's controls and panels stand."""

from ...engine.layout import (
    TOUCH_TOOLS,
    YOUR_DATA,
    Box,
    Button,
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
from ...two_clouds.columns import side_by_side
from ...two_clouds.deciding.comparison import COMPARISON_LAYOUT
from .page import CURVES, REGULARIZERS
from .settings import (
    COLUMNS,
    DATA_CONTROLS,
    METHOD_CONTROLS,
    SWEEP_CONTROLS,
)

QUESTION = (
    "A regularizer smooths the way in which the [orange points](source) move to the "
    "[blue points](target). Which kind of smoothing works best?"
)
sliders = [name for name in METHOD_CONTROLS if name != "kernel"]
more: list[Part] = [
    Heading("The points"),
    Controls([name for name in DATA_CONTROLS if name != "data"], when_active=True),
    Heading("The methods"),
    Controls(["kernel"], when_active=True),
    Controls(["cost"]),
    When("view", ["none"], TOUCH_TOOLS),
]
match_and_play: list[Part] = [Button("Match smoothing", "match"), Tools("play")]
mapped = Column("mapped", [Place(f"mapped-{part}") for part in ("title", "arrows", "score")])
LAYOUT = Layout(
    REGULARIZERS,
    head=page_head(QUESTION, Tabs("data", ["slide", "to-ring", "outliers", "moons"]), YOUR_DATA),
    rail=[
        When("view", ["none", "strip", "map"], [Place("drawn-columns")]),
        When(
            "view",
            ["none", "strip", "curves"],
            [Box("choosers", [Heading("The methods to compare"), Controls(COLUMNS)])],
        ),
        Controls([*SWEEP_CONTROLS], when_active=True),
        Controls(sliders, when_active=True),
        Drawer("More settings", more),
    ],
    stage=[
        Box(
            "toolbar",
            [
                Tabs("view"),
                Controls(["truth", "classifier"], when_active=True),
                When("view", ["none"], match_and_play),
            ],
        ),
        When("view", ["none"], side_by_side(COLUMNS)),
        When("view", ["strip"], [Box("strips", titled(*(f"{name}-strip" for name in COLUMNS)))]),
        When("view", ["map"], [Box("row main-first", [*titled("map"), mapped])]),
        When("view", ["curves"], [row(*(f"{name}-curve" for name in CURVES))]),
        When("view", ["strip", "map", "curves"], [Place("sweep")]),
        When("view", ["compare"], COMPARISON_LAYOUT),
    ],
)
