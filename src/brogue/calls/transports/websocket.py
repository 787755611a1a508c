"""What the two transports over WebSockets share."""

import asyncio
from contextlib import suppress
from typing import Any, TypeVar

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import TypeAdapter, ValidationError

from brogue.calls.leg import BufferingLeg, Malformed

START_SECONDS = 5.0  # for the first messages, so that a silent socket holds nothing for long
STALL_SECONDS = 10.0  # a far end that reads nothing for this long is sent nothing more
LONGEST_MESSAGE = 65_536  # bytes: a third of a second of audio at the highest rate
Message = TypeVar("Message")


class WebSocketLeg(BufferingLeg):
    def __init__(self, socket: WebSocket) -> None:
        super().__init__()
        self._socket, self._is_stalled = socket, False

    async def next_message(self, shape: TypeAdapter[Message]) -> Message | bytes | None:
        """A text message checked against `shape`, a binary one as it is, or None at the end."""
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            return None
        data = message.get("text") or message.get("bytes") or b""
        if len(data) > LONGEST_MESSAGE:
            raise Malformed(f"a message was over {LONGEST_MESSAGE:,} bytes")
        try:
            return data if isinstance(data, bytes) else shape.validate_json(data)
        except ValidationError as error:
            raise Malformed(f"a message was not valid ({error.errors()[0]['type']})") from None

    async def send(self, message: dict[str, Any] | bytes) -> None:
        """A closed socket is not an error here: receiving reports it, as a hang-up."""
        if self._is_stalled:
            return
        try:
            async with asyncio.timeout(STALL_SECONDS):
                if isinstance(message, bytes):
                    await self._socket.send_bytes(message)
                else:
                    await self._socket.send_json(message)
        except (WebSocketDisconnect, RuntimeError, TimeoutError):
            self._is_stalled = True

    async def disconnect(self, code: int = 1000) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.close(code)
