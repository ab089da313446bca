from kmeot_ui.engine.layout import EXPORT, Box, Controls, Place
from kmeot_ui.views.papers.page import CHARTS, PAPERS
from kmeot_ui.web.board import board

board(
    PAPERS,
    rail=[
        Controls(["experiment"]),
        Controls(["panel", "run"], when_active=True),
        Box("actions", [EXPORT]),
    ],
    stage=[
        Place("findings"),
        Box("row", [Place(name) for name in CHARTS]),
        Place("table"),
        Place("origin"),
    ],
)
