"""Asterisk's AudioSocket. It carries only a UUID, so the dialplan does the rest over HTTP."""

import asyncio
import json
import logging
import struct
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Annotated
from urllib.parse import quote, urlencode
from uuid import UUID, uuid4

import numpy as np
from fastapi import APIRouter, Form, HTTPException
from fastapi.responses import PlainTextResponse

from brogue.calls.exchange import Exchange
from brogue.calls.leg import Malformed, PacedLeg, checked_key, identity, pcm_from
from brogue.calls.record import CallRecord
from brogue.calls.settings import host_and_port
from brogue.calls.tickets import TICKET_SECONDS, Tickets
from brogue.calls.transports.handoff import masked_transcript
from brogue.calls.transports.listening import address_text, introduced, opening
from brogue.dialogue.router import Failed

log = logging.getLogger("brogue.calls")

HANG_UP, IDENTITY, KEY, AUDIO, ERROR = 0x00, 0x01, 0x03, 0x10, 0xFF
HEADER = struct.Struct(">BH")  # the kind of frame, and the length of its payload
IDENTITY_SECONDS = 2.0  # Asterisk sends the UUID as soon as it has connected
MOST_UNSENT = 32_000  # bytes, two seconds; past this the far end is not reading
LONGEST_TRANSCRIPT = 500  # characters, to fit a dialplan variable once encoded


def frame(kind: int, payload: bytes = b"") -> bytes:
    return HEADER.pack(kind, len(payload)) + payload


async def read_frame(reader: asyncio.StreamReader) -> tuple[int, bytes]:
    """A closed connection reads as a hang-up."""
    try:
        kind, length = HEADER.unpack(await reader.readexactly(HEADER.size))
        if kind not in (HANG_UP, IDENTITY, KEY, AUDIO, ERROR):
            raise Malformed(f"a frame had type {kind:#04x}; only 8 kHz audio (slin) is taken")
        return kind, await reader.readexactly(length)
    except asyncio.IncompleteReadError, OSError:
        return HANG_UP, b""


class AudioSocketLeg(PacedLeg):
    transport = "audiosocket"

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, tickets: Tickets
    ) -> None:
        super().__init__()
        self._reader, self._writer, self._tickets = reader, writer, tickets

    async def introduce(self) -> bool:
        async with asyncio.timeout(IDENTITY_SECONDS):
            kind, payload = await read_frame(self._reader)
        if kind != IDENTITY or len(payload) != 16:
            return False
        self._uuid = UUID(bytes=payload)
        ticket = await asyncio.to_thread(self._tickets.take, f"audiosocket:{self._uuid}")
        if ticket:
            self.caller, self.called, self.failed = json.loads(ticket)
        return bool(ticket)

    async def receive(self) -> np.ndarray | str | None:
        kind, payload = await read_frame(self._reader)
        if kind == IDENTITY:
            raise Malformed("the UUID was sent twice")
        if kind == KEY:
            return checked_key(payload.decode("latin-1"))
        return pcm_from(payload) if kind == AUDIO else None

    def send_frame(self, samples: np.ndarray) -> None:
        # One write for each frame: Asterisk drops a call whose frame stalls halfway.
        if self._writer.transport.get_write_buffer_size() < MOST_UNSENT:
            self._send(frame(AUDIO, samples.tobytes()))

    async def close(self, record: CallRecord) -> None:
        self.stop_sending()
        result = {
            "outcome": record.outcome,
            "route": record.route or "",
            "target": record.target or "",
            "call": record.id,
            "transcript": masked_transcript(record)[:LONGEST_TRANSCRIPT],
        }
        key, text = f"audiosocket-result:{self._uuid}", urlencode(result, quote_via=quote)
        try:
            await asyncio.to_thread(self._tickets.put, key, text, TICKET_SECONDS)
        finally:
            self._send(frame(HANG_UP))

    def _send(self, data: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(data)


@asynccontextmanager
async def serving(address: str, exchange: Exchange, tickets: Tickets) -> AsyncIterator[str]:
    with opening("AudioSocket", address):
        connected = partial(_connected, exchange, tickets)
        server = await asyncio.start_server(connected, *host_and_port(address))
    try:
        yield address_text(*server.sockets[0].getsockname()[:2])
    finally:
        server.close()


async def _connected(
    exchange: Exchange, tickets: Tickets, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    leg = AudioSocketLeg(reader, writer, tickets)
    try:
        if await introduced(leg.introduce()):
            return await exchange.connect(leg)
        log.warning("refused an AudioSocket connection without a registered, unused UUID")
    finally:
        writer.close()


def routes(tickets: Tickets) -> APIRouter:
    router = APIRouter(prefix="/audiosocket/calls", tags=["Asterisk"])

    @router.post("", response_class=PlainTextResponse)
    def register(
        caller: Annotated[str, Form()] = "",
        called: Annotated[str, Form()] = "",
        failed: Annotated[Failed | None, Form()] = None,
    ) -> str:
        """A UUID that opens one AudioSocket connection within a minute."""
        uuid = uuid4()
        ticket = json.dumps([identity(caller), identity(called), failed])
        tickets.put(f"audiosocket:{uuid}", ticket, TICKET_SECONDS)
        return str(uuid)

    @router.post("/{uuid}/result", response_class=PlainTextResponse)
    def result(uuid: UUID) -> str:
        """Where the call should go, once: `outcome=...&route=...&target=...&transcript=...`."""
        if text := tickets.take(f"audiosocket-result:{uuid}"):
            return text
        raise HTTPException(404, "this call has not ended, or its result has been fetched")

    return router
