"""Telephone or wideband, from the spectrum: a file's rate says nothing once it is upsampled."""

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE
from brogue.hearing.mel import FFT_SAMPLES

VOICE_BAND = (1000, 3400)  # Hz; on any line, and above the hum and bass that vary by microphone
UPPER_BAND = (4800, 7500)  # Hz; clear of the images that resamplers leave just above 4 kHz
WIDEBAND_RATIO = 10 ** (-37 / 10)
NOISE_MARGIN = 2.0  # steady noise seldom reaches this multiple of its floor


def band_energies(power: np.ndarray) -> np.ndarray:
    """The energy of a spectrogram (frames, 201) in the two bands, less any steady noise."""
    energies = []
    for band in (VOICE_BAND, UPPER_BAND):
        low, high = (hertz * FFT_SAMPLES // WIDEBAND_RATE for hertz in band)
        energy = power[:, low:high].sum(axis=1, dtype=np.float64)
        floor = np.quantile(energy[energy > 0], 0.25) if energy.any() else 0.0
        energies.append(np.maximum(energy - NOISE_MARGIN * floor, 0).sum())
    return np.array(energies)


def channel_name(energies: np.ndarray) -> str:
    return "wideband" if energies[1] > WIDEBAND_RATIO * energies[0] else "telephone"
