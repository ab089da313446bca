"""A socket's answers, which leave in the order of their posting, as lines of one zlib stream.

A frame is much like the last, so the stream needs only a third of its bytes. The WebSocket's own
compression would look back too short a way to find the last frame.
"""

import asyncio
import logging
import zlib

from anyio import to_thread
from starlette.websockets import WebSocket, WebSocketDisconnect

_log = logging.getLogger(__name__)


class Outbox:
    def __init__(self, socket: WebSocket) -> None:
        self._texts, self._stream = asyncio.Queue[str](), zlib.compressobj(level=4)
        self._sending = asyncio.create_task(self._keep_sending(socket))

    def post(self, text: str) -> None:
        """Queue a line of JSON, from any thread."""
        self._sending.get_loop().call_soon_threadsafe(self._texts.put_nowait, text)

    def close(self) -> None:
        self._sending.cancel()

    async def _keep_sending(self, socket: WebSocket) -> None:
        try:
            while True:
                # In a thread, since an exported file can take a second.
                packed = await to_thread.run_sync(self._packed, await self._texts.get())
                await socket.send_bytes(packed)
        except (WebSocketDisconnect, RuntimeError) as error:
            _log.debug("The browser left before its answer: %r", error)

    def _packed(self, text: str) -> bytes:
        return self._stream.compress(f"{text}\n".encode()) + self._stream.flush(zlib.Z_SYNC_FLUSH)
