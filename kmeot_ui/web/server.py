"""The routes beside Streamlit's own, and what runs as long as the server does."""

import asyncio
import ctypes
import gc
import gzip
import hashlib
import mimetypes
import sys
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from threading import Thread

import numpy as np
import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from threadpoolctl import threadpool_limits

from .. import ROOT
from ..drawing.styles import MATH_FONT
from ..engine.workbench import Workbench
from ..menu import PAGES
from ..recording.shell import plotly_script
from ..workers.pool import POOL
from .film_socket import serve_film
from .frame_socket import serve_frames
from .streamlit_internals import browser_address, drop_closed_sessions
from .uploads import UPLOADS
from .visitors import tickets_in_use

SCRIPT = Path(__file__).with_name("navigation.py")
_SCRIPTS = ROOT / "assets" / "js"
_M_ARENA_MAX = -8  # From glibc's malloc.h.
_TIDY_SECONDS = 3
# The browser that opens with the server has the cores to itself for this long.
_QUIET_SECONDS = 8
# Freeing less than this is not worth the pause of a collection.
_WORTH_RETURNING = 8 * 2**20

# The browser gets each path relative to its page, since a proxy may hide a prefix from the server.
FRAMES_PATH, FILM_PATH, MATH_FONT_PATH = "api/frames", "api/film", "api/math.woff2"


@cache
def scripts_path() -> str:
    """Return a path named after the scripts' contents, so that no browser keeps old ones."""
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(_SCRIPTS.rglob("*.js")))))
    return f"api/js-{digest.hexdigest()[:10]}"


@cache
def plotly_path() -> str:
    return f"api/plotly-{version('plotly')}.js"


@cache
def _packed_plotly() -> bytes:
    return gzip.compress(plotly_script(), 5)


def _plotly(request: Request) -> Response:
    headers = {"content-encoding": "gzip", "cache-control": "max-age=31536000, immutable"}
    return Response(_packed_plotly(), media_type="text/javascript", headers=headers)


def routes() -> list[BaseRoute]:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain.
    base = st.get_option("server.baseUrlPath").strip("/")
    root = f"/{base}/" if base else "/"
    return [
        WebSocketRoute(root + FRAMES_PATH, serve_frames),
        WebSocketRoute(root + FILM_PATH, serve_film),
        Route(root + plotly_path(), _plotly),
        Route(root + MATH_FONT_PATH, lambda _: FileResponse(MATH_FONT, media_type="font/woff2")),
        Mount(root + scripts_path(), StaticFiles(directory=_SCRIPTS)),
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
    # Or each thread would keep a heap of its own, as large as the largest solve that it has run.
    if set_option := getattr(ctypes.pythonapi, "mallopt", None):
        set_option(_M_ARENA_MAX, 1)
    Thread(target=_warm_up, daemon=True).start()
    if not st.get_option("server.headless"):  # Under `st.App`, Streamlit opens no browser itself.
        address = browser_address(st.get_option("server.address") or "localhost")
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    tidying = asyncio.create_task(_keep_tidying())
    yield
    tidying.cancel()


def _warm_up() -> None:
    """Draw first frames, which pay for the slow imports while the browser is still loading."""
    PAGES["transport"].frame({"size": 8})
    PAGES["adaptation"].frame({"size": 8}, with_sweeps=False)
    gc.freeze()  # Or each full collection would hold up a drag to go through the imports again.
    time.sleep(_QUIET_SECONDS)
    solve_the_opening_page()


def solve_the_opening_page() -> None:
    """Start the workers, and leave the page's solves and curves in the results that all share."""
    bench = Workbench(runner=POOL)
    bench.on_screen = frozenset(panel.name for panel in PAGES["transport"].panels)
    PAGES["transport"].frame({}, bench)


def tidy_uploads() -> None:
    """Drop the uploads that have expired. An open tab keeps its own, however long it idles."""
    UPLOADS.renew(tickets_in_use())
    UPLOADS.drop_expired()


async def _keep_tidying() -> None:
    while True:
        await asyncio.sleep(_TIDY_SECONDS)
        tidy_uploads()
        drop_closed_sessions()
        if UPLOADS.take_bytes_freed() > _WORTH_RETURNING:
            _return_memory()


def _return_memory() -> None:
    gc.collect()
    if trim := getattr(ctypes.pythonapi, "malloc_trim", None):  # glibc keeps what is freed.
        trim(0)
