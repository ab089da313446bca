"""Where the Adaptation page's controls and panels stand."""

from ...catalog.learners import LEARNERS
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
from .frame import ADAPTERS, DATA_CONTROLS, RIVAL_CONTROLS
from .page import ADAPTATION

QUESTION = (
    "A classifier learns the classes on one cloud, but must work on another. Does it help to "
    "move the first cloud onto the second?"
)
STEPS: dict[str, list[Part]] = {
    "match": [
        Prose(
            "HOT-DA (hierarchical transport) splits the target into clusters of near points. It "
            "then matches each class to the cluster that is cheapest to reach."
        ),
        row("wasserstein", "links", "class-plan"),
        Place("images"),
        Place("verdict"),
    ],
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
        Box("tiles", titled(*(f"{name}-regions" for name in ADAPTERS))),
    ],
    "angles": [row("curve"), Box("toolbar", [Place("lesson"), Controls(["curve"])])],
    "clusterings": [
        Prose("Two other ways to split the same target. k-means looks only at straight distances."),
        row("spectral", "k-means"),
    ],
    "flows": [
        Prose("Each band carries mass from a class on the left to a cluster on the right."),
        row("distances", "hot-sankey", "emd-sankey"),
    ],
}
first = ["angle", "noise"]
more: list[Part] = [
    Heading("The points"),
    Controls([name for name in DATA_CONTROLS if name not in ("data", *first)], when_active=True),
    Heading("HOT-DA"),
    Controls(["atom_weights", "class_weights", "matching", "classifier"]),
    When("step", ["match"], [Controls(["graph"])]),
    When("step", ["match", "clusterings"], [Controls(["embedding"])]),
    Heading("The other methods"),
    Controls([*RIVAL_CONTROLS], when_active=True),
    Controls(["cost"]),
    When("step", ["move"], TOUCH_TOOLS),
]
scores = Box("stack", [Place("scored-on"), Place("scores")])
LAYOUT = Layout(
    ADAPTATION,
    head=page_head(QUESTION, Tabs("data", ["moons", "circles", "blobs", "digits"]), YOUR_DATA),
    rail=[
        Place("drawn-columns"),
        Controls(first, when_active=True),
        Heading("HOT-DA", "moves whole classes"),
        Controls(["neighbours", "epsilon_outer", "epsilon_inner"]),
        Controls(["extra"]),
        Heading("JDOT and MADAOT", "learn a classifier without moving any point"),
        Controls([learner.name for learner in LEARNERS]),
        Drawer("More settings", more),
    ],
    stage=[
        Box("row overview", [*titled("source", "target"), scores]),
        Place("finding"),
        Box("toolbar", [Tabs("step")]),
        *(When("step", [step], parts) for step, parts in STEPS.items()),
    ],
    foot=[Place("legend")],
)
