"""Where the controls and panels of the page on Sinkhorn's algorithm stand."""

from ...engine.layout import ACTIONS, Box, Layout, Part, Place, Tabs, When, lead, titled
from .page import SINKHORN, VIEWS

QUESTION = (
    "Sinkhorn's algorithm scales a table until its [rows](source) and its [columns](target) add "
    "up to the right masses. How long does that take?"
)
SLIDERS = ["scalings", "iteration", "epsilon"]


def beside(key: str, choice: str) -> Box:
    return Box("keys switched", [Box("sets", [Tabs(choice)]), Place(key)])


buttons = Box("turns", [Place("scale-rows"), Place("scale-columns")])
PARTS: dict[str, list[Part]] = {
    "table": [
        Box(
            "row scaling",
            [Box("stack", [buttons, *titled("scaled")]), Box("stack", titled("costs", "kernel"))],
        ),
        Place("finding-table"),
    ],
    "line": [
        beside("legend-line", "scaled_last"),
        Box("row", [*titled("plan"), Box("stack", titled("potentials", "error"))]),
        Place("finding-line"),
    ],
    "convergence": [
        beside("legend-convergence", "arithmetic"),
        Box("row", titled("errors", "result")),
        Place("finding-convergence"),
    ],
}
LAYOUT = Layout(
    SINKHORN,
    head=[
        lead(QUESTION),
        When("example", ["line", "convergence"], [Box("sets", [Tabs("pair")])]),
        ACTIONS,
    ],
    rail=[],
    stage=VIEWS.stage(SLIDERS, PARTS),
)
