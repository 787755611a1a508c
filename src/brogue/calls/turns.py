"""Finds the end of a caller's turn, hearing it at each pause so that the reply is ready then."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from brogue.calls.ear import Ear
from brogue.calls.hearing import Hearing, Understanding
from brogue.calls.settings import LimitSettings
from brogue.dialogue.actions import Hear, Understand
from brogue.hearing.windows import CHUNK_SECONDS

EARLY_PAUSE = 0.125  # seconds; longer than the stops inside words
# A stretch this long that ends in a pause is not heard again, or cost would grow as its square.
SETTLED_SECONDS = 5.0


@dataclass(frozen=True)
class _Attempt:
    result: asyncio.Future[Understanding]
    chunks: int
    voiced: int


class Turns:
    """One call's turns. `wake` is set whenever `advance` may have something new to say."""

    def __init__(
        self, ear: Ear, hearing: Hearing, limits: LimitSettings, wake: asyncio.Event
    ) -> None:
        self._ear, self._hearing, self._limits, self._wake = ear, hearing, limits, wake
        self.hear: Hear | None = None  # if not the usual way
        self.expected: Sequence[str] = ()
        self._settled, self._settled_chunks = Understanding(), 0
        self._attempt: _Attempt | None = None
        self._is_last = False  # whether the attempt stands, whatever is said after it
        self.was_cut_off = False  # whether the last turn ran into the longest length

    def advance(self, understand: Understand) -> Understanding | None:
        """The turn, once it is over. The ear must have speech."""
        ear, pause = self._ear, self._limits.pause_seconds
        if self._attempt and self._attempt.voiced != ear.voiced and not self._is_last:
            self._speech_resumed(self._attempt)
        length = (self._settled_chunks + len(ear.chunks)) * CHUNK_SECONDS
        self._is_last |= length >= self._limits.turn_seconds
        # Hearing early is a gamble, so it never makes another call wait.
        early = ear.pause >= EARLY_PAUSE and self._hearing.has_room
        if not self._attempt and (early or ear.pause >= pause or self._is_last):
            self._attempt = self._start(understand)
        if not (self._attempt and self._attempt.result.done()):
            return None
        if self._is_last or ear.pause >= pause + self._attempt.result.result().meaning.patience:
            return self._end(self._attempt)
        return None

    async def finish(self, understand: Understand) -> Understanding:
        """The turn as it stands, when the caller has hung up or pressed a key in the middle."""
        if self._attempt and self._attempt.voiced != self._ear.voiced:
            self._speech_resumed(self._attempt)
        self._attempt = attempt = self._attempt or self._start(understand)
        await asyncio.shield(attempt.result)  # If this is cancelled, it can be asked for again.
        return self._end(attempt)

    def abandon(self) -> None:
        if self._attempt:
            self._attempt.result.cancel()
        self._ear.forget()
        self._reset(self._settled)

    def _start(self, understand: Understand) -> _Attempt:
        hear = self.hear or partial(self._hearing.hear, self.expected)
        result = self._hearing.extend(self._settled, self._ear.chunks, hear, understand)
        result.add_done_callback(lambda _: self._wake.set())
        return _Attempt(result, len(self._ear.chunks), self._ear.voiced)

    def _speech_resumed(self, attempt: _Attempt) -> None:
        self._attempt = None
        if attempt.result.done() and attempt.chunks * CHUNK_SECONDS >= SETTLED_SECONDS:
            self._settled = attempt.result.result()
            self._settled_chunks += attempt.chunks
            self._ear.drop(attempt.chunks, attempt.voiced)
        attempt.result.cancel()

    def _end(self, attempt: _Attempt) -> Understanding:
        turn = attempt.result.result()
        self.was_cut_off = self._is_last and self._ear.pause < self._limits.pause_seconds
        self._ear.drop(attempt.chunks, attempt.voiced)
        self._reset(turn)
        return turn

    def _reset(self, last: Understanding) -> None:
        # What was heard carries the accent's evidence, and so the recogniser, into the next turn.
        self._settled, self._settled_chunks = Understanding(last.heard), 0
        self._attempt, self._is_last = None, False
