from kmeot_ui.board import ACTIONS, TOOLBAR, Box, Controls, Panel, Part, Plot, Text, board
from kmeot_ui.regularizers import COLUMNS, CURVES, DATA_CONTROLS, METHOD_CONTROLS, REGULARIZERS
from kmeot_ui.sweep_cells import warm_up
from kmeot_ui.sweeps import start_workers


def column(name: str) -> Box:
    pictures = [Panel(f"{name}-arrows", name, touchable=True), Panel(f"{name}-plan", name)]
    words = [Text(f"{name}-formula"), Text(f"{name}-effect")]
    return Box(
        "regularizer",
        [Controls((name,)), *words, Box("pictures", pictures), Text(f"{name}-readout")],
    )


start_workers(warm_up)
sweep_controls = Controls(("along", "mapped", "across", "up", "metric"), when_active=True)
sweeps: list[Part] = [
    *(Panel(f"{name}-strip") for name in COLUMNS),
    Panel("map"),
    Box("row", [Plot(f"{name}-curve") for name in CURVES]),
]
board(
    REGULARIZERS,
    rail=[
        Controls((*METHOD_CONTROLS, "kernel"), when_active=True),
        Controls(("data", *DATA_CONTROLS), when_active=True),
        Controls(("cost",)),
        ACTIONS,
    ],
    stage=[
        TOOLBAR,
        Box("regularizers-row", [column(name) for name in COLUMNS]),
        Box("toolbar sweep-bar", [Controls(("view",)), sweep_controls]),
        Box("sweeps", sweeps),
        Text("sweep"),
    ],
)
