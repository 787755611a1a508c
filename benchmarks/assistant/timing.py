"""Reply delay: the owner's questions as calls in real time, timed at the caller's end."""

import asyncio
from collections.abc import Sequence

import numpy as np

from benchmarks.assistant.world import OWNER_NUMBER, OWNER_PIN
from brogue.audio.clip import TELEPHONE_RATE, Audio
from brogue.calls.caller import Speech
from brogue.calls.exchange import Exchange
from brogue.calls.leg import FRAME_SAMPLES, FRAME_SECONDS, PacedLeg, to_pcm
from brogue.calls.record import CallRecord, Turn

QUIET_SECONDS = 0.3  # after the assistant's question, before the owner speaks


class _Owner(PacedLeg):
    transport, caller = "benchmark", OWNER_NUMBER

    def __init__(self, question: Audio) -> None:
        super().__init__()
        self._pcm, self._ends = to_pcm(question.samples), Speech.of(question).audible[-1]
        self._inbox: asyncio.Queue = asyncio.Queue()
        self._loop, self._is_asked = asyncio.get_running_loop(), False
        self._quiet, self._ended = 0.0, None
        self.delay = float("nan")

    async def show(self, turn: Turn) -> None:
        for key in f"{OWNER_PIN}#" if "PIN" in turn.text else "":
            self._inbox.put_nowait(key)
        self._is_asked |= "How may I help" in turn.text

    def send_frame(self, frame: np.ndarray) -> None:
        now, said = self._loop.time(), np.zeros(FRAME_SAMPLES, np.int16)
        self._quiet = 0.0 if frame.any() else self._quiet + FRAME_SECONDS
        if (
            self._ended is None
            and self._is_asked
            and self._quiet > QUIET_SECONDS
            and not self._frames
        ):
            self._ended = now + self._ends
        elif self._ended and now > self._ended and frame.any() and np.isnan(self.delay):
            self.delay = now - self._ended
            self._inbox.put_nowait(None)
        if self._ended:
            part, self._pcm = self._pcm[:FRAME_SAMPLES], self._pcm[FRAME_SAMPLES:]
            said[: len(part)] = part
        self._loop.call_later(FRAME_SECONDS, self._inbox.put_nowait, said)

    async def receive(self) -> np.ndarray | str | None:
        return await self._inbox.get()

    async def close(self, record: CallRecord) -> None:
        self.stop_sending()


async def reply_seconds(exchange: Exchange, questions: Sequence[Audio]) -> list[float]:
    """One call at a time."""
    delays = []
    for question in questions:
        await exchange.connect(owner := _Owner(question.resampled(TELEPHONE_RATE)))
        delays.append(owner.delay)
    return delays
