"""Pitch and voicing by normalised autocorrelation."""

import numpy as np

from brogue.audio.formants import autocorrelation, fill_gaps
from brogue.audio.mfcc import frame_blocks

LOWEST_HZ, HIGHEST_HZ = 60, 400  # the range of adult speech
WINDOW_SECONDS = 3 / LOWEST_HZ  # three of the longest periods
VOICED = 0.5  # correlation above which a frame's pitch is believed
OCTAVE_COST = 0.05  # per octave of lag: every multiple of the period correlates as well
TYPICAL_HZ = 150  # stands in when no frame is voiced


def pitch(samples: np.ndarray, rate: int) -> tuple[np.ndarray, np.ndarray]:
    """Each frame's pitch in Hz, interpolated where unvoiced, and its voicing from 0 to 1."""
    lags = np.arange(rate // HIGHEST_HZ, rate // LOWEST_HZ + 1)
    window = np.hanning(round(WINDOW_SECONDS * rate)).astype(np.float32)
    taper = autocorrelation(window[None], lags[-1] + 1)[0]
    periods, strengths = [np.empty(0)], [np.empty(0)]
    for block in frame_blocks(samples, rate, WINDOW_SECONDS):
        centred = block - block.mean(axis=1, keepdims=True)
        curve = autocorrelation(centred * window, lags[-1] + 1) / taper
        curve /= np.maximum(curve[:, :1], 1e-20)
        peak = (curve[:, lags] >= curve[:, lags - 1]) & (curve[:, lags] > curve[:, lags + 1])
        merit = np.where(peak, curve[:, lags] - OCTAVE_COST * np.log2(lags), -np.inf)
        best = lags[merit.argmax(axis=1)]
        before, top, after = (curve[np.arange(len(best)), best + step] for step in (-1, 0, 1))
        bend = np.minimum(before - 2 * top + after, -1e-12)
        periods.append(best + np.clip(0.5 * (before - after) / bend, -0.5, 0.5))
        strengths.append(np.clip(top, 0, 1) * peak.any(axis=1))
    voicing = np.concatenate(strengths)
    hertz = np.where(voicing > VOICED, rate / np.concatenate(periods), np.nan)
    return fill_gaps(hertz, TYPICAL_HZ).astype(np.float32), voicing.astype(np.float32)
