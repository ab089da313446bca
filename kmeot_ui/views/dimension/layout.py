"""Where the Dimension page's controls and panels stand."""

from ...engine.layout import (
    Box,
    Controls,
    Drawer,
    Layout,
    Place,
    Prose,
    Tabs,
    When,
    page_head,
    titled,
)
from .page import AXES, DIMENSION, MEASURES

QUESTION = (
    "Points can have hundreds of coordinates. How far is each method's map then from the true "
    "one? That distance is the error."
)
BASELINES = (
    "Three lines use no transport. “Not moving” leaves every point in place. “The target's mean” "
    "sends all points to one spot. “Fitted Gaussians” takes both clouds to be bell-shaped."
)


def charts(axis: str) -> When:
    by_measure = [When("measure", [each], titled(f"{axis}-{each}-chart")) for each in MEASURES]
    return When("against", [axis], by_measure)


LAYOUT = Layout(
    DIMENSION,
    head=page_head(QUESTION, Tabs("pair", ["paper", "shifted", "to-ring"])),
    rail=[
        Controls(["at_dimension", "at_size", "measure"]),
        Box("sketch", titled("pair")),
        Drawer(
            "More settings", [Controls(["tuning", "form"]), Controls(["rerun"], when_active=True)]
        ),
    ],
    stage=[
        Box("toolbar", [Tabs("against"), Place("legend")]),
        Place("findings"),
        Box("row", [charts(axis) for axis in AXES]),
        When("measure", ["in_sample", "out_of_sample"], [Prose(BASELINES)]),
    ],
    foot=[Place("origin")],
)
