"""The WebSocket on which a tab asks for frames, figures, files, recordings and more."""

import asyncio
import json
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from anyio import create_task_group, to_thread
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from kmeot_core import InputError

from ..catalog.clouds import OwnData
from ..drawing.overlay import Overlay
from ..drawing.wire import encode
from ..engine.workbench import Workbench
from ..live.request import Request
from ..live.responder import Answer, as_text
from ..stored.sharing import read_link
from .lanes import DOWNLOADS, ESTIMATES, MOVES, RECORDINGS, REFINEMENTS, Lane
from .page_orders import PageOrder, Wish
from .streamlit_internals import is_origin_allowed
from .uploads import ROOM_TO_READ, UPLOADS, keep
from .visitors import Visitor, read_request

# More than any address that the server takes.
_MAX_REQUEST_LENGTH = 200_000
_log = logging.getLogger(__name__)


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
    visitor, order = Visitor(), PageOrder()

    async def reply(text: str) -> None:
        answer = await _respond(visitor, order, text)
        try:
            await socket.send_text(answer)
        except (WebSocketDisconnect, RuntimeError) as error:
            _log.debug("The browser left before its answer: %r", error)

    async with create_task_group() as replies:
        while (message := await socket.receive())["type"] == "websocket.receive":
            replies.start_soon(reply, message.get("text") or "")
        visitor.newest_request = None
    visitor.bench.stop()
    UPLOADS.renew(visitor.tickets)
    await to_thread.run_sync(order.cancel)


async def _respond(visitor: Visitor, order: PageOrder, text: str) -> str:
    head: Answer = {}
    try:
        if len(text) > _MAX_REQUEST_LENGTH:
            raise ValueError("too long")
        asked = dict(json.loads(text))
        head["id"] = int(asked.get("id", 0))
        work, lane = _work_for(visitor, order, asked)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        _log.warning("A malformed request was refused: %.200r", error)
        return json.dumps(head | {"error": "That request could not be answered."})
    if asked.get("refine") or "file" in asked:
        await _wait_for_workers(visitor.bench)
    return await lane.run(partial(as_text, head["id"], work))


async def _wait_for_workers(bench: Workbench) -> None:
    """Hold a request, which the browser sends at once, until there is more to draw."""
    if awaited := [asyncio.wrap_future(each) for each in bench.awaited]:
        await asyncio.wait(
            awaited, timeout=bench.runner.pause_seconds, return_when=asyncio.FIRST_COMPLETED
        )


def _work_for(
    visitor: Visitor, order: PageOrder, asked: dict[str, Any]
) -> tuple[Callable[[], Answer], Lane]:
    if "figure" in asked:
        return partial(visitor.enlarged, str(asked["figure"]), Overlay.read(asked)), MOVES
    if asked.get("order") == "cancel":
        return order.cancel, MOVES
    request = read_request(asked)
    visitor.tickets = list(request.tickets.values())
    if "file" in asked:
        return partial(visitor.file, request, str(asked["file"])), DOWNLOADS
    if "order" in asked:
        work, lane = {
            "estimate": (order.estimate, ESTIMATES),
            "record": (order.record, RECORDINGS),
        }[asked["order"]]
        return partial(work, Wish.read(asked, request)), lane
    if "remedy" in asked:
        return partial(_mended, visitor, request, str(asked["remedy"])), DOWNLOADS
    if asked.get("link"):
        return partial(_opened, dict(asked["link"]), request), MOVES
    visitor.newest_request = request
    return partial(_frame, visitor, request), REFINEMENTS if request.at_rest else MOVES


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


def _frame(visitor: Visitor, request: Request) -> Answer:
    with visitor.lock:
        if visitor.newest_request is not request:
            return {"error": "A newer request replaced this one."}
        return visitor.answer(request)
