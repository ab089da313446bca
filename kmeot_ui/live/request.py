"""What a board asks for."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

from kmeot_core.basics.checks import as_points

from ..catalog.clouds import OwnData
from ..catalog.photos import PhotoPair
from ..engine.page import AnyPage
from ..engine.settings import Values
from ..engine.workbench import Pointer, Upload

# It gives the upload that has this ticket, or None.
Uploads = Callable[[str], object]


@dataclass(frozen=True)
class Request:
    page: AnyPage
    # As the browser sent them.
    values: Values
    _: KW_ONLY
    # Of the tab's "files" and "photos".
    tickets: Mapping[str, str] = field(default_factory=dict)
    uploads: Uploads = lambda ticket: None
    pointer: Pointer = field(default_factory=Pointer)
    on_screen: frozenset[str] | None = None
    at_rest: bool = False

    @classmethod
    def read(cls, asked: Mapping[str, Any], page: AnyPage, uploads: Uploads) -> "Request":
        pointer = dict(asked.get("pointer", {}))
        probe = None
        if pointer.get("probe"):
            x, y = as_points([pointer["probe"]], "probe")[0].tolist()
            probe = x, y
        return cls(
            page,
            dict(asked["values"]),
            tickets={kind: str(ticket) for kind, ticket in dict(asked.get("tickets", {})).items()},
            uploads=uploads,
            pointer=Pointer(probe, bool(pointer.get("flow")), bool(pointer.get("matching"))),
            on_screen=frozenset(map(str, asked["onScreen"])) if "onScreen" in asked else None,
            at_rest=bool(asked.get("refine")),
        )

    @cached_property
    def upload(self) -> Upload | None:
        """The tab's upload of the kind that this page takes, if the host still has it.

        It is looked up once, so that a long export cannot lose it halfway.
        """
        choice = self.page.data_choice
        found = self.uploads(self.tickets.get(choice.upload, "")) if choice else None
        return found if isinstance(found, OwnData | PhotoPair) else None
