"""The audio of one call in both directions, with the limits on what may arrive."""

import asyncio
import math
from collections import deque

import numpy as np

from brogue.calls.ear import Ear
from brogue.calls.leg import Leg, to_pcm
from brogue.calls.settings import LimitSettings
from brogue.calls.tape import Tape

# Some lines send nothing while the caller is quiet. A gap this long, in seconds, is silence.
GAP_SECONDS, GAP_STEP = 0.25, 0.05
MOST_AHEAD = 3.0  # seconds that audio may run ahead of the clock before its sender must wait
TONE_SECONDS = 0.3  # for which a key may still sound after it has been reported
MOST_AT_ONCE = 100  # messages, before other calls have their turn
MOST_KEYS = 32  # pressed and not yet asked for


class Line:
    """`wake` is set whenever audio or a key has come."""

    def __init__(self, leg: Leg, limits: LimitSettings) -> None:
        self.ear = Ear(leg.rate, 2 * limits.turn_seconds)
        self.keys: deque[str] = deque(maxlen=MOST_KEYS)
        self.tapes: list[Tape] = []
        self.wake = asyncio.Event()
        self.may_be_idle = False  # as while a transfer rings
        self._deaf_until = -math.inf
        self._pending: list[np.ndarray] = []
        self._has_pending = asyncio.Event()
        self._leg, self._idle_seconds = leg, limits.idle_seconds
        self._now = asyncio.get_running_loop().time
        self._received_at = self._filled_to = self._now()

    async def receive(self) -> None:
        """Until the caller hangs up.

        All that has arrived is followed in one piece. So a server that is behind does less work
        for each second of audio, and catches up.
        """
        following = asyncio.create_task(self._follow())
        stream_time, count = self._now(), 0
        try:
            while not following.done() and (received := await self._leg.receive()) is not None:
                self._received_at = now = self._now()
                if isinstance(received, str):
                    self._feed_pending()
                    self.keys.append(received)
                    self.wake.set()
                elif len(received):
                    self._filled_to = now
                    self._pending.append(received)
                    self._has_pending.set()
                    seconds = len(received) / self._leg.rate
                    stream_time = max(stream_time, now - MOST_AHEAD) + seconds
                count += 1
                if stream_time - now > MOST_AHEAD or count % MOST_AT_ONCE == 0:
                    await asyncio.sleep(max(0.0, stream_time - now - MOST_AHEAD))
            if following.done():
                following.result()
            self._feed_pending()
        finally:
            following.cancel()

    async def watch(self) -> None:
        """Fills gaps with silence, until the line has been dead for too long."""
        while self._now() - self._received_at < self._idle_seconds:
            due = self._now() + GAP_STEP
            await asyncio.sleep(GAP_STEP)
            now = self._now()
            if now - due > GAP_STEP:  # We are late, so the gap may be ours and not the line's.
                continue
            if self.may_be_idle:
                self._received_at = self._filled_to = now
            elif now - self._received_at >= GAP_SECONDS:
                gap, self._filled_to = min(now - self._filled_to, GAP_SECONDS + GAP_STEP), now
                self._feed(np.zeros(round(gap * self._leg.rate) + 1, np.int16), lost=True)

    async def play(self, samples: np.ndarray) -> None:
        """Cancelling this silences the caller's end at once."""
        self.ear.echo.playing(samples, self._now())
        try:
            await self._leg.play(to_pcm(samples))
        except asyncio.CancelledError:
            self.ear.echo.stopped(self._now())
            await self._leg.clear()
            raise

    def deafen(self, on: bool) -> None:
        self._deaf_until = math.inf if on else self._now() + TONE_SECONDS
        if not on:
            self.keys.clear()

    async def changed(self, deadline: float | None = None) -> None:
        loop = asyncio.get_running_loop()
        timer = None if deadline is None else loop.call_at(deadline, self.wake.set)
        try:
            await self.wake.wait()
            self.wake.clear()
        finally:
            if timer:
                timer.cancel()

    async def _follow(self) -> None:
        while await self._has_pending.wait():
            self._feed_pending()

    def _feed_pending(self) -> None:
        self._has_pending.clear()
        if self._pending:
            pcm, self._pending = np.concatenate(self._pending), []
            self._feed(pcm)

    def _feed(self, pcm: np.ndarray, lost: bool = False) -> None:
        if self._now() < self._deaf_until:
            pcm, lost = np.zeros_like(pcm), True
        for chunk in self.ear.feed(pcm, self._now(), lost):
            for tape in self.tapes:
                tape.write(chunk)
            self.wake.set()
