"""Every live page, by the name in its address."""

from pathlib import Path

from .. import ROOT
from ..engine.page import AnyPage
from .adaptation.page import ADAPTATION
from .by_hand.page import BY_HAND
from .colour.page import COLOUR
from .dimension.page import DIMENSION
from .distances.page import DISTANCES
from .one_dimension.page import ONE_DIMENSION
from .papers.page import PAPERS
from .regularizers.page import REGULARIZERS
from .transport.page import TRANSPORT

_DECLARED: list[AnyPage] = [
    TRANSPORT,
    BY_HAND,
    ONE_DIMENSION,
    DISTANCES,
    ADAPTATION,
    REGULARIZERS,
    DIMENSION,
    COLOUR,
    PAPERS,
]
PAGES = {page.name: page for page in _DECLARED}


def title_of(name: str) -> str:
    return name.replace("-", " ").capitalize()


def script_of(name: str) -> Path:
    """The file with that page's layout."""
    return ROOT / "pages" / f"{name.replace('-', '_')}.py"
