"""The routes beside Streamlit's own: frames for the live panels, and their JavaScript."""

import gzip
import hashlib
import json
import logging
import mimetypes
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import cache, partial
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from threading import Thread
from typing import Any

import numpy as np
import streamlit as st
from anyio import CapacityLimiter, create_task_group, to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect
from threadpoolctl import threadpool_limits

from kmeot_core import InputError
from kmeot_core.checks import as_points

from . import ROOT
from .adaptation import ADAPTATION
from .colour import COLOUR
from .dimension import DIMENSION
from .figures import figure
from .papers import PAPERS
from .regularizers import REGULARIZERS
from .scene import Chart, Legend, Scene
from .transport import TRANSPORT
from .visitors import VISITORS, Visitor
from .workbench import Pointer

SCRIPT = Path(__file__).with_name("navigation.py")
PAGES = {
    page.name: page for page in (TRANSPORT, ADAPTATION, REGULARIZERS, DIMENSION, COLOUR, PAPERS)
}

Answer = dict[str, Any]

_json = partial(json.dumps, separators=(",", ":"), allow_nan=False)
_MAX_REQUEST_BYTES = 20_000
# Refining waits in a lane of its own, so that nobody's drag queues behind it.
_MOVES, _REFINEMENTS = CapacityLimiter(4), CapacityLimiter(1)


def api_path() -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}/api" if base else "/api"


@cache
def scripts_path() -> str:
    """Named after the scripts' contents, so that no browser keeps an old one after an upgrade."""
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(ROOT.glob("assets/js/*.js")))))
    return f"{api_path()}/js-{digest.hexdigest()[:10]}"


@cache
def plotly_path() -> str:
    return f"{api_path()}/plotly-{version('plotly')}.js"


@cache
def _packed_plotly() -> bytes:
    return gzip.compress(files("plotly").joinpath("package_data/plotly.min.js").read_bytes(), 5)


def _plotly(request: Request) -> Response:
    headers = {"content-encoding": "gzip", "cache-control": "max-age=31536000, immutable"}
    return Response(_packed_plotly(), media_type="text/javascript", headers=headers)


def routes() -> list[BaseRoute]:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain.
    return [
        WebSocketRoute(f"{api_path()}/frames", _frames),
        Route(f"{api_path()}/figure", _figure, methods=["POST"]),
        Route(plotly_path(), _plotly),
        Mount(scripts_path(), StaticFiles(directory=ROOT / "assets" / "js")),
    ]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    threadpool_limits(1)
    # A frame gives up the interpreter lock in thousands of NumPy calls. While another thread
    # parses a large file, each would otherwise wait 5 ms to get it back.
    sys.setswitchinterval(1e-4)
    # Once glibc has freed a block this large it keeps smaller ones, and a solve's matrices no
    # longer fault in fresh pages each time.
    np.empty(16 * 2**20, np.uint8)
    Thread(target=_warm_up, daemon=True).start()
    yield


def _warm_up() -> None:
    """A first frame pays for the slow imports while the browser is still loading."""
    for page in (TRANSPORT, ADAPTATION):
        page.frame({"size": 8, **page.extras})


async def _frames(socket: WebSocket) -> None:
    """Requests run side by side, so that a move can overtake a refinement that is still queued."""

    async def reply(text: str) -> None:
        answer = await _respond(text, _frame)
        with suppress(WebSocketDisconnect, RuntimeError):  # The browser has left meanwhile.
            await socket.send_text(answer)

    await socket.accept()
    async with create_task_group() as replies:
        while (message := await socket.receive())["type"] == "websocket.receive":
            replies.start_soon(reply, message.get("text") or "")


async def _figure(request: Request) -> Response:
    body = b""
    with suppress(ClientDisconnect):
        async for chunk in request.stream():
            if len(body := body + chunk) > _MAX_REQUEST_BYTES:
                break
    return Response(await _respond(body, _enlarged), media_type="application/json")


async def _respond(text: str | bytes, work: Callable[[Visitor, Any], Awaitable[Answer]]) -> str:
    """Only a visitor's own unguessable token reaches their data."""
    answer: Answer = {}
    try:
        if len(text) > _MAX_REQUEST_BYTES:
            raise ValueError("too long")
        asked = dict(json.loads(text))
        answer["id"] = int(asked.get("id", 0))
        if (visitor := VISITORS.get(asked["visitor"])) is None:
            return _json(answer | {"error": "This visit has ended. Reload it.", "ended": True})
        return _json(answer | await work(visitor, asked))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return _json(answer | {"error": "That request could not be answered."})


def _pointer(given: dict[str, Any]) -> Pointer:
    probe = given.get("probe")
    x, y = as_points([probe or (0, 0)], "probe")[0].tolist()
    return Pointer((x, y) if probe else None, bool(given.get("flow")))


async def _frame(visitor: Visitor, asked: Any) -> Answer:
    page, values, held = PAGES[asked["page"]], dict(asked["values"]), dict(asked.get("held", {}))
    visitor.newest_request = ticket = object()
    at_rest, pointer = bool(asked.get("refine")), _pointer(dict(asked.get("pointer", {})))

    def answer() -> Answer:
        try:
            with visitor.lock:
                if visitor.newest_request is not ticket:
                    return {"error": "A newer request replaced this one.", "replaced": True}
                visitor.bench.pointer = pointer
                return visitor.answer(page, values, asked.get("revision"), held, at_rest)
        except InputError as error:
            return {"error": str(error)}
        except Exception:
            logging.getLogger(__name__).exception("A frame failed for %r", values)
            return {"error": "These settings could not be solved. Try others."}

    return await to_thread.run_sync(answer, limiter=_REFINEMENTS if at_rest else _MOVES)


async def _enlarged(visitor: Visitor, asked: Any) -> Answer:
    item, legend = (visitor.shown.get(name, (None,))[0] for name in (asked["name"], "legend"))
    if not isinstance(item, Scene | Chart) or not isinstance(legend, Legend):
        return {"error": "This panel has no picture yet."}
    return await to_thread.run_sync(figure, item, legend, limiter=_MOVES)
