"""Links and saved experiments: the two ways in which a visitor stores what is on screen."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from kmeot_core import InputError, read_pair
from kmeot_core.reading.files import File
from kmeot_core.reading.saved import Experiment

from .clouds import OwnData
from .frames import Frame, Page
from .python_script import call
from .settings import Values, parse_values
from .visitors import Visitor

LINK_VERSION = 1


def share_link(address: str, values: Values) -> str:
    """Every setting is spelled out, so that a later default cannot change the picture."""
    spelled = {
        name: "auto" if value is None else str(value).lower() for name, value in values.items()
    }
    return f"{address}?{urlencode({'v': LINK_VERSION} | spelled)}"


def read_link(query: Values, page: Page) -> tuple[dict[str, Any], list[str]]:
    values, notices = parse_values(query, page.settings)
    if query.get("v", str(LINK_VERSION)) != str(LINK_VERSION):
        notices.append("This link is from another release of kmeot, so its picture may differ.")
    return values, notices


def experiment_of(page: Page, frame: Frame) -> Experiment:
    own = (frame.clouds.unedited or frame.clouds).own
    return Experiment(page.name, frame.values, (own.source, own.target) if own else None)


def open_experiment(file: File, visitor: Visitor, pages: Mapping[str, Page]) -> Page:
    """Changes nothing for the visitor unless the whole file is good."""
    experiment = Experiment.read(file)
    if experiment.page not in pages:
        raise InputError(f"{file.name}: it is for a page that this release lacks. Upgrade kmeot.")
    page, own = pages[experiment.page], None
    if experiment.tables:
        own = OwnData(*read_pair(*experiment.tables), call("read_pair", repr(file.name)))
    values, notices = parse_values(experiment.settings, page.settings)
    visitor.adopt(page.defaults | values, notices, own)
    return page
