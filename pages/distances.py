from kmeot_ui.engine.layout import ACTIONS, Box, Controls, Part, Place, Prose, Tabs, When, titled
from kmeot_ui.engine.sweeps import start_workers
from kmeot_ui.views.distances.between import COSTS
from kmeot_ui.views.distances.gauges import GAUGES
from kmeot_ui.views.distances.page import DISTANCES
from kmeot_ui.web.board import board

QUESTION = (
    "How far is the [orange cloud](source) from the [blue cloud](target)? There are several "
    "answers, and they behave very differently."
)
OF_SAMPLES = "Two samples of the same thing always differ a little. How fast does that luck fade?"
CLOUDS = Box("sets", [Tabs("clouds")])
SLIDERS = Controls(["gap", "sigma", "epsilon"], when_active=True)
start_workers()
pulls = [Box("stack", [*titled(f"{name}-pull"), Place(f"{name}-note")]) for name in GAUGES]
rates = titled(*(f"{name}-rate" for name in GAUGES))
VIEWS: dict[str, list[Part]] = {
    "apart": [Box("row", titled("clouds", "curves")), Box("row pulls", pulls), Place("finding")],
    "samples": [
        Box("tiles rates", [*rates, Box("stack", [Place("gains-title"), Place("gains")])]),
        Place("samples-finding"),
    ],
    "between": [
        Box("row", titled(*(f"between-{cost}" for cost in COSTS))),
        Place("between-finding"),
    ],
}
board(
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
