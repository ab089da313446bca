from kmeot_ui.adaptation import ADAPTATION, DATA_CONTROLS, HOT_CONTROLS, OTHER_CONTROLS
from kmeot_ui.angle_curve import ADAPTERS
from kmeot_ui.board import (
    ACTIONS,
    TOOLBAR,
    Box,
    Controls,
    Drawer,
    Heading,
    Panel,
    Part,
    Plot,
    Text,
    board,
)


def panels(style: str, *names: str) -> Box:
    return Box(style, [Panel(name, titled=True) for name in names])


cluster: list[Part] = [
    Box("head", [Heading("1 · Cluster the target"), Controls(("graph", "embedding"))]),
    panels("trio", "wasserstein", "spectral", "k-means"),
    Panel("images"),
]
match: list[Part] = [
    Box("head", [Heading("2 · Match classes to clusters"), Text("verdict")]),
    panels("row", "distances", "class-plan", "links"),
    Box("row", [Plot("hot-sankey"), Plot("emd-sankey")]),
]
move: list[Part] = [
    Heading("3 · Move each class"),
    Box("row", [Panel(f"{name}-arrows", titled=True, touchable=True) for name in ("hot", "emd")]),
    Text("legend"),
]
classify: list[Part] = [
    Box("head", [Heading("4 · Classify"), Text("scored-on"), Controls(("curve",))]),
    panels("row regions", *(f"{name}-regions" for name in ADAPTERS)),
    Plot("curve"),
    Text("lesson"),
]
steps = [
    Box("step", cluster),
    Box("step matching", match),
    Box("step", move),
    Box("step", classify),
]
board(
    ADAPTATION,
    rail=[
        Controls(("data", *DATA_CONTROLS), when_active=True),
        Controls(HOT_CONTROLS),
        Drawer("KME, Sinkhorn and the cost", [Controls(OTHER_CONTROLS)]),
        ACTIONS,
    ],
    stage=[TOOLBAR, Box("steps", steps)],
)
