"""Links and saved experiments: the two ways in which a visitor stores what is on screen."""

from dataclasses import dataclass
from typing import Any

from kmeot_core import InputError, read_pair
from kmeot_core.reading.files import File
from kmeot_core.reading.saved import VERSION, SavedExperiment

from ..catalog.clouds import FINGERPRINT_DIGITS, OwnData
from ..engine.frames import Frame
from ..engine.page import AnyPage
from ..engine.pins import FOLLOW
from ..engine.resolving import still_following
from ..engine.settings import Values, parse_values
from ..engine.workbench import Upload
from ..menu import PAGES
from ..two_clouds.frame import CloudFrame
from .migration import (
    from_a_typed_address,
    from_any_address,
    from_version_1,
    from_version_2,
    from_version_3,
    from_version_4,
)


@dataclass(frozen=True)
class Opened:
    """Settings that replace all those of a page. Any that is missing goes to its default."""

    values: dict[str, Any]
    notices: list[str]
    # The fingerprint of the upload that they were made on, if that is known.
    upload: str = ""


def _stored_values(page: AnyPage, frame: Frame, upload: Upload | None) -> dict[str, Any]:
    """Spell out every setting, so that a later default cannot change the picture."""
    if upload and page.shows_upload(frame.values):
        return frame.values | {"upload": upload.fingerprint}
    return frame.values


def _spelled(value: object) -> str:
    if value is None:
        return "auto"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).lower()


def link_query(page: AnyPage, frame: Frame, upload: Upload | None) -> dict[str, str]:
    values = {"v": VERSION} | _stored_values(page, frame, upload)
    return {name: _spelled(value) for name, value in values.items()}


def read_link(query: Values, page: AnyPage, upload: Upload | None = None) -> Opened:
    """Read a link's settings. One that was typed without a version is taken for today's."""
    version = str(query.get("v", VERSION))
    values, notices = parse_values(query, page.settings)
    controls = str(query.get("controls", "")).lower().replace(" ", "").split(",")
    values = from_any_address(values, controls, page)
    if "v" not in query:
        column = str(query.get("focus", "")).partition("-")[0]
        values = from_a_typed_address(values, [*controls, column], page)
    if version == "1":
        values = from_version_1(values, page, upload)
    if version in ("1", "2"):
        values = from_version_2(values, page, upload)
    elif version == "3":
        values = from_version_3(values, page)
    if version in ("1", "2", "3", "4"):
        values = from_version_4(values)
    elif version != str(VERSION):
        notices.append("This link is from another release of kmeot, so its picture may differ.")
    if FOLLOW.name in values:
        values[FOLLOW.name] = still_following(values, page.scaled)
    return Opened(values, notices, str(query.get("upload", ""))[:FINGERPRINT_DIGITS].lower())


def experiment_of(page: AnyPage, frame: Frame, upload: Upload | None) -> SavedExperiment:
    own = frame.own if isinstance(frame, CloudFrame) else None
    tables = (own.source, own.target) if own else None
    return SavedExperiment(page.name, _stored_values(page, frame, upload), tables)


def read_experiment(file: File) -> tuple[AnyPage, Opened, OwnData | None]:
    experiment = SavedExperiment.read(file)
    if experiment.page not in PAGES:
        raise InputError(f"{file.name}: it is for a page that this release lacks. Upgrade kmeot.")
    page, own = PAGES[experiment.page], None
    query = {**experiment.settings, "v": experiment.version}
    if experiment.tables:
        own = OwnData(*read_pair(*experiment.tables), file.name)
        query["upload"] = own.fingerprint
    return page, read_link(query, page, own), own
