"""What the two transports over WebSockets share."""

import asyncio
from abc import abstractmethod
from contextlib import suppress
from typing import Any

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import TypeAdapter, ValidationError

from brogue.calls.exchange import Exchange
from brogue.calls.leg import BufferingLeg, Malformed
from brogue.calls.transports.listening import introduced

START_SECONDS = 5.0  # for the first messages, so that a silent socket holds nothing for long
STALL_SECONDS = 10.0  # a far end that reads nothing for this long is sent nothing more
LONGEST_MESSAGE = 65_536  # bytes: a third of a second of audio at the highest rate


class WebSocketLeg(BufferingLeg):
    def __init__(self, socket: WebSocket) -> None:
        super().__init__()
        self._socket, self._is_stalled = socket, False

    @abstractmethod
    async def introduce(self) -> bool:
        """Read the first messages, and say whether they open a call."""

    async def serve(self, exchange: Exchange, refusal: int) -> None:
        """The whole connection. If it opens no call, it is closed with the code `refusal`."""
        await self._socket.accept()
        is_call = await introduced(self.introduce())
        await (exchange.connect(self) if is_call else self.disconnect(refusal))

    async def next_message[Message](self, shape: TypeAdapter[Message]) -> Message | bytes | None:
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
        except WebSocketDisconnect, RuntimeError, TimeoutError:
            self._is_stalled = True

    async def disconnect(self, code: int = 1000) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.close(code)
