from kmeot_ui.engine.layout import (
    PRESENT,
    Box,
    Button,
    Controls,
    Drawer,
    Place,
    Prose,
    Tabs,
    When,
    titled,
)
from kmeot_ui.views.papers.page import CHARTS, PAPERS
from kmeot_ui.web.board import board

QUESTION = (
    "Two papers propose the methods KME and HOT-DA. Do their results hold when we repeat the "
    "experiments?"
)
MARKS = "✕ gives the mean count of dropped points. ⚠ means that some runs did not converge."
WITH_TABLES = ["office-decaf6", "office-512-features", "gaussians", "moons", "digits"]

board(
    PAPERS,
    head=[
        Box("lead", [Prose(QUESTION)]),
        Box("sets", [Tabs("experiment")]),
        Box("actions", [PRESENT, Button("Export", "export")]),
    ],
    rail=[],
    stage=[
        Box("toolbar", [Place("findings"), Controls(["panel", "run"], when_active=True)]),
        Box("row tall", titled(*CHARTS)),
        Place("about"),
        When(
            "experiment", WITH_TABLES, [Drawer("All the numbers", [Place("table"), Prose(MARKS)])]
        ),
    ],
    foot=[Place("origin")],
)
