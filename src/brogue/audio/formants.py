"""The first three formants, from the roots of a linear predictor."""

import numpy as np

from brogue.audio.mfcc import frame_blocks, pre_emphasise

LOWEST_HZ = 90  # roots below this follow the spectral tilt, not a resonance
WIDEST_HZ = 400  # nor do roots with a wider bandwidth
NEUTRAL_VOWEL_HZ = (500, 1500, 2500)  # stands in when a formant is never found


def autocorrelation(frames: np.ndarray, lags: int) -> np.ndarray:
    """Lags 0 to `lags` of each frame: (frames, window) -> (frames, lags + 1)."""
    from scipy.fft import irfft, next_fast_len, rfft

    size = next_fast_len(frames.shape[1] + lags, real=True)
    spectrum = rfft(frames, size)
    return irfft(spectrum * spectrum.conj(), size)[:, : lags + 1]


def predictor_roots(frames: np.ndarray, order: int) -> np.ndarray:
    """The poles (frames, order) of each frame's all-pole model."""
    correlation = autocorrelation(frames * np.hamming(frames.shape[1]), order)
    # A trace of white noise keeps the equations solvable for silence and pure tones.
    correlation[:, 0] = correlation[:, 0] * (1 + 1e-7) + 1e-20
    lag = np.abs(np.subtract.outer(np.arange(order), np.arange(order)))
    companion = np.tile(np.eye(order, k=-1), (len(frames), 1, 1))
    companion[:, 0] = np.linalg.solve(correlation[:, lag], correlation[:, 1:, None])[..., 0]
    return np.linalg.eigvals(companion)


def fill_gaps(track: np.ndarray, default: float) -> np.ndarray:
    """`track` with straight lines over its non-finite values."""
    found = np.flatnonzero(np.isfinite(track))
    if len(found) == 0:
        return np.full_like(track, default)
    return np.interp(np.arange(len(track)), found, track[found])


def formants(samples: np.ndarray, rate: int) -> np.ndarray:
    """F1 to F3 in Hz, shape (frames, 3)."""
    blocks = [np.empty((0, 3))]
    for block in frame_blocks(pre_emphasise(samples), rate):
        roots = predictor_roots(block, order=2 + rate // 1000)
        hertz = np.angle(roots) * rate / (2 * np.pi)
        sharp = np.abs(roots) > np.exp(-np.pi * WIDEST_HZ / rate)
        resonant = sharp & (hertz > LOWEST_HZ) & (roots.imag > 0)
        blocks.append(np.sort(np.where(resonant, hertz, np.inf), axis=1)[:, :3])
    tracks = zip(np.concatenate(blocks).T, NEUTRAL_VOWEL_HZ, strict=True)
    return np.column_stack([fill_gaps(*track) for track in tracks]).astype(np.float32)
