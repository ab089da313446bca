"""A board's requests, and what a server or a notebook remembers in order to answer them quickly.

The board owns the settings and sends them all each time. Losing a `Responder` loses only time.
"""

import json
import logging
import secrets
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from threading import RLock
from time import perf_counter
from typing import Any

from kmeot_core import InputError
from kmeot_core.reading.pair import notes_of

from ..catalog.clouds import LIVE_POINTS
from ..drawing.figures import figure
from ..drawing.items import Chart, Legend
from ..drawing.overlay import Overlay
from ..drawing.scene import Scene
from ..drawing.wire import encode
from ..engine.board_data import about_the_frame
from ..engine.frames import Frame
from ..engine.layout import Layout
from ..engine.panels import probe_of
from ..engine.runner import Runner
from ..engine.settings import parse_values
from ..engine.workbench import MissingUpload, Workbench
from ..stored.sharing import link_query
from ..two_clouds.frame import CloudFrame
from .request import Request
from .screen import Screen

Answer = dict[str, Any]

_json = partial(json.dumps, separators=(",", ":"), allow_nan=False)
_log = logging.getLogger(__name__)


class Responder:
    def __init__(self, layouts: Mapping[str, Layout], runner: Runner) -> None:
        self.token, self.layouts = secrets.token_urlsafe(24), layouts
        self.lock = RLock()
        self.bench = Workbench(runner=runner)
        self.screen = Screen()

    def as_text(self, head: Answer, work: Callable[[], Answer], arrival: float) -> str:
        """Return the JSON of an answer, which says so if the work has failed.

        It gives the time since the request's `arrival`, so that the board can tell the line's.
        """
        try:
            return _json(head | work() | {"milliseconds": round(1000 * (perf_counter() - arrival))})
        except MissingUpload:
            return _json(head | {"uploadIsGone": True})
        except InputError as error:
            return _json(head | {"error": str(error)})
        except Exception:
            self.screen = Screen()  # It may count as sent what never left.
            _log.exception("No answer could be made by %.2000r", work)
            return _json(head | {"error": "These settings could not be solved. Try others."})

    def answer(self, request: Request) -> Answer:
        """Return a frame for the browser, without the items that it holds already."""
        page = request.page
        values, notices = parse_values(request.values, page.settings)
        unusable = [name for name in page.settings if name in request.values and name not in values]
        with self.lock:
            self.bench.upload, self.bench.pointer = request.upload, request.pointer
            self.bench.on_screen = request.on_screen
            self.bench.start_frame(at_rest=request.at_rest)
            frame: Frame = page.frame(values, self.bench)
            news = self.screen.lacking(frame.items)
            # What is out of sight, such as the formulas in a closed drawer, waits for the rest.
            put_off = [] if request.at_rest else _out_of_sight(news, request.on_screen)
            return {
                "visitor": self.token,
                "stale": put_off + [name for name, item in frame.items.items() if item is None],
                "progress": self.bench.progress,
                "lacksExtras": bool(self.bench.extras.missing or put_off),
                **about_the_frame(frame, self.layouts[page.name]),
                "rejected": unusable + frame.rejected,
                "notices": notices + frame.notices,
                "files": _about_files(frame),
                "proposal": encode(frame.proposal),
                "link": link_query(page, frame, self.bench.upload),
                "editable": frame.is_editable,
                **_about_clouds(frame),
                **self.screen.send({name: news[name] for name in news if name not in put_off}),
            }

    def advance(self, request: Request) -> tuple[Frame, float | None]:
        """Do a slice of work for an export. Return the frame and its progress, None at the end."""
        values, _ = parse_values(request.values, request.page.settings)
        with self.lock:
            self.bench.upload, self.bench.on_screen = request.upload, None
            self.bench.start_frame(at_rest=True)
            return request.page.frame(values, self.bench, with_sweeps=False), self.bench.progress

    def advance_sweeps(self, request: Request) -> tuple[Frame, bool]:
        """Do a slice of work on all that is on screen. Return the frame and whether it is whole."""
        values, _ = parse_values(request.values, request.page.settings)
        with self.lock:
            self.bench.upload, self.bench.on_screen = request.upload, request.on_screen
            self.bench.start_frame(at_rest=True)
            frame = request.page.frame(values, self.bench)
            return frame, self.bench.is_finished

    def file(self, request: Request, name: str) -> Answer:
        """Return an exported file. The browser asks again while the solves are unfinished."""
        frame, progress = self.advance(request)
        if progress is not None:
            return {"unfinished": True}
        files = {} if frame.refusal else request.page.exports(frame).files
        if name not in files:
            return {"error": "There is no result to download."}
        return {"file": b64encode(files[name]()).decode()}

    def enlarged(self, name: str, overlay: Overlay) -> Answer:
        item, legend = self.screen.items.get(name), self.screen.items.get("legend")
        if not isinstance(item, Scene | Chart):
            return {"error": "This panel has no picture yet."}
        item = overlay.on(item) if isinstance(item, Scene) else item
        return {"figure": figure(item, legend if isinstance(legend, Legend) else None)}


def _out_of_sight(items: Iterable[str], on_screen: frozenset[str] | None) -> list[str]:
    if on_screen is None:
        return []
    in_sight = {*on_screen, *map(probe_of, on_screen)}
    return [name for name in items if name not in in_sight]


def _about_files(frame: Frame) -> Answer | None:
    if not isinstance(frame, CloudFrame) or (own := frame.own) is None:
        return None
    # A saved experiment has no files to read in another way.
    concerns = [
        {"text": each.text, "remedies": [way.action for way in each.remedies if own.reading]}
        for each in own.source.concerns
    ]
    title = "How your files were read"
    if scaling := own.source.scaling:
        title += " and standardised" if scaling.kind == "standardise" else " and scaled"
    return {"title": title, "notes": notes_of(own.source, own.target), "concerns": concerns}


def _about_clouds(frame: Frame) -> Answer:
    if not isinstance(frame, CloudFrame):
        return {"live": True, "sample": None}
    rows = frame.clouds.as_drawn.rows
    return {
        "live": frame.clouds.size <= LIVE_POINTS,
        # The methods on screen decide how many of a file's rows there are for edits to name.
        "sample": rows and f"{len(rows[0])} and {len(rows[1])}",
    }
