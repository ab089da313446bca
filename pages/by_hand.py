from kmeot_ui.engine.layout import ACTIONS, Box, Controls, Place, Prose, Tabs, Tools, When
from kmeot_ui.views.by_hand.page import BY_HAND
from kmeot_ui.web.board import board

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
board(
    BY_HAND,
    head=[Box("lead", [Prose(QUESTION)]), Box("sets", [Tabs("puzzle")]), ACTIONS],
    rail=[Place("masses"), Controls(["trip_cost"])],
    stage=[
        Box("toolbar", [Tabs("task"), Tools("undo")]),
        When("task", ["prices"], [Prose(CARRIER)]),
        Box("row", [Box("stack", [Place("legend"), Place("points")]), Box("stack", tables)]),
        Box("outcome", [Box("stack", [Place("sum"), Place("finding")]), Place("totals")]),
    ],
)
