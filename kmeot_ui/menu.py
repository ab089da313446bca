"""Every live page and its layout, by the name in its address."""

from collections.abc import Sequence
from pathlib import Path

from kmeot_core import InputError

from . import ROOT
from .catalog.method import Method
from .catalog.own_methods import methods_of_this_process
from .engine.layout import Layout
from .views.adaptation import layout as adaptation
from .views.barycenters import layout as barycenters
from .views.by_hand import layout as by_hand
from .views.colour import layout as colour
from .views.dimension import layout as dimension
from .views.distances import layout as distances
from .views.one_dimension import layout as one_dimension
from .views.papers import layout as papers
from .views.regularizers import layout as regularizers
from .views.semi_discrete import layout as semi_discrete
from .views.sinkhorn import layout as sinkhorn
from .views.transport import layout as transport

# The pages under each of the menu's headings. Those with no heading stand in the bar itself.
GROUPS = {
    "": (transport, adaptation, regularizers),
    "Foundations": (by_hand, one_dimension, semi_discrete, sinkhorn, distances, barycenters),
    "Experiments": (dimension, colour, papers),
}
# The pages that take a user's own methods.
WITH_OWN_METHODS = {"adaptation": adaptation.layout_with, "regularizers": regularizers.layout_with}


def layouts_with(own: Sequence[Method]) -> dict[str, Layout]:
    """Return every layout, with a user's own methods on the pages that take them."""
    layouts = {each.LAYOUT.page.name: each.LAYOUT for group in GROUPS.values() for each in group}
    try:
        return layouts | {name: build(own) for name, build in WITH_OWN_METHODS.items() if own}
    except ValueError as clash:
        raise InputError(f"{clash} Give your function another name.") from None


OWN_METHODS = methods_of_this_process()
LAYOUTS = layouts_with(OWN_METHODS)
_TITLES = {
    "lessons": "Course",
    "dimension": "High dimensions",
    "sinkhorn": "Sinkhorn's algorithm",
    "semi-discrete": "Semi-discrete",
}
PAGES = {name: layout.page for name, layout in LAYOUTS.items()}


def title_of(name: str) -> str:
    """Return what the menu calls a page."""
    return _TITLES.get(name, name.replace("-", " ").capitalize())


def path_of(name: str) -> str:
    """Return a page's path below the app's address. The first page's path is empty."""
    return "" if name == next(iter(PAGES)) else name


def script_of(name: str) -> Path:
    """Return the file that Streamlit runs for a page."""
    return ROOT / "pages" / f"{name.replace('-', '_')}.py"
