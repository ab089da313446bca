"""The Transport page's frame: EMD, KME and Sinkhorn on one pair of clouds."""

from functools import partial

from ..catalog.data_sets import COST, DATA_SETS, data_settings
from ..catalog.kme import KME
from ..catalog.methods import EMD, SINKHORN, controls_of
from ..catalog.pins import FOLLOW
from ..catalog.settings import by_name
from ..engine.frames import CloudFrame
from ..engine.page import Page
from ..engine.workbench import Workbench
from .columns import column_panels, draw_columns, solution_exports
from .touch import TOUCH_SETTINGS

COLUMNS = (EMD, KME, SINKHORN)
METHOD_CONTROLS = by_name(controls_of(COLUMNS), [COST])
DATA_CONTROLS = data_settings(DATA_SETS.values())


def _draw(frame: CloudFrame, bench: Workbench) -> None:
    # The slowest is last, to hold up no other.
    draw_columns({method.name: method for method in (EMD, SINKHORN, KME)}, frame, bench)


TRANSPORT = Page(
    "transport",
    settings=by_name(DATA_CONTROLS.values(), METHOD_CONTROLS.values(), TOUCH_SETTINGS, [FOLLOW]),
    panels=list(column_panels(method.name for method in COLUMNS)),
    start=partial(CloudFrame.on_data, shown=COLUMNS),
    draw=_draw,
    exports=solution_exports,
)
