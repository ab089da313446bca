"""Every live page and its layout, by the name in its address."""

from pathlib import Path

from . import ROOT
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

# The pages under each of the menu's headings. Those under none stand in the bar itself.
GROUPS = {
    "": (transport, adaptation, regularizers),
    "Foundations": (by_hand, one_dimension, semi_discrete, sinkhorn, distances, barycenters),
    "Experiments": (dimension, colour, papers),
}
LAYOUTS: dict[str, Layout] = {
    each.LAYOUT.page.name: each.LAYOUT for group in GROUPS.values() for each in group
}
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
