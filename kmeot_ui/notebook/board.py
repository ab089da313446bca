"""The widget that carries a board's requests to the notebook's kernel, and the answers back."""

import json
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import replace
from functools import cache, partial
from time import perf_counter
from typing import Any, ClassVar

import anywidget
import pandas as pd
import traitlets

from kmeot_core import Adaptation, InputError, Problem, Solution, Table
from kmeot_core.basics.checks import ColumnNames, Indices
from kmeot_core.basics.process_settings import ONE_BLAS_THREAD

from .. import ROOT
from ..catalog.clouds import OwnData
from ..catalog.records import SOURCE, TARGET, records_of
from ..drawing.overlay import Overlay
from ..drawing.wire import encode
from ..engine.board_data import about_the_page
from ..engine.frames import Frame
from ..engine.layout import Layout
from ..engine.runner import Inline
from ..engine.settings import OWN, Values, parse_values
from ..live.request import Request
from ..live.responder import Answer, Responder
from ..live.screen import Screen
from ..recording.bundle import bundled
from ..recording.shell import plotly_script, styles_without_streamlit
from ..stored.sharing import Opened
from ..two_clouds.exports.libraries import Script, notes_on_units, scripts_in_other_libraries
from ..two_clouds.frame import CloudFrame
from ..views.adaptation.frame import AdaptationFrame
from ..workers.pool import Pool
from ..workers.room import Room, megabytes_allowed
from .opening import settings_in_use

_TICKET = "notebook"
# A request at rest waits this long for the workers. A drag that begins meanwhile waits behind it.
_WAIT_SECONDS = 0.06


@cache
def _module() -> str:
    """Return the widget's code, with the styles and the script of the frame that it makes."""
    sheet = (ROOT / "assets" / "notebook.css").read_text(encoding="utf-8")
    inside = {"styles": styles_without_streamlit() + sheet, "script": bundled("notebook/page.js")}
    outside = f"modules['notebook/widget.js'].widgetFor({json.dumps(inside)})"
    return f"{bundled('notebook/widget.js')}\nexport default {outside};"


def _about(layout: Layout, values: Values, own: OwnData | None) -> str:
    page = about_the_page(layout) | {"preset": encode(Opened(dict(values), []))}
    for setting in page["settings"]:
        if setting["kind"] == "DataChoice" and setting["options"].pop(OWN, None) and own:
            setting["options"][OWN] = "Your points"
    receipt = own and {"upload": "files", "ticket": _TICKET, "fingerprint": own.fingerprint}
    return json.dumps({"page": page, "uploads": {"files": receipt} if receipt else {}})


