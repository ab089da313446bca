"""Where the Barycenters page's controls and panels stand."""

from ...engine.layout import (
    ACTIONS,
    Box,
    Layout,
    Part,
    Place,
    Tabs,
    When,
    lead,
    titled,
)
from .page import BARYCENTERS, VIEWS

OF_THREE = (
    "What is the mean of [three distributions](target)? Their [barycenter](accent) is the one "
    "whose squared distances to them have the least weighted sum."
)
OF_ONE = "Which [k points](accent), called atoms, come nearest to a whole [cloud](target)?"
SLIDERS = ["towards_right", "towards_top", "epsilon", "rounds", "atoms"]
means = Box("stack", titled("line-barycenter", "line-mixture"))
PARTS: dict[str, list[Part]] = {
    "shapes": [
        Box("row means", titled("triangle", "barycenter", "mixture")),
        Place("finding-shapes"),
    ],
    "line": [
        Box("row", [*titled("line-triangle"), means, *titled("quantiles")]),
        Place("finding-line"),
    ],
    "atoms": [
        Place("legend-atoms"),
        Box("row atoms", titled("free-atoms", "equal-atoms", "atoms-cost")),
        Place("finding-atoms"),
    ],
}
LAYOUT = Layout(
    BARYCENTERS,
    head=[
        When("averaged", ["shapes", "line"], [lead(OF_THREE)]),
        When("averaged", ["atoms"], [lead(OF_ONE)]),
        When("averaged", ["shapes"], [Box("sets", [Tabs("corners")])]),
        ACTIONS,
    ],
    rail=[],
    stage=VIEWS.stage(SLIDERS, PARTS),
)
