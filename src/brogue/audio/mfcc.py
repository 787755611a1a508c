"""Mel-frequency cepstra and their differences over time (Ullah 2009, 2.3 and appendix A)."""

from collections.abc import Iterator
from functools import cache

import numpy as np

WINDOW_SECONDS = 0.02  # both papers' frame length
HOP_SECONDS = 0.01  # the thesis's 50% overlap
PRE_EMPHASIS = 0.95  # the thesis's coefficient
FILTERS = 26  # the fewest that give Bird's 26 cepstra
POWER_FLOOR = 1e-10  # under the noise of 16-bit samples; keeps digital silence finite
BLOCK_FRAMES = 512  # a block's spectra stay in the CPU's cache


def frame_blocks(
    samples: np.ndarray, rate: int, window_seconds: float = WINDOW_SECONDS
) -> Iterator[np.ndarray]:
    """Views (frames, window) of `samples`. Longer windows keep the usual count and centres."""
    usual, window = round(WINDOW_SECONDS * rate), round(window_seconds * rate)
    if len(samples) < usual:
        return
    if extra := window - usual:
        samples = np.pad(samples, (extra // 2, extra - extra // 2))
    frames = np.lib.stride_tricks.sliding_window_view(samples, window)[:: round(HOP_SECONDS * rate)]
    for start in range(0, len(frames), BLOCK_FRAMES):
        yield frames[start : start + BLOCK_FRAMES]


def pre_emphasise(samples: np.ndarray) -> np.ndarray:
    emphasised = samples.astype(np.float32)
    emphasised[1:] -= np.float32(PRE_EMPHASIS) * samples[:-1]
    return emphasised


def mel_filters(rate: int, fft_size: int, low_hz: float, high_hz: float) -> np.ndarray:
    """Triangles (bins, FILTERS), evenly spaced in mel."""
    low, high = 2595 * np.log10(1 + np.array([low_hz, high_hz]) / 700)
    edges = 700 * (10 ** (np.linspace(low, high, FILTERS + 2) / 2595) - 1)
    hertz = np.fft.rfftfreq(fft_size, 1 / rate)[:, None]
    rising = (hertz - edges[:-2]) / (edges[1:-1] - edges[:-2])
    falling = (edges[2:] - hertz) / (edges[2:] - edges[1:-1])
    return np.maximum(0, np.minimum(rising, falling)).astype(np.float32)


@cache
def cosine_basis(count: int) -> np.ndarray:
    """The unnormalised DCT-II (FILTERS, count)."""
    angles = np.outer(2 * np.arange(FILTERS) + 1, np.arange(count)) * np.pi / (2 * FILTERS)
    return np.cos(angles).astype(np.float32)


def mfcc(
    samples: np.ndarray, rate: int, count: int, band_hz: tuple[float, float] | None = None
) -> np.ndarray:
    """Cepstra c0 to c(count-1), shape (frames, count), over `band_hz` or the whole spectrum."""
    from brogue.audio.filterbank import filter_powers

    window = np.hamming(round(WINDOW_SECONDS * rate)).astype(np.float32)
    fft_size = 1 << (len(window) - 1).bit_length()
    filters = mel_filters(rate, fft_size, *(band_hz or (0, rate / 2)))
    cepstra = [np.empty((0, count), np.float32)]
    step = BLOCK_FRAMES * round(HOP_SECONDS * rate)
    for start in range(0, len(samples) - len(window) + 1, step):
        history = min(start, 1)  # the sample that pre-emphasis looks back at
        piece = pre_emphasise(samples[start - history : start + step + len(window)])[history:]
        block = next(frame_blocks(piece, rate))
        power = filter_powers(block, window, filters).clip(POWER_FLOOR, np.inf)
        cepstra.append(np.log(power, out=power) @ cosine_basis(count))
    return np.concatenate(cepstra)


def log_energy(samples: np.ndarray, rate: int) -> np.ndarray:
    """The natural log of each frame's sum of squares, shape (frames,)."""
    sums = [np.einsum("tn,tn->t", block, block) for block in frame_blocks(samples, rate)]
    return np.log(np.maximum(np.concatenate([np.empty(0, np.float32), *sums]), POWER_FLOOR))


def shifted(features: np.ndarray, offset: int) -> np.ndarray:
    """Row t holds frame t + offset; the first and last frames repeat beyond the ends."""
    return features[np.clip(np.arange(len(features)) + offset, 0, len(features) - 1)]


def deltas(features: np.ndarray, reach: int = 2) -> np.ndarray:
    """The least-squares slope over time through `reach` frames on either side."""
    steps = range(1, reach + 1)
    rise = np.sum([n * (shifted(features, n) - shifted(features, -n)) for n in steps], axis=0)
    return rise / (2 * sum(n * n for n in steps))


def trajectories(features: np.ndarray, reach: int, terms: int) -> np.ndarray:
    """The first `terms` cosine terms of each feature's path through `reach` frames on either side.

    (frames, D) -> (frames, D * terms), feature by feature.
    """
    span = 2 * reach + 1
    angles = np.outer(np.arange(span) + 0.5, np.arange(terms)) * np.pi / span
    basis = (np.cos(angles) * np.hamming(span)[:, None]).astype(np.float32)
    padded = np.pad(features.astype(np.float32), ((reach, reach), (0, 0)), "edge")
    paths = np.lib.stride_tricks.sliding_window_view(padded, span, axis=0)
    starts = range(0, len(paths), BLOCK_FRAMES)
    terms_by_block = [paths[at : at + BLOCK_FRAMES].reshape(-1, span) @ basis for at in starts]
    return np.concatenate(terms_by_block).reshape(len(features), -1)
