"""Where the By hand page's controls and panels stand."""

from ...engine.layout import Box, Controls, Layout, Place, Prose, Tabs, Tools, When, page_head
from .page import BY_HAND

QUESTION = (
    "The [orange points](source) have mass, and the [blue points](target) want it. Every trip has "
    "a cost. Who should supply whom?"
)
CARRIER = (
    "A carrier offers to do the moving, for a price at each point. No trip may be charged more "
    "than it costs. How much can the carrier earn?"
)
tables = [
    When("task", ["pair", "cheapest"], [Place("costs"), Place("plan")]),
    When("task", ["prices"], [Place("prices"), Place("charges")]),
]
LAYOUT = Layout(
    BY_HAND,
    head=page_head(QUESTION, Tabs("puzzle")),
    rail=[Place("masses"), Controls(["trip_cost"])],
    stage=[
        Box("toolbar", [Tabs("task"), Tools("undo")]),
        When("task", ["prices"], [Prose(CARRIER)]),
        Box("row", [Box("stack", [Place("legend"), Place("points")]), Box("stack", tables)]),
        Box("outcome", [Box("stack", [Place("sum"), Place("finding")]), Place("totals")]),
    ],
)
