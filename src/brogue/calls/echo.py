"""Tells the echo of a prompt from a caller who talks over it, by loudness.

An echo is never louder than what was lately played times the line's gain. That gain starts at
what a poor line has, and falls as soon as loud audio is played and nothing comes back. So on a
line without echo, even a faint caller can interrupt.
"""

from collections import deque

import numpy as np

from brogue.audio.clip import TELEPHONE_RATE
from brogue.hearing.windows import CHUNK_SECONDS
from brogue.speech.synthesis import PROMPT_LEVEL

WORST_GAIN = 0.1  # -20 dB
MARGIN = 1.8  # 5 dB, for a line that colours the sound and for chunks that do not line up
ROUND_TRIP_CHUNKS = 22  # 0.7 s: out through a provider and a mobile network, and back


class EchoGate:
    def __init__(self) -> None:
        self._gain = WORST_GAIN
        self._due: deque[tuple[float, float]] = deque()  # when a chunk will play, and its level
        self._played: deque[float] = deque([0.0], ROUND_TRIP_CHUNKS)
        self._returned: deque[float] = deque([0.0], ROUND_TRIP_CHUNKS)

    def playing(self, samples: np.ndarray, now: float) -> None:
        size = round(CHUNK_SECONDS * TELEPHONE_RATE)
        chunks = np.pad(samples, (0, -len(samples) % size)).reshape(-1, size)
        levels = np.sqrt(np.square(chunks).mean(axis=1)).tolist()
        self._due.extend((now + at * CHUNK_SECONDS, level) for at, level in enumerate(levels))

    def stopped(self, now: float) -> None:
        while self._due and self._due[-1][0] > now:
            self._due.pop()

    def may_be_echo(self, level: float | None, now: float) -> bool:
        """For every chunk that is heard, in order. `level` is None if the line sent none."""
        played = 0.0
        while self._due and self._due[0][0] <= now:
            played = max(played, self._due.popleft()[1])
        self._played.append(played)
        self._returned.append(np.inf if level is None else level)
        if len(self._played) == ROUND_TRIP_CHUNKS and self._played[0] >= PROMPT_LEVEL:
            self._gain = min(self._gain, max(self._returned) / self._played[0])
        return level is None or level <= MARGIN * self._gain * max(self._played)
