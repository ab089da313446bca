"""The Transport page's frame: EMD, KME and Sinkhorn on one pair of clouds."""

from .clouds import DATA_SETS, data_choice, data_controls
from .columns import draw_columns
from .frames import Frame, Page
from .methods import EMD, KME, SINKHORN
from .settings import SETTINGS
from .touch import TOUCH_SETTINGS
from .workbench import Workbench

COLUMNS = (EMD, KME, SINKHORN)


def _draw(frame: Frame, bench: Workbench) -> None:
    # The slowest is last, to hold up no other.
    draw_columns({method.name: method for method in (EMD, SINKHORN, KME)}, frame, bench)


DATA_CONTROLS = data_controls(*DATA_SETS)
_NAMES = ("sigma", "lam", "nu", "epsilon", "form", "kernel", "cost", *DATA_CONTROLS)
TRANSPORT = Page(
    "transport",
    {"data": data_choice(*DATA_SETS)} | {name: SETTINGS[name] for name in _NAMES} | TOUCH_SETTINGS,
    _draw,
)
