"""Where the Adaptation page's controls and panels stand."""

from collections.abc import Sequence

from ...catalog.learners import LEARNERS
from ...catalog.method import Method
from ...engine.layout import (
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
    page_head,
    row,
    titled,
)
from .formulas import formulas_drawer
from .frame import DATA_CONTROLS, RIVAL_CONTROLS, adapter_names, switch_for
from .page import adaptation_page

QUESTION = (
    "A classifier learns on the labelled [source](source), but must work on the [target](target). "
    "HOT-DA moves each class onto one of its clusters."
)
clustering: list[Part] = [
    Prose("[1](accent) Cluster the target"),
    *titled("neighbour-graph", "spectral-embedding"),
]
costing: list[Part] = [
    Prose("[2](accent) Transport each class to each cluster"),
    *titled("distances"),
    row("inner-lines", "inner-plan"),
]
STEPS: dict[str, list[Part]] = {
    "match": [Box("row stages", [Box("stack", clustering), Box("stack", costing)])],
    "move": [
        Box(
            "toolbar",
            [
                Prose(
                    "HOT-DA moves each class whole to its cluster, while EMD knows no classes. "
                    "Rings are the target. A cross marks a point that mostly lands "
                    "on the wrong class."
                ),
                Tools("play"),
            ],
        ),
        row("hot-arrows", "emd-arrows"),
    ],
    "classify": [
        Prose(
            "Each method leads to a classifier, which colours the target. Crosses are its mistakes."
        ),
    ],
    "angles": [row("curve"), Box("toolbar", [Place("lesson"), Controls(["curve"])])],
    "clusterings": [
        Prose("Three ways to split the same target. k-means looks only at straight distances."),
        row("wasserstein", "spectral", "k-means"),
        Place("images"),
    ],
    "flows": [
        Prose("These show soft plans, before HOT-DA gives each class whole to one cluster."),
        row("class-plan"),
        row("hot-sankey", "emd-sankey"),
    ],
}
first = ["angle", "noise"]
more: list[Part] = [
    Heading("The points"),
    Controls([name for name in DATA_CONTROLS if name not in ("data", *first)], when_active=True),
    Heading("HOT-DA"),
    Controls(["atom_weights", "class_weights", "matching", "classifier"]),
    When("step", ["clusterings"], [Controls(["graph", "embedding"])]),
    Heading("The other methods"),
    Controls([*RIVAL_CONTROLS], when_active=True),
    Controls(["cost"]),
    When("step", ["move"], TOUCH_TOOLS),
]
matching: list[Part] = [Prose("[3](accent) Match them"), *titled("links")]
outcome: list[Part] = [
    When("step", ["match"], matching),
    When("step", [step for step in STEPS if step != "match"], titled("source", "target")),
    Place("scored-on"),
    Place("scores"),
]


def layout_with(own: Sequence[Method]) -> Layout:
    tiles = Box("tiles", titled(*(f"{name}-regions" for name in adapter_names(own))))
    with_tiles = STEPS | {"classify": [*STEPS["classify"], tiles]}
    own_controls: list[Part] = [Heading("Your methods")] if own else []
    for method in own:
        own_controls += [
            Controls([switch_for(method).name]),
            Controls(method.setting_names, when_active=True),
        ]
    steps: list[Part] = [When("step", [step], parts) for step, parts in with_tiles.items()]
    return Layout(
        adaptation_page(own),
        opening={switch_for(method).name: True for method in own},
        head=page_head(QUESTION, Tabs("data", ["moons", "circles", "blobs", "digits"]), YOUR_DATA),
        rail=[
            Place("drawn-columns"),
            Controls(first, when_active=True),
            Heading("HOT-DA"),
            Controls(["neighbours", "epsilon_outer", "epsilon_inner"]),
            Controls(["extra"]),
            *own_controls,
            Heading("JDOT and MADAOT", "learn a classifier without moving any point"),
            Controls([learner.name for learner in LEARNERS]),
            Drawer("More settings", more),
        ],
        stage=[
            Box("toolbar", [Tabs("step")]),
            Box("row story", [Box("stack", steps), Box("stack", outcome)]),
            Place("finding"),
            When("step", ["match"], [Place("verdict")]),
            formulas_drawer(own),
        ],
        foot=[Place("legend")],
    )


LAYOUT = layout_with([])
