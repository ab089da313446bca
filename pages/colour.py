from kmeot_ui.board import Box, Button, Controls, Panel, Text, board
from kmeot_ui.colour import COLOUR

results = [
    Box("step", [Panel(f"{name}-photo", titled=True), Text(f"{name}-readout")])
    for name in ("emd", "kme", "sinkhorn")
]
actions = [Button("Your photos", "photos"), Button("Export", "export"), Button("Reset", "reset")]
board(
    COLOUR,
    rail=[
        Controls(("sigma", "lam", "nu", "epsilon", "form")),
        Controls(("photos", "pixels", "seed")),
        Box("actions", actions),
    ],
    stage=[
        Box("row inputs", [Panel("source", titled=True), Panel("target", titled=True)]),
        Box("row results", results),
        Text("credit"),
    ],
)
