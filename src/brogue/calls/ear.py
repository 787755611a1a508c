"""Follows the caller's audio, and keeps the speech that has not been heard yet."""

import av
import numpy as np

from brogue.audio.clip import WIDEBAND_RATE
from brogue.audio.voice import VoiceDetector
from brogue.calls.echo import EchoGate
from brogue.hearing.windows import CHUNK_SECONDS, LEAD_CHUNKS, PAUSE_CHUNKS, VOICE_THRESHOLD

QUIET_LINE = 0.002  # RMS, -54 dB of full scale. Most of a call is this, and needs no detector.
ONSET_CHUNKS = 2  # 64 ms of voice: shorter is a click, and longer would slow barge-in


class Ear:
    """Holds at most `longest` seconds. It has no clock of its own."""

    def __init__(self, rate: int, longest: float) -> None:
        self.echo = EchoGate()
        self.chunks: list[np.ndarray] = []  # at 16 kHz, from a little before the speech
        self.has_speech = False
        self.voiced = 0  # chunks in the whole call: while this stands still, nothing new was said
        self.voiced_at = 0.0  # when the last of them came
        self._rate, self._most_chunks = rate, round(longest / CHUNK_SECONDS)
        self._resampler = av.AudioResampler("flt", "mono", WIDEBAND_RATE, threads=1)
        self._detector = VoiceDetector(QUIET_LINE)
        self._run = self._quiet = 0

    @property
    def pause(self) -> float:
        """Seconds since the last speech. It reads 0 while more may be starting."""
        return 0.0 if self._run else self._quiet * CHUNK_SECONDS

    def feed(self, pcm: np.ndarray, now: float, lost: bool = False) -> list[np.ndarray]:
        """Returns the chunks that `pcm` completed. `lost` marks silence that stands for a gap."""
        frame = av.AudioFrame.from_ndarray(pcm[None], format="s16", layout="mono")
        frame.sample_rate = self._rate
        blocks = [resampled.to_ndarray()[0] for resampled in self._resampler.resample(frame)]
        judged = [pair for block in blocks for pair in self._detector.feed(block)]
        for chunk, voice in judged:
            level = None if lost else float(np.sqrt(np.dot(chunk, chunk) / len(chunk)))
            is_echo = self.echo.may_be_echo(level, now)
            # Once the caller has cut in, the prompt has stopped and their soft sounds count too.
            talking = self.has_speech and self._quiet < ONSET_CHUNKS
            self._follow(chunk, voice >= VOICE_THRESHOLD and (talking or not is_echo), now)
        return [chunk for chunk, _ in judged]

    def drop(self, count: int, voiced: int) -> None:
        """Let go of the first `count` chunks, which were all there was at `voiced`."""
        del self.chunks[:count]
        self.has_speech = self.voiced != voiced and bool(self.chunks)

    def forget(self) -> None:
        self.drop(len(self.chunks), self.voiced)

    def _follow(self, chunk: np.ndarray, is_voice: bool, now: float) -> None:
        self._run = self._run + 1 if is_voice else 0
        self._quiet += 1
        if self._run >= ONSET_CHUNKS:
            self.has_speech, self._quiet, self.voiced_at = True, 0, now
            self.voiced += 1
        if not self.has_speech:
            self.chunks = [*self.chunks[-LEAD_CHUNKS:], chunk]
        elif len(self.chunks) < self._most_chunks and (is_voice or self._quiet < PAUSE_CHUNKS):
            self.chunks.append(chunk)
