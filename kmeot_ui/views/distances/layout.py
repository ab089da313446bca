"""Where the Distances page's controls and panels stand."""

from ...engine.layout import (
    ACTIONS,
    Box,
    Controls,
    Layout,
    Part,
    Place,
    Prose,
    Tabs,
    When,
    row,
    titled,
)
from .between import COSTS
from .gauges import GAUGES
from .page import DISTANCES

QUESTION = (
    "How far is the [orange cloud](source) from the [blue cloud](target)? There are several "
    "answers, and they behave very differently."
)
OF_SAMPLES = "Two samples of the same thing always differ a little. How fast does that luck fade?"
CLOUDS = Box("sets", [Tabs("clouds")])
SLIDERS = Controls(["gap", "sigma", "epsilon"], when_active=True)
pulls = [Box("stack", [*titled(f"{name}-pull"), Place(f"{name}-note")]) for name in GAUGES]
rates = titled(*(f"{name}-rate" for name in GAUGES))
VIEWS: dict[str, list[Part]] = {
    "apart": [row("clouds", "curves"), Box("row pulls", pulls), Place("finding")],
    "samples": [
        Box("tiles rates", [*rates, Box("stack", [Place("gains-title"), Place("gains")])]),
        Place("samples-finding"),
    ],
    "between": [
        row(*(f"between-{cost}" for cost in COSTS)),
        Place("between-finding"),
    ],
}
LAYOUT = Layout(
    DISTANCES,
    head=[
        When("study", ["apart", "between"], [Box("lead", [Prose(QUESTION)]), CLOUDS]),
        When("study", ["samples"], [Box("lead", [Prose(OF_SAMPLES)])]),
        ACTIONS,
    ],
    rail=[],
    stage=[
        Box("toolbar knobs", [Tabs("study"), SLIDERS]),
        Place("legend"),
        *(When("study", [view], parts) for view, parts in VIEWS.items()),
    ],
)
