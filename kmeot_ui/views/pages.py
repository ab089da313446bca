"""Every live page, by the name in its address."""

from ..engine.page import AnyPage
from .adaptation.page import ADAPTATION
from .colour import COLOUR
from .dimension import DIMENSION
from .papers.page import PAPERS
from .regularizers.page import REGULARIZERS
from .transport import TRANSPORT

_DECLARED: list[AnyPage] = [TRANSPORT, ADAPTATION, REGULARIZERS, DIMENSION, COLOUR, PAPERS]
PAGES = {page.name: page for page in _DECLARED}
