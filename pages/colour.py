from kmeot_ui.engine.layout import EXPORT, RESET, Box, Button, Controls, Place
from kmeot_ui.views.colour import COLOUR, COLUMNS, DATA_CONTROLS, METHOD_CONTROLS
from kmeot_ui.web.board import board

results = [
    Box("step", [Place(f"{method.name}-photo", titled=True), Place(f"{method.name}-readout")])
    for method in COLUMNS
]
board(
    COLOUR,
    rail=[
        Controls([*METHOD_CONTROLS]),
        Controls([*DATA_CONTROLS]),
        Box("actions", [Button("Your photos", "photos"), EXPORT, RESET]),
    ],
    stage=[
        Box("row inputs", [Place("source", titled=True), Place("target", titled=True)]),
        Box("row results", results),
        Place("credit"),
    ],
)
