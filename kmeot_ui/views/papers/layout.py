"""Where the Papers page's controls and panels stand."""

from ...engine.layout import (
    EXPORT,
    PRESENT,
    Box,
    Controls,
    Drawer,
    Layout,
    Place,
    Prose,
    Tabs,
    When,
    titled,
)
from .page import CHARTS, PAPERS

QUESTION = (
    "Two papers propose the methods KME and HOT-DA. Do their results hold when we repeat the "
    "experiments?"
)
MARKS = "✕ gives the mean count of dropped points. ⚠ means that some runs did not converge."
WITH_TABLES = ["office-decaf6", "office-512-features", "gaussians", "moons", "digits"]

LAYOUT = Layout(
    PAPERS,
    head=[
        Box("lead", [Prose(QUESTION)]),
        Box("sets", [Tabs("experiment")]),
        Box("actions", [PRESENT, EXPORT]),
    ],
    rail=[],
    stage=[
        Box(
            "toolbar", [Place("findings"), Controls(["protocol", "panel", "run"], when_active=True)]
        ),
        Box("row tall", titled(*CHARTS)),
        Place("about"),
        When(
            "experiment", WITH_TABLES, [Drawer("All the numbers", [Place("table"), Prose(MARKS)])]
        ),
    ],
    foot=[Place("origin")],
)
