from kmeot_ui.engine.layout import ACTIONS, TOOLBAR, Box, Controls, Heading, Part, Place
from kmeot_ui.views.transport import COLUMNS, DATA_CONTROLS, METHOD_CONTROLS, TRANSPORT
from kmeot_ui.web.board import board

columns: list[Part] = [
    Box(
        "method",
        [
            Heading(method.title, method.summary),
            *(Place(f"{method.name}-{part}") for part in ("formula", "arrows", "plan", "readout")),
        ],
    )
    for method in COLUMNS
]
board(
    TRANSPORT,
    rail=[Controls([*METHOD_CONTROLS]), Controls([*DATA_CONTROLS], when_active=True), ACTIONS],
    stage=[TOOLBAR, Box("methods", columns), Place("legend")],
)
