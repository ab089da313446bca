from kmeot_ui.board import Box, Button, Controls, Panel, Plot, Text, board
from kmeot_ui.dimension import DIMENSION, MEASURES

rows = [
    Box("row", [Plot(f"{axis}-{measure}-chart") for measure in MEASURES])
    for axis in ("size", "dimension")
]
board(
    DIMENSION,
    rail=[
        Controls(tuple(DIMENSION.settings)),
        Panel("pair", titled=True),
        Box("actions", [Button("Export", "export"), Button("Reset", "reset")]),
    ],
    stage=[Text("findings"), *rows, Text("legend")],
)
