"""Where the Regularizers page's controls and panels stand."""

from collections.abc import Sequence
from dataclasses import replace

from ...catalog.method import Method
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
from ...two_clouds.columns import KEYS, formulas_of, side_by_side
from ...two_clouds.deciding.comparison import COMPARISON_LAYOUT
from .gallery import GALLERY
from .page import CURVES, regularizers_page
from .settings import COLUMNS, DATA_CONTROLS, VIEW_CONTROLS, Lineup

QUESTION = (
    "A regularizer smooths the transport from [source](source) to [target](target). "
    "Which kind suits which data?"
)
more: list[Part] = [
    Heading("The points"),
    Controls([name for name in DATA_CONTROLS if name != "data"], when_active=True),
    Heading("The methods"),
    Controls(["kernel"], when_active=True),
    Controls(["cost"]),
    When("view", ["none"], TOUCH_TOOLS),
]
match_and_play: list[Part] = [
    Controls(["by_class", "truth"], when_active=True),
    Button("Match smoothing", "match"),
    Tools("play"),
]
looks = "by_class", "truth", "grid", "background"
mapped = Column("mapped", [Place(f"mapped-{part}") for part in ("title", "arrows", "score")])


def layout_with(own: Sequence[Method]) -> Layout:
    lineup = Lineup(own)
    sliders = [name for name in lineup.controls if name != "kernel"]
    beside_the_gallery = [name for name in (*DATA_CONTROLS, *sliders, *looks) if name != "data"]
    gallery_settings = Drawer(
        "More", [Controls(beside_the_gallery, when_active=True), Controls(["cost"])]
    )
    sweep_controls = list(dict.fromkeys(name for each in VIEW_CONTROLS.values() for name in each))
    exact, *others = GALLERY
    cards = side_by_side([exact, *lineup.own, *others], "purpose")
    rail: list[Part] = [
        When("view", ["none", "strip", "map"], [Place("drawn-columns")]),
        When(
            "view",
            ["none", "strip", "curves"],
            [Box("choosers", [Heading("The methods to compare"), Controls(COLUMNS)])],
        ),
        Controls(sweep_controls, when_active=True),
        Controls(sliders, when_active=True),
        Drawer("More settings", more),
    ]
    return Layout(
        regularizers_page(lineup),
        opening={"third": own[0].name} if own else {},
        head=page_head(QUESTION, Tabs("data", ["bands", "gaussians", "moons"]), YOUR_DATA),
        rail=[When("view", [name for name in VIEW_CONTROLS if name != "gallery"], rail)],
        stage=[
            Box(
                "toolbar",
                [
                    Tabs("view"),
                    When(
                        "view",
                        ["gallery"],
                        [Box("knobs", [Controls(["smoothing", "tiles"]), gallery_settings])],
                    ),
                    Controls(["classifier"], when_active=True),
                    When("view", ["none"], match_and_play),
                ],
            ),
            When("view", ["gallery", "none"], [KEYS]),
            When(
                "view",
                ["gallery"],
                [replace(cards, style="methods gallery")],
            ),
            When("view", ["none"], [side_by_side(COLUMNS)]),
            When("view", ["gallery", "none"], [Place("finding")]),
            When("view", ["none"], [formulas_of(COLUMNS)]),
            When(
                "view", ["strip"], [Box("strips", titled(*(f"{name}-strip" for name in COLUMNS)))]
            ),
            When("view", ["map"], [Box("row main-first", [*titled("map"), mapped])]),
            When("view", ["curves"], [row(*(f"{name}-curve" for name in CURVES))]),
            When("view", ["strip", "map", "curves"], [Place("sweep")]),
            When("view", ["compare"], COMPARISON_LAYOUT),
        ],
    )


LAYOUT = layout_with([])
