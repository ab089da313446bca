"""The WebSocket on which a tab sends a film's pictures, and gets the film back.

The tab sends its `kind` and `rate` as JSON, then each picture as PNG, and then any text.
"""

import json
from contextlib import suppress

from anyio import CapacityLimiter, to_thread
from starlette.websockets import WebSocket, WebSocketDisconnect

from kmeot_core import InputError

from ..exports.film import Film
from .frame_socket import accept

_ENCODING = CapacityLimiter(1)


async def serve_film(socket: WebSocket) -> None:
    if not await accept(socket):
        return
    with suppress(WebSocketDisconnect):
        try:
            film = await _received(socket)
            await socket.send_bytes(await to_thread.run_sync(film.encoded, limiter=_ENCODING))
        except InputError as error:
            await socket.send_text(str(error))
        await socket.close()


async def _received(socket: WebSocket) -> Film:
    try:
        asked = json.loads(await socket.receive_text())
        kind, rate = str(asked["kind"]), int(asked["rate"])
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise InputError("That request could not be answered.") from None
    film = Film(kind, rate)
    while picture := (message := await socket.receive()).get("bytes"):
        film.add(picture)
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return film
