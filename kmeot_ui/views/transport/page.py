"""The Transport page's frame: EMD, KME and Sinkhorn on one pair of clouds."""

from collections.abc import Iterator
from typing import Any

from kmeot_core import Solution

from ...catalog.data_sets import COST, DATA_SETS, DRAWN_COLUMNS, OPENING_SIZE, data_settings
from ...catalog.kme import KME
from ...catalog.learners import CLASSIFIER
from ...catalog.methods import EMD, METHODS, SINKHORN, controls_of
from ...drawing.items import Sentence
from ...drawing.numerals import short
from ...engine.page import Page
from ...engine.settings import Choice, by_name, symbol_of
from ...engine.workbench import Workbench
from ...two_clouds.columns import column_panels, draw_columns, solution_exports
from ...two_clouds.deciding.comparison import COMPARISON_PANELS, Trial, draw_comparison
from ...two_clouds.deciding.file_columns import (
    MENUS_PANEL,
    PROFILE_PANELS,
    draw_column_menus,
    draw_profiles,
)
from ...two_clouds.frame import CloudFrame
from ...two_clouds.looks import LOOKS, PATTERN, TRUTH, looks_that_apply
from ...two_clouds.touch import TOUCH_SETTINGS
from ...two_clouds.verdicts import misplaced
from .guides import GUIDE_PANELS, draw_guides
from .known_maps import KNOWN_MAP_PANELS, draw_known_maps
from .resample import draw_resampled

COLUMNS = (EMD, KME, SINKHORN)
DATA_CONTROLS = data_settings(DATA_SETS.values(), OPENING_SIZE)
PICTURE = Choice(
    "picture",
    "Picture",
    "What the page shows of the methods.",
    {
        "arrows": "Arrows",
        "pattern": "Pattern",
        "moved": "Moved points",
        "embedding": "Embedding",
        "resample": "Resample",
        "columns": "Each column",
        "compare": "Compare on my data",
    },
)
TOUCHABLE = ("arrows", "pattern", "moved")
SIDE_BY_SIDE = (*TOUCHABLE, "embedding", "resample")
_COMPARED_FACTORS = 0.5, 1, 2


def _about_the_embedding(solution: Solution) -> Sentence:
    return Sentence(
        f"It now misplaces {short(100 * misplaced(solution), 2)}% of the mass. EMD and Sinkhorn "
        "allow no gap.",
        lead="KME penalises the gap between outline and shading.",
    )


def _trials(frame: CloudFrame) -> Iterator[Trial]:
    """Yield a comparison row for each method at its default smoothing, less, more, and as set."""
    values, on_loading = frame.values, {PICTURE.name: "moved"}
    # `full` gives nearly the same numbers, and can take a hundred times as long.
    form = "separable" if values["form"] == "full" else values["form"]
    for method, fixed in ((EMD, {}), (METHODS[f"kme-{form}"], {"form": form}), (SINKHORN, {})):
        if (slider := method.active_smoother(values)) is None:
            yield Trial(method, loads=fixed | on_loading)
            continue
        default, now = frame.automatic[slider.name], values[slider.name]
        tried = {float(f"{default * factor:.3g}") for factor in _COMPARED_FACTORS}
        for value in sorted(tried | {now}):
            setting = f"{symbol_of(slider)} = {value:g}" + (
                " (default)" if value == default else ""
            )
            # None stands for the default, which can differ between the two clouds.
            changes = {slider.name: None if value == default else value}
            is_current = value == now and fixed.items() <= values.items()
            yield Trial(method, changes, setting, changes | fixed | on_loading, is_current)


def _start(values: dict[str, Any], bench: Workbench) -> CloudFrame:
    frame = CloudFrame.on_data(values, bench, COLUMNS)
    applies = {
        "pattern": PATTERN.name in looks_that_apply(frame),
        "columns": frame.own is not None,
        "compare": frame.clouds.truth is None,
    }
    frame.offer(PICTURE.name, [name for name in PICTURE.options if applies.get(name, True)])
    return frame


def _draw(frame: CloudFrame, bench: Workbench) -> None:
    picture = frame.values[PICTURE.name]
    frame.active += [name for method in COLUMNS for name in method.active_names(frame.values)]
    if picture == "embedding":
        frame.active.append("sigma")
    if frame.plane.is_line and frame.data_set and not bench.is_recording:
        frame.notes.append("The page “One dimension” shows transport on a line on true axes.")
    if picture in TOUCHABLE:
        frame.active += ["background", *looks_that_apply(frame)]
    if picture == "pattern":
        frame.active = [name for name in frame.active if name not in (PATTERN.name, TRUTH.name)]
    # The slowest is last, to hold up no other.
    columns = {method.name: method for method in (EMD, SINKHORN, KME)}
    draw_columns(
        columns, frame, bench, picture if picture in (*TOUCHABLE, "embedding") else "arrows"
    )
    draw_column_menus(frame)
    draw_known_maps(frame, bench)
    if picture == "embedding" and KME.name in frame.solutions:
        frame.items["finding"] = _about_the_embedding(frame.solutions[KME.name])
    if picture == "resample":
        draw_resampled(COLUMNS, frame, bench)
    if picture == "columns":
        draw_profiles([method.name for method in COLUMNS], frame, bench)
    if picture == "compare":
        draw_comparison(_trials(frame), frame, bench)
    draw_guides(frame, bench)


TRANSPORT = Page(
    "transport",
    settings=by_name(
        DATA_CONTROLS.values(),
        controls_of(COLUMNS),
        [COST, CLASSIFIER, PICTURE, *LOOKS],
        DRAWN_COLUMNS,
        TOUCH_SETTINGS,
    ),
    panels=[
        *column_panels(method.name for method in COLUMNS),
        *KNOWN_MAP_PANELS,
        *GUIDE_PANELS,
        MENUS_PANEL,
        *PROFILE_PANELS,
        *COMPARISON_PANELS,
    ],
    start=_start,
    draw=_draw,
    exports=solution_exports,
)
