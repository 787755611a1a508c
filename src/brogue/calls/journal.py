"""Keeps a call's record up to date, and tells whoever is watching."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from brogue.calls.hearing import Understanding
from brogue.calls.leg import identity
from brogue.calls.record import CallRecord, Turn

log = logging.getLogger("brogue.calls")


class Journal:
    def __init__(
        self,
        transport: str,
        caller: str,
        called: str,
        changed: Callable[[CallRecord], None],
        show: Callable[[Turn], Awaitable[None]] | None = None,
    ) -> None:
        parties = identity(caller), identity(called)
        self.record = CallRecord(uuid4().hex, transport, *parties, datetime.now(UTC))
        self._changed, self._show = changed, show
        self._now = asyncio.get_running_loop().time
        self._began = self._now()

    def note(self, **fields: Any) -> None:
        self.record = replace(self.record, seconds=self._seconds(), **fields)
        try:
            self._changed(self.record)
        except Exception:  # A fault in a watcher must not end the call.
            log.exception("a watcher of call %s failed", self.record.id)

    async def add(
        self, kind: Any, text: str, reply_ms: float | None = None, shown: str = ""
    ) -> None:
        """`shown` is for the caller's own screen, where it differs from what may be logged."""
        turn = Turn(self._seconds(), kind, text, reply_ms)
        self.note(turns=(*self.record.turns, turn))
        if self._show:
            await self._show(replace(turn, text=shown or text))

    async def add_heard(self, kind: str, turn: Understanding) -> None:
        if turn.sentences and (heard := turn.heard):
            names = ("accent", "recognizer", "channel", "language")
            self.record = replace(self.record, **{name: getattr(heard, name) for name in names})
            await self.add(kind, " ".join(turn.sentences))

    def _seconds(self) -> float:
        return round(self._now() - self._began, 2)
