"""Every live page, by the name in its address."""

from ..engine.page import AnyPage
from .adaptation.page import ADAPTATION
from .colour.page import COLOUR
from .dimension.page import DIMENSION
from .papers.page import PAPERS
from .regularizers.page import REGULARIZERS
from .transport.page import TRANSPORT

_DECLARED: list[AnyPage] = [TRANSPORT, ADAPTATION, REGULARIZERS, DIMENSION, COLOUR, PAPERS]
PAGES = {page.name: page for page in _DECLARED}