class Board(anywidget.AnyWidget):
    """A live page of the app, which `explore` makes."""

    _page = traitlets.Unicode().tag(sync=True)
    # The settings as a view last left them, for the board's other views. When this changes, marimo
    # runs the cells that use the board again.
    _latest = traitlets.Unicode().tag(sync=True)
    # The open boards share their workers, which end with the last.
    _open: ClassVar[set["Board"]] = set()
    _pool: ClassVar[Pool]

    def __init__(
        self, layout: Layout, values: Values, own: OwnData | None, columns: ColumnNames
    ) -> None:
        self._esm = _module()
        super().__init__(_page=_about(layout, values, own))
        if not Board._open:
            Board._pool = Pool(Room.within(megabytes_allowed(), cores=2))
        Board._open.add(self)
        # A widget's `layout` is its place in the notebook.
        self._page_layout, self._own, self._columns = layout, own, columns
        self._uploads = {_TICKET: own}.get
        tickets = {"files": _TICKET}
        self._newest = Request(layout.page, values, tickets=tickets, uploads=self._uploads)
        self._responder = Responder({layout.page.name: layout}, Board._pool)
        self._last_view = ""
        self.on_msg(self._receive)

    def __repr__(self) -> str:
        return f"<kmeot's live page {self._page_layout.page.name!r}, which needs a running kernel>"

    @property
    def settings(self) -> dict[str, Any]:
        """The settings on screen, by the names that `explore` takes, with defaults as numbers."""
        return settings_in_use(self._page_layout, self._values, self._own)

    @property
    def solutions(self) -> dict[str, Any]:
        """The finished `Solution` of each method on screen by name, and HOT-DA's as "hot-da".

        It waits for whatever is still being solved. A method that failed is left out.
        """
        if (frame := self._finished_frame()).refusal:
            raise InputError(frame.refusal)
        if not isinstance(frame, CloudFrame):
            return {}
        return _results(frame, self._columns if frame.own else None)

    @property
    def rows(self) -> tuple[Indices, Indices]:
        """The positions in your source and your target of the points that were solved on."""
        frame = self._page_layout.page.idle_frame(self._values, self._own)
        if not isinstance(frame, CloudFrame):
            raise InputError("This page has no rows of points.")
        return records_of(frame.clouds, SOURCE).solved, records_of(frame.clouds, TARGET).solved

    @property
    def tables(self) -> tuple[Table, Table] | None:
        """Your source and your target as the board took them, from which its scripts start."""
        return (self._own.source, self._own.target) if self._own else None

    def close(self) -> None:
        """Remove the board, and free its work. Its `solutions` are then solved afresh if asked."""
        if self in Board._open:
            Board._open.remove(self)
            self._responder.bench.stop()
            self._responder = Responder(self._responder.layouts, Inline())
            if not Board._open:
                Board._pool.close()
                del Board._pool
            # Not every notebook removes the views of a widget that closes.
            self.send({"isClosed": True})
        super().close()

    def _finished_frame(self) -> Frame:
        request, responder = self._newest, self._responder
        try:
            while (step := responder.advance(request))[1] is not None:
                responder.bench.wait()
        except KeyboardInterrupt:  # An interrupted solver cannot go on, so it must start again.
            responder.bench.stop()
            self._responder = Responder(responder.layouts, responder.bench.runner)
            raise
        return step[0]

    @property
    def _values(self) -> Values:
        return parse_values(self._newest.values, self._page_layout.page.settings)[0]

    def _receive(self, _: object, message: dict[str, str], buffers: object) -> None:
        asked, arrival = json.loads(message["text"]), perf_counter()
        if asked.keys() & {"file", "scripts"} or asked.get("refine"):
            wait(self._responder.bench.awaited, _WAIT_SECONDS, FIRST_COMPLETED)
        with ONE_BLAS_THREAD:
            text = self._responder.as_text(
                {"id": asked["id"]}, partial(self._answer, asked, message["view"]), arrival
            )
        self.send({"view": message["view"], "text": text})

    def _answer(self, asked: dict[str, Any], view: str) -> Answer:
        if "plotly" in asked:
            return {"code": plotly_script().decode()}
        if "figure" in asked:
            return self._responder.enlarged(asked["figure"], Overlay.read(asked))
        request = Request.read(asked, self._page_layout.page, self._uploads)
        if "file" in asked:
            return self._responder.file(request, asked["file"])
        if "scripts" in asked:
            frame, progress = self._responder.advance(request)
            return self._scripts(frame) if progress is None else {"unfinished": True}
        if view != self._last_view:  # Each view holds other frames.
            self._responder.screen, self._last_view = Screen(), view
        self._newest = request
        return self._responder.answer(request)

    def _scripts(self, frame: Frame) -> Answer:
        if frame.refusal:
            raise InputError(frame.refusal)
        ours = Script("kmeot", self._page_layout.page.exports(frame).script, [])
        scripts = [ours, *scripts_in_other_libraries(frame)]
        return {"scripts": encode(scripts), "units": "\n".join(notes_on_units(frame))}


def _results(frame: CloudFrame, columns: ColumnNames) -> dict[str, Solution | Adaptation]:
    """Return a frame's results, whose maps match a data frame's columns to these by name."""
    shown = frame.clouds.problem
    source = shown.source if columns is None else pd.DataFrame(shown.source, columns=list(columns))
    weights = shown.source_weights, shown.target_weights
    problem = Problem(source, shown.target, *weights, shown.cost)
    results: dict[str, Solution | Adaptation] = {
        name: replace(solution, problem=problem) for name, solution in frame.solutions.items()
    }
    if isinstance(frame, AdaptationFrame) and frame.hot:
        results["hot-da"] = replace(frame.hot, _inner=replace(frame.hot._inner, problem=problem))
    return results
