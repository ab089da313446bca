from kmeot_ui.board import Box, Button, Controls, Plot, Text, board
from kmeot_ui.papers import CHARTS, PAPERS

board(
    PAPERS,
    rail=[
        Controls(("experiment",)),
        Controls(("panel", "run"), when_active=True),
        Box("actions", [Button("Export", "export")]),
    ],
    stage=[
        Text("findings"),
        Box("row", [Plot(name) for name in CHARTS]),
        Text("table"),
        Text("origin"),
    ],
)
