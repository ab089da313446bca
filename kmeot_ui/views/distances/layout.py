"""Where the Distances page's controls and panels stand."""

from ...engine.layout import (
    ACTIONS,
    Box,
    Layout,
    Part,
    Place,
    Tabs,
    When,
    lead,
    row,
    titled,
)
from .between import COSTS
from .flow import FLOWING
from .gauges import GAUGES
from .page import DISTANCES, VIEWS

QUESTION = (
    "How far is the [orange cloud](source) from the [blue cloud](target)? There are several "
    "answers, and they behave very differently."
)
OF_SAMPLES = "Two samples of the same thing always differ a little. How fast does that luck fade?"
OF_FLOWS = (
    "The [orange cloud](source) flows so that its distance from the [blue cloud](target) falls "
    "fastest. Does every point arrive?"
)
CLOUDS = Box("sets", [Tabs("clouds")])
SLIDERS = ["gap", "flow_time", "sigma", "epsilon"]
pulls = [Box("stack", [*titled(f"{name}-pull"), Place(f"{name}-note")]) for name in GAUGES]
rates = titled(*(f"{name}-rate" for name in GAUGES))
PARTS: dict[str, list[Part]] = {
    "apart": [row("clouds", "curves"), Box("row pulls", pulls), Place("finding")],
    "flow": [
        Box("tiles flows", titled(*(f"{name}-flow" for name in FLOWING))),
        Place("flow-finding"),
    ],
    "samples": [
        Box("tiles rates", [*rates, Box("stack", [Place("gains-title"), Place("gains")])]),
        Place("samples-finding"),
    ],
    "between": [
        row(*(f"between-{cost}" for cost in COSTS)),
        Place("between-finding"),
    ],
}
toolbar, *views = VIEWS.stage(SLIDERS, PARTS)
LAYOUT = Layout(
    DISTANCES,
    head=[
        When("study", ["apart", "between"], [lead(QUESTION)]),
        When("study", ["flow"], [lead(OF_FLOWS)]),
        When("study", ["samples"], [lead(OF_SAMPLES)]),
        When("study", ["apart", "flow", "between"], [CLOUDS]),
        ACTIONS,
    ],
    rail=[],
    stage=[toolbar, Place("legend"), *views],
)
