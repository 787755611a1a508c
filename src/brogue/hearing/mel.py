"""Whisper's log-mel spectrogram."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from brogue.audio.clip import WIDEBAND_RATE

FFT_SAMPLES, HOP_SAMPLES = 400, 160
DYNAMIC_RANGE = 8.0  # powers of ten kept below the loudest bin
_HANN = np.hanning(FFT_SAMPLES + 1)[:-1].astype(np.float32)


def power_spectrum(samples: np.ndarray) -> np.ndarray:
    """(samples,) at 16 kHz to (samples // 160, 201)."""
    padded = np.pad(samples, FFT_SAMPLES // 2, mode="reflect")
    spectrum = np.fft.rfft(sliding_window_view(padded, FFT_SAMPLES)[:-1:HOP_SAMPLES] * _HANN)
    return spectrum.real**2 + spectrum.imag**2


def log_mel(power: np.ndarray, bands: int) -> np.ndarray:
    """(frames, 201) to (bands, frames)."""
    # einsum stays off BLAS, whose threads would round differently and escape --threads.
    filtered = [
        np.einsum("tf,f->t", power[:, first : first + len(weights)], weights)
        for first, weights in _filters(bands)
    ]
    logs = np.log10(np.maximum(filtered, np.float32(1e-10)))
    return (np.maximum(logs, logs.max() - DYNAMIC_RANGE) + 4) / 4


@cache
def _filters(bands: int) -> list[tuple[int, np.ndarray]]:
    """Slaney's triangles of equal area, each as its first bin and its weights."""
    knee, hertz_per_mel, log_step = 15.0, 200 / 3, np.log(6.4) / 27
    mels = np.linspace(0, knee + np.log(WIDEBAND_RATE / 2 / 1000) / log_step, bands + 2)
    edges = np.where(mels < knee, mels * hertz_per_mel, 1000 * np.exp((mels - knee) * log_step))
    hertz = np.fft.rfftfreq(FFT_SAMPLES, 1 / WIDEBAND_RATE)
    filters = []
    for low, middle, high in sliding_window_view(edges, 3):
        triangle = np.interp(hertz, [low, middle, high], [0, 2 / (high - low), 0])
        filters.append((int(np.argmax(triangle > 0)), triangle[triangle > 0].astype(np.float32)))
    return filters
