from kmeot_ui.engine.layout import EXPORT, RESET, Box, Controls, Place
from kmeot_ui.views.dimension import AXES, DIMENSION, MEASURES
from kmeot_ui.web.board import board

rows = [Box("row", [Place(f"{axis}-{measure}-chart") for measure in MEASURES]) for axis in AXES]
board(
    DIMENSION,
    rail=[
        Controls([*DIMENSION.settings]),
        Place("pair", titled=True),
        Box("actions", [EXPORT, RESET]),
    ],
    stage=[Place("findings"), *rows, Place("legend")],
)
