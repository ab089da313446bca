"""The Transport page's frame: EMD, KME and Sinkhorn on one pair of clouds."""

from functools import partial

from kmeot_core import Solution

from ...catalog.data_sets import COST, DATA_SETS, OPENING_SIZE, data_settings
from ...catalog.kme import KME
from ...catalog.methods import EMD, SINKHORN, controls_of
from ...catalog.pins import FOLLOW
from ...catalog.settings import Choice, by_name
from ...drawing.items import Sentence
from ...engine.frames import CloudFrame
from ...engine.page import Page
from ...engine.workbench import Workbench
from ..columns import TRUTH, column_panels, draw_columns, solution_exports
from ..touch import TOUCH_SETTINGS
from ..verdicts import misplaced
from .guides import GUIDE_PANELS, draw_guides
from .resample import draw_resampled

COLUMNS = (EMD, KME, SINKHORN)
DATA_CONTROLS = data_settings(DATA_SETS.values(), OPENING_SIZE)
PICTURE = Choice(
    "picture",
    "Picture",
    "What the upper row shows.",
    {"arrows": "Arrows", "moved": "Moved points", "embedding": "Embedding", "resample": "Resample"},
)
TOUCHABLE = ("arrows", "moved")


def _about_the_embedding(solution: Solution) -> Sentence:
    return Sentence(
        f"It now misplaces {100 * misplaced(solution):.2g}% of the mass. Lower λ, and the gap "
        "grows. EMD and Sinkhorn allow none.",
        lead="KME pays a fine for the gap between outline and shading.",
    )


def _draw(frame: CloudFrame, bench: Workbench) -> None:
    picture = frame.values[PICTURE.name]
    frame.active += [name for method in COLUMNS for name in method.active_names(frame.values)]
    if picture == "embedding":
        frame.active.append("sigma")
    if picture in TOUCHABLE:
        frame.active += ["grid", "background"]
        if frame.clouds.truth is not None:
            frame.active.append(TRUTH.name)
    # The slowest is last, to hold up no other.
    columns = {method.name: method for method in (EMD, SINKHORN, KME)}
    draw_columns(columns, frame, bench, "arrows" if picture == "resample" else picture)
    if picture == "embedding" and KME.name in frame.solutions:
        frame.items["finding"] = _about_the_embedding(frame.solutions[KME.name])
    if picture == "resample" and frame.with_sweeps:
        draw_resampled(COLUMNS, frame, bench)
    draw_guides(frame, bench)


TRANSPORT = Page(
    "transport",
    settings=by_name(
        DATA_CONTROLS.values(),
        controls_of(COLUMNS),
        [COST, PICTURE, TRUTH],
        TOUCH_SETTINGS,
        [FOLLOW],
    ),
    panels=[*column_panels(method.name for method in COLUMNS), *GUIDE_PANELS],
    start=partial(CloudFrame.on_data, shown=COLUMNS),
    draw=_draw,
    exports=solution_exports,
)
