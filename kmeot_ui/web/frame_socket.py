"""The WebSocket on which a tab asks for frames, figures, files, recordings and more."""

import asyncio
import json
import logging
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

from anyio import create_task_group, to_thread
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket

from kmeot_core import InputError

from ..catalog.clouds import OwnData
from ..drawing.overlay import Overlay
from ..drawing.wire import encode
from ..engine.workbench import Workbench
from ..live.request import Request
from ..live.responder import Answer
from ..stored.sharing import read_link
from .lanes import DOWNLOADS, ESTIMATES, MOVES, RECORDINGS, REFINEMENTS, Lane
from .outbox import Outbox
from .page_orders import PageOrder, Wish
from .streamlit_internals import is_origin_allowed
from .uploads import ROOM_TO_READ, UPLOADS, keep
from .visitors import Visitor, read_request

# More than any address that the server takes.
_MAX_REQUEST_LENGTH = 200_000
_log = logging.getLogger(__name__)


class _Errand(NamedTuple):
    work: Callable[[], Answer]
    lane: Lane


async def accept(socket: WebSocket) -> bool:
    """Accept a socket unless a page of another site has opened it, and say whether it did."""
    origin, host = socket.headers.get("origin"), socket.headers.get("host")
    # In a thread, because Streamlit may look up this machine's own addresses.
    if not await to_thread.run_sync(is_origin_allowed, origin, host):
        _log.warning("Refused a socket from the origin %r to the host %r", origin, host)
        await socket.close(WS_1008_POLICY_VIOLATION)
        return False
    await socket.accept()
    return True


async def serve_frames(socket: WebSocket) -> None:
    """Answer a tab's requests side by side, so that a move can overtake a queued refinement."""
    if not await accept(socket):
        return
    visitor, order, outbox = Visitor(), PageOrder(), Outbox(socket)
    try:
        async with create_task_group() as replies:
            while (message := await socket.receive())["type"] == "websocket.receive":
                replies.start_soon(_respond, visitor, order, message.get("text") or "", outbox)
            visitor.newest_request = None
    finally:
        outbox.close()
        visitor.leave()
    await to_thread.run_sync(order.cancel)


async def _respond(visitor: Visitor, order: PageOrder, text: str, outbox: Outbox) -> None:
    arrival, head = perf_counter(), {}
    try:
        if len(text) > _MAX_REQUEST_LENGTH:
            raise ValueError("too long")
        asked = dict(json.loads(text))
        head["id"] = int(asked.get("id", 0))
        wanted = _wanted_by(asked, visitor, order)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        _log.warning("A malformed request was refused: %.200r", error)
        outbox.post(json.dumps(head | {"error": "That request could not be answered."}))
        return

    def reply(work: Callable[[], Answer]) -> None:
        outbox.post(visitor.as_text(head, work, arrival))

    if isinstance(wanted, Request):
        await _draw(visitor, wanted, reply)
        return
    if "file" in asked:
        await _wait_for_workers(visitor.bench)
    await wanted.lane.run(partial(reply, wanted.work))


async def _draw(
    visitor: Visitor, request: Request, reply: Callable[[Callable[[], Answer]], None]
) -> None:
    """Reply with a frame, unless a newer request comes before its turn. Then nothing is sent."""
    visitor.newest_request = request

    def draw() -> None:
        # Each frame builds on the one before, so it is posted before the next can begin.
        with visitor.lock:
            if visitor.newest_request is request:
                reply(partial(visitor.answer, request))

    if request.at_rest:
        await _wait_for_workers(visitor.bench)
        await REFINEMENTS.run(draw)
        return
    async with visitor.one_move:  # Or one drag would take every place in the lane.
        if visitor.newest_request is request:
            await MOVES.run(draw)


async def _wait_for_workers(bench: Workbench) -> None:
    """Hold a request, which the browser sends at once, until there is more to draw."""
    if awaited := [asyncio.wrap_future(each) for each in bench.awaited]:
        await asyncio.wait(
            awaited, timeout=bench.runner.pause_seconds, return_when=asyncio.FIRST_COMPLETED
        )


def _wanted_by(asked: dict[str, Any], visitor: Visitor, order: PageOrder) -> Request | _Errand:
    """Return the request if it is for a frame, and else the work that it asks for."""
    if "figure" in asked:
        return _Errand(partial(visitor.enlarged, str(asked["figure"]), Overlay.read(asked)), MOVES)
    if asked.get("order") == "cancel":
        return _Errand(order.cancel, MOVES)
    request = read_request(asked)
    visitor.tickets = list(request.tickets.values())
    if "file" in asked:
        return _Errand(partial(visitor.file, request, str(asked["file"])), DOWNLOADS)
    if "order" in asked:
        work, lane = {
            "estimate": (order.estimate, ESTIMATES),
            "record": (order.record, RECORDINGS),
        }[asked["order"]]
        return _Errand(partial(work, Wish.read(asked, request)), lane)
    if "remedy" in asked:
        return _Errand(partial(_mended, visitor, request, str(asked["remedy"])), DOWNLOADS)
    if asked.get("link"):
        return _Errand(partial(_opened, dict(asked["link"]), request), MOVES)
    return request


def _opened(query: dict[str, Any], request: Request) -> Answer:
    return {"opened": encode(read_link(query, request.page, request.upload))}


def _mended(visitor: Visitor, request: Request, action: str) -> Answer:
    """Read the tab's files again, with the remedy that a warning offered."""
    own = request.upload
    if not isinstance(own, OwnData) or own.reading is None:
        raise InputError("Your files are no longer on the server. Load them again.")
    offered = (remedy for concern in own.source.concerns for remedy in concern.remedies)
    if (remedy := next((each for each in offered if each.action == action), None)) is None:
        raise InputError("That no longer applies to your files.")
    reading = own.reading.mended(remedy)
    with UPLOADS.reserving(ROOM_TO_READ * reading.bytes_held):
        mended = OwnData(*reading.tables(), reading)
    receipt = keep("files", mended, request.tickets)
    visitor.tickets.append(receipt.ticket)
    return {"receipt": encode(receipt)}
