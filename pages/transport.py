from kmeot_ui.board import ACTIONS, TOOLBAR, Box, Controls, Heading, Panel, Part, Text, board
from kmeot_ui.transport import COLUMNS, DATA_CONTROLS, TRANSPORT

columns: list[Part] = [
    Box(
        "method",
        [
            Heading(method.title, method.summary),
            Text(f"{method.name}-formula"),
            Panel(f"{method.name}-arrows", group=method.name, touchable=True),
            Panel(f"{method.name}-plan", group=method.name),
            Text(f"{method.name}-readout"),
        ],
    )
    for method in COLUMNS
]
board(
    TRANSPORT,
    rail=[
        Controls(("sigma", "lam", "nu", "epsilon", "form", "kernel", "cost")),
        Controls(("data", *DATA_CONTROLS), when_active=True),
        ACTIONS,
    ],
    stage=[TOOLBAR, Box("methods", columns), Text("legend")],
)
