"""Where the Colour page's controls and panels stand."""

from ...engine.layout import (
    Box,
    Button,
    Column,
    Controls,
    Download,
    Drawer,
    Heading,
    Layout,
    Part,
    Place,
    Tabs,
    page_head,
    titled,
)
from .page import COLOUR, COLUMNS

QUESTION = (
    "A photograph's colours are a cloud of points. Move that cloud onto another's, and the "
    "photograph is repainted."
)


def result(name: str) -> Column:
    heading = Box("toolbar", [Place(f"{name}-title"), Download("Download", f"{name}.png")])
    return Column(
        name, [heading, *(Place(f"{name}-{part}") for part in ("photo", "cloud", "score"))]
    )


numbers = Box("beside", [Place(f"{method.name}-readout") for method in COLUMNS])
more: list[Part] = [
    Controls(["form"]),
    Heading("The sample of pixels", "for all methods"),
    Controls(["pixels", "seed"]),
]
LAYOUT = Layout(
    COLOUR,
    head=page_head(QUESTION, Tabs("photos", ["temple", "flower"]), Button("Your photos", "photos")),
    rail=[
        Heading("KME"),
        Controls(["sigma", "lam", "nu"]),
        Heading("Sinkhorn"),
        Controls(["epsilon"]),
        Drawer("More settings", more),
    ],
    stage=[
        Box("row overview", titled("source", "target", "clouds")),
        Box("methods", [result(method.name) for method in COLUMNS]),
        Place("finding"),
        Drawer("Numbers", [numbers]),
    ],
    foot=[Place("credit")],
)
