"""Cuts a stream of any length, at its pauses, into the stretches of speech that are encoded."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE
from brogue.audio.voice import CHUNK_SAMPLES, voice_probabilities

FRAME_SAMPLES = 320  # 20 ms: one frame of the encoder
CHUNK_SECONDS = CHUNK_SAMPLES / WIDEBAND_RATE

VOICE_THRESHOLD = 0.3  # under Silero's usual 0.5, which misses single words on a telephone line
CERTAIN_VOICE, CERTAIN_CHUNKS = 0.8, 12  # tones and music set the detector off only briefly
LEAD_CHUNKS, TRAIL_CHUNKS = 10, 14  # 0.32 s and 0.45 s kept around speech, for its soft edges
PAUSE_CHUNKS = 47  # 1.5 s ends a window; learners of a language hesitate for less mid-sentence
LONGEST_SECONDS = 16.0  # beyond this the encoder's attention costs more than context gains
SHORTEST_SAMPLES = 2 * WIDEBAND_RATE  # the decoder loops on less
SPEECH_LEVEL = 0.05  # RMS; one level for all, so that loudness says nothing about a speaker


@dataclass(frozen=True, eq=False)
class Window:
    """Speech from `start` to `end` seconds, levelled and padded to whole encoder frames."""

    samples: np.ndarray  # (frames * 320,) at 16 kHz
    voiced: np.ndarray  # (frames,) bool
    offset: float  # the time of the first sample
    start: float
    end: float
    certain: bool  # whether the voice detector alone is enough to call it speech

    @property
    def speech_seconds(self) -> float:
        return float(self.voiced.sum()) * FRAME_SAMPLES / WIDEBAND_RATE


def speech_windows(
    blocks: Iterable[np.ndarray], longest_seconds: float = LONGEST_SECONDS
) -> Iterator[Window]:
    """The windows of a 16 kHz stream. Only the one being filled is held in memory."""
    chunks: list[np.ndarray] = []
    voice: list[float] = []
    first = 0  # how many chunks of the stream came before chunks[0]
    quiet = PAUSE_CHUNKS  # chunks since the last voiced one
    for chunk, probability in voice_probabilities(blocks):
        chunks.append(chunk)
        voice.append(probability)
        quiet = 0 if probability >= VOICE_THRESHOLD else quiet + 1
        if quiet >= PAUSE_CHUNKS:
            done = max(0, len(chunks) - LEAD_CHUNKS)
        elif len(chunks) * CHUNK_SECONDS >= longest_seconds:
            done = _best_cut(np.array(chunks), np.array(voice))
        else:
            continue
        yield from _window_of(chunks[:done], voice[:done], first)
        del chunks[:done], voice[:done]
        first += done
    yield from _window_of(chunks, voice, first)


def _best_cut(chunks: np.ndarray, voice: np.ndarray) -> int:
    """The middle of the clearest pause past the first third, or failing one the faintest moment."""
    loudness_rank = np.square(chunks).sum(axis=1).argsort(kind="stable").argsort() / len(chunks)
    cost = np.convolve(voice + loudness_rank, np.hanning(19), "same")
    cost += 6 * np.convolve(loudness_rank, np.ones(3) / 3, "same")
    earliest = len(chunks) // 3
    return earliest + int(cost[earliest:-LEAD_CHUNKS].argmin())


def _window_of(chunks: list[np.ndarray], voice: list[float], first: int) -> Iterator[Window]:
    if max(voice, default=0) < VOICE_THRESHOLD:
        return
    voiced = np.array(voice) >= VOICE_THRESHOLD
    onset, offset = np.flatnonzero(voiced)[[0, -1]].tolist()
    begin, end = onset - LEAD_CHUNKS, offset + 1 + TRAIL_CHUNKS
    kept = slice(max(0, begin), end)
    speech = np.array(chunks[kept])
    level = np.sqrt(np.square(speech[voiced[kept]], dtype=np.float64).mean())
    if not level:
        return
    frames = max((end - begin) * CHUNK_SAMPLES, SHORTEST_SAMPLES) // FRAME_SAMPLES + 1
    lead = max(0, -begin) * CHUNK_SAMPLES
    padding = lead, frames * FRAME_SAMPLES - lead - speech.size
    voiced_samples = np.pad(voiced[kept].repeat(CHUNK_SAMPLES), padding)
    yield Window(
        samples=np.pad(speech.ravel() * np.float32(SPEECH_LEVEL / level), padding),
        voiced=voiced_samples[FRAME_SAMPLES // 2 :: FRAME_SAMPLES].copy(),
        offset=(first + begin) * CHUNK_SECONDS,
        start=(first + onset) * CHUNK_SECONDS,
        end=(first + offset + 1) * CHUNK_SECONDS,
        certain=sum(p >= CERTAIN_VOICE for p in voice) >= CERTAIN_CHUNKS,
    )
