"""Telephone or wideband, from the spectrum: a file's rate says nothing once it is upsampled."""

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE
from brogue.hearing.mel import FFT_SAMPLES

VOICE_BAND = (1000, 3400)  # Hz; on any line, and above the hum and bass that vary by microphone
UPPER_BAND = (4800, 7500)  # Hz; clear of the images that resamplers leave just above 4 kHz
WIDEBAND_RATIO = 10 ** (-39 / 10)  # the dullest microphones give -36 dB, telephones under -41
NOISE_MARGIN = 2.0  # steady noise seldom reaches this multiple of its floor
MIRROR_CORRELATION = 0.5  # real speech gives about 0, and an image nearly 1


def band_energies(power: np.ndarray) -> np.ndarray:
    """The energy of a spectrogram (frames, 201) in the two bands, less steady noise and images."""
    upper = 0.0 if _mirrors_lower_band(power) else _changing_energy(power[:, _bins(UPPER_BAND)])
    return np.array([_changing_energy(power[:, _bins(VOICE_BAND)]), upper])


def channel_name(energies: np.ndarray) -> str:
    return "wideband" if energies[1] > WIDEBAND_RATIO * energies[0] else "telephone"


def _bins(band: tuple[int, int]) -> slice:
    return slice(*(hertz * FFT_SAMPLES // WIDEBAND_RATE for hertz in band))


def _changing_energy(power: np.ndarray) -> float:
    energy = power.sum(axis=1, dtype=np.float64)
    floor = np.quantile(energy[energy > 0], 0.25) if energy.any() else 0.0
    return float(np.maximum(energy - NOISE_MARGIN * floor, 0).sum())


def _mirrors_lower_band(power: np.ndarray) -> bool:
    """Upsampling by repeating or interpolating samples reflects the spectrum about 4 kHz."""
    loud = np.log(power[power.sum(axis=1) >= power.sum(axis=1).mean()] + 1e-12)
    detail = np.diff(loud, axis=1)
    upper, mirrored = detail[:, _bins(UPPER_BAND)], -detail[:, ::-1][:, _bins(UPPER_BAND)]
    spread = np.sqrt(np.square(upper).sum() * np.square(mirrored).sum())
    return bool((upper * mirrored).sum() > MIRROR_CORRELATION * spread)
