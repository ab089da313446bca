from kmeot_ui.engine.layout import ACTIONS, TOOLBAR, Box, Controls, Part, Place
from kmeot_ui.engine.sweeps import start_workers
from kmeot_ui.views.regularizers.page import CURVES, REGULARIZERS
from kmeot_ui.views.regularizers.settings import (
    COLUMNS,
    DATA_CONTROLS,
    METHOD_CONTROLS,
    SWEEP_CONTROLS,
)
from kmeot_ui.web.board import board


def column(name: str) -> Box:
    words = [Place(f"{name}-formula"), Place(f"{name}-effect")]
    pictures = Box("pictures", [Place(f"{name}-arrows"), Place(f"{name}-plan")])
    return Box("regularizer", [Controls([name]), *words, pictures, Place(f"{name}-readout")])


start_workers()
sweep_controls = [Controls(["view"]), Controls([*SWEEP_CONTROLS], when_active=True)]
sweeps: list[Part] = [
    *(Place(f"{name}-strip") for name in COLUMNS),
    Place("map"),
    Box("row", [Place(f"{name}-curve") for name in CURVES]),
]
board(
    REGULARIZERS,
    rail=[
        Controls([*METHOD_CONTROLS], when_active=True),
        Controls([*DATA_CONTROLS], when_active=True),
        Controls(["cost"]),
        ACTIONS,
    ],
    stage=[
        TOOLBAR,
        Box("regularizers-row", [column(name) for name in COLUMNS]),
        Box("toolbar sweep-bar", sweep_controls),
        Box("sweeps", sweeps),
        Place("sweep"),
    ],
)
