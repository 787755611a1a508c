"""Splits a window's text into timed pieces of subtitle length, by the decoder's attention."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE
from brogue.hearing.decoder import Decoded, Decoder
from brogue.hearing.windows import FRAME_SAMPLES, Window

FRAME_SECONDS = FRAME_SAMPLES / WIDEBAND_RATE
LONGEST_SECONDS = 7.0  # the usual limit for one subtitle
BREAK_WORTH = {".": 2.0, "?": 2.0, "!": 2.0, ",": 0.6, ";": 0.6}  # against 0 to 1 for evenness


@dataclass(frozen=True)
class Segment:
    """Times are seconds from the start of the recording. `audio_channel` counts from 1."""

    start: float
    end: float
    text: str
    audio_channel: int = 1


def timed_segments(
    window: Window, decoded: Decoded, speech: np.ndarray, decoder: Decoder
) -> Iterator[Segment]:
    tokens, text_of = decoded.tokens, decoder.tokenizer.decode
    if window.end - window.start <= LONGEST_SECONDS:
        yield Segment(window.start, window.end, text_of(tokens).strip())
        return
    voiced = np.flatnonzero(window.voiced)
    attention = _attention(np.array(decoded.queries), speech[voiced])
    bounds = [*monotonic_starts(attention), len(voiced)]
    # Only voiced frames take part, so a pause belongs to neither neighbour.
    starts = window.offset + voiced[np.minimum(bounds, len(voiced) - 1)] * FRAME_SECONDS
    ends = window.offset + (voiced[np.maximum(np.array(bounds) - 1, 0)] + 1) * FRAME_SECONDS
    pieces = [text_of([token]) for token in tokens]
    for first, last in pairwise([0, *_breaks(pieces, starts, 0, len(tokens)), len(tokens)]):
        start = max(float(starts[first]), window.start)
        end = min(max(float(ends[last]), start + FRAME_SECONDS), window.end)
        yield Segment(start, end, text_of(tokens[first:last]).strip())


def monotonic_starts(affinity: np.ndarray) -> list[int]:
    """Each token's first frame, on the best path through `affinity` (tokens, frames) in order."""
    totals = np.pad(affinity.cumsum(axis=1), ((0, 0), (1, 0)))
    best, entries = totals[0], []
    for total in totals[1:]:
        entries.append(best - total)
        best = total + np.maximum.accumulate(entries[-1])
    starts = [affinity.shape[1]]
    for entry in reversed(entries):
        starts.append(int(entry[: starts[-1] + 1].argmax()))
    return [0, *starts[:0:-1]]


def _attention(queries: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """(tokens, frames), standardised over tokens so that no frame draws them all."""
    total = np.zeros((len(queries), len(frames)))
    for logits in queries.swapaxes(0, 1) @ frames.T:
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        weights /= weights.sum(axis=1, keepdims=True)
        total += (weights - weights.mean(axis=0)) / (weights.std(axis=0) + 1e-9)
    return total


def _breaks(pieces: list[str], starts: np.ndarray, first: int, last: int) -> list[int]:
    """The tokens that begin new segments: after punctuation if possible, else near the middle."""
    begin, end = starts[first], starts[last]
    words = [
        at for at in range(first + 1, last) if pieces[at][:1] == " " and begin < starts[at] < end
    ]
    if end - begin <= LONGEST_SECONDS or not words:
        return []

    def worth(at: int) -> float:
        evenness = 2 * min(starts[at] - begin, end - starts[at]) / (end - begin)
        return BREAK_WORTH.get(pieces[at - 1][-1:], 0.0) + evenness

    best = max(words, key=worth)
    return [*_breaks(pieces, starts, first, best), best, *_breaks(pieces, starts, best, last)]
