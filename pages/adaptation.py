from kmeot_ui.engine.layout import ACTIONS, TOOLBAR, Box, Controls, Drawer, Heading, Part, Place
from kmeot_ui.engine.sweeps import start_workers
from kmeot_ui.views.adaptation.frame import DATA_CONTROLS, HOT_CONTROLS, RIVAL_CONTROLS
from kmeot_ui.views.adaptation.page import ADAPTATION
from kmeot_ui.views.adaptation.scoring import ADAPTERS
from kmeot_ui.web.board import board


def titled(style: str, *names: str) -> Box:
    return Box(style, [Place(name, titled=True) for name in names])


start_workers()
cluster: list[Part] = [
    Box("head", [Heading("1 · Cluster the target"), Controls(["graph", "embedding"])]),
    titled("trio", "wasserstein", "spectral", "k-means"),
    Place("images"),
]
match: list[Part] = [
    Box("head", [Heading("2 · Match classes to clusters"), Place("verdict")]),
    titled("row", "distances", "class-plan", "links"),
    titled("row", "hot-sankey", "emd-sankey"),
]
move: list[Part] = [
    Heading("3 · Move each class"),
    titled("row", "hot-arrows", "emd-arrows"),
    Place("legend"),
]
classify: list[Part] = [
    Box("head", [Heading("4 · Classify"), Place("scored-on"), Controls(["curve"])]),
    titled("row regions", *(f"{name}-regions" for name in ADAPTERS)),
    Place("curve"),
    Place("lesson"),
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
        Controls([*DATA_CONTROLS], when_active=True),
        Controls([*HOT_CONTROLS]),
        Drawer("KME, Sinkhorn and the cost", [Controls([*RIVAL_CONTROLS])]),
        ACTIONS,
    ],
    stage=[TOOLBAR, Box("steps", steps)],
)
