"""What a transport gives the call loop: the caller's end of one call."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from contextlib import suppress

import numpy as np

from brogue.audio.clip import TELEPHONE_RATE
from brogue.calls.record import CallRecord, Turn
from brogue.dialogue.router import Failed

KEYS = frozenset("0123456789*#ABCD")
FRAME_SAMPLES, FRAME_SECONDS = 160, 0.02
LONGEST_IDENTITY = 100  # characters of a caller's or called number
LATE_MARK_SECONDS = 2.0  # past the end of the audio, before a mark is given up for lost
JITTER_SECONDS = 0.2  # that the far end may still hold once the last frame has been sent
LONGEST_CATCH_UP = 0.2  # seconds; a longer burst would overflow the far end's jitter buffer


class Malformed(Exception):
    """The far end broke its protocol. It ends that call, and no other."""


class Leg(ABC):
    """Audio is 16-bit mono: at `rate` from the caller, and at 8 kHz to them."""

    transport: str
    rate = TELEPHONE_RATE
    caller = called = ""
    failed: Failed | None = None  # set if the caller is back from a transfer that nobody answered

    async def answer(self, call_id: str) -> None:  # noqa: B027
        """The call has been given a line."""

    @abstractmethod
    async def receive(self) -> np.ndarray | str | None:
        """The next audio or key, or None once the caller has hung up."""

    @abstractmethod
    async def play(self, samples: np.ndarray) -> None:
        """Return once the caller has heard all of it."""

    @abstractmethod
    async def clear(self) -> None:
        """Drop what `play` had queued when it was cancelled."""

    async def show(self, turn: Turn) -> None:  # noqa: B027
        """For a caller with a screen."""

    async def transfer(self, record: CallRecord) -> bool:
        """Whether the call can leave for `record.target`. Most transports act on it in `close`."""
        return True

    @abstractmethod
    async def close(self, record: CallRecord) -> None:
        """Called once, whether or not the call was answered or the caller is still there."""


class BufferingLeg(Leg):
    """For a far end that queues what it is sent, and echoes a mark when it gets that far."""

    MESSAGE_SAMPLES = 10 * FRAME_SAMPLES

    def __init__(self) -> None:
        self._marks_sent, self._reached = 0, asyncio.Event()

    @abstractmethod
    async def send_audio(self, samples: np.ndarray) -> None: ...

    @abstractmethod
    async def send_mark(self, name: str) -> None: ...

    def mark_echoed(self, name: object) -> None:
        if name == str(self._marks_sent):  # Earlier marks come back after a clear, unplayed.
            self._reached.set()

    async def play(self, samples: np.ndarray) -> None:
        self._marks_sent += 1
        self._reached.clear()
        samples = whole_frames(samples)
        for start in range(0, len(samples), self.MESSAGE_SAMPLES):
            await self.send_audio(samples[start : start + self.MESSAGE_SAMPLES])
        await self.send_mark(str(self._marks_sent))
        await asyncio.sleep(len(samples) / TELEPHONE_RATE)
        with suppress(TimeoutError):
            async with asyncio.timeout(LATE_MARK_SECONDS):
                await self._reached.wait()


class PacedLeg(Leg):
    """For a far end that must be sent one frame every 20 ms, silence included."""

    def __init__(self) -> None:
        self._frames: deque[np.ndarray] = deque()
        self._clock: asyncio.TimerHandle | None = None

    @abstractmethod
    def send_frame(self, frame: np.ndarray) -> None: ...

    async def answer(self, call_id: str) -> None:
        self._tick(asyncio.get_running_loop().time())

    async def play(self, samples: np.ndarray) -> None:
        self._frames.extend(whole_frames(samples).reshape(-1, FRAME_SAMPLES))
        while self._frames:
            await asyncio.sleep(len(self._frames) * FRAME_SECONDS)
        await asyncio.sleep(JITTER_SECONDS)

    async def clear(self) -> None:
        self._frames.clear()

    def stop_sending(self) -> None:
        if self._clock:
            self._clock.cancel()

    def _tick(self, due: float) -> None:
        loop = asyncio.get_running_loop()
        due = max(due, loop.time() - LONGEST_CATCH_UP)
        count = 1 + int(max(0.0, loop.time() - due) / FRAME_SECONDS)  # all that are due by now
        due += count * FRAME_SECONDS
        self._clock = loop.call_at(due, self._tick, due)
        for _ in range(count):
            self.send_frame(self._frames.popleft() if self._frames else _SILENCE)


_SILENCE = np.zeros(FRAME_SAMPLES, np.int16)


def whole_frames(samples: np.ndarray) -> np.ndarray:
    return np.pad(samples, (0, -len(samples) % FRAME_SAMPLES))


def to_pcm(samples: np.ndarray) -> np.ndarray:
    return np.clip(np.round(samples * 32768), -32768, 32767).astype("<i2")


def pcm_from(data: bytes) -> np.ndarray:
    if len(data) % 2:
        raise Malformed("16-bit audio came with an odd number of bytes")
    return np.frombuffer(data, "<i2")


def checked_key(key: object) -> str:
    if not isinstance(key, str) or key.upper() not in KEYS:
        raise Malformed("a key was not one of 0-9, *, # and A-D")
    return key.upper()


def identity(text: str) -> str:
    """A number or name from the line, fit to be logged."""
    return "".join(filter(str.isprintable, text[:LONGEST_IDENTITY])).strip()
