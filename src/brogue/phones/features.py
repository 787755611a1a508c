"""Sahraeian's 39 features: energy, 12 cepstra, and their first and second differences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE
from brogue.audio.mfcc import deltas, log_energy, mfcc
from brogue.methods.scaling import mean_and_deviation

BANDS_HZ = {"telephone": (200.0, 3700.0), "wideband": (60.0, 7600.0)}  # of 8 and 16 kHz audio
STATIC_FEATURES = 13
DITHER = 1e-4  # RMS, 54 dB under levelled speech; no Gaussian could model exact zeros
LOUD_ENERGY = -5.0  # nats; 21 dB under an average frame of levelled speech
PRIOR_FRAMES = 50  # one word says little about the microphone, and much about its own vowel


@dataclass(frozen=True)
class Normaliser:
    """Takes out a stretch's own cepstral mean, adds differences, and standardises."""

    speech_mean: np.ndarray  # (13,) over the loud frames of training
    mean: np.ndarray  # (39,)
    scale: np.ndarray  # (39,)

    def __call__(self, cepstra: np.ndarray) -> np.ndarray:
        """(T, 13) -> (T, 39)"""
        return (_dynamic(cepstra, self.speech_mean) - self.mean) * self.scale

    @classmethod
    def fit(cls, stretches: Sequence[np.ndarray]) -> Normaliser:
        speech_mean = mean_and_deviation(map(_loud, stretches))[0].astype(np.float32)
        mean, deviation = mean_and_deviation(_dynamic(each, speech_mean) for each in stretches)
        return cls(speech_mean, mean.astype(np.float32), (1 / deviation).astype(np.float32))


def sounding(samples: np.ndarray) -> slice:
    """All but the zeros that pad a stretch of speech."""
    heard = samples != 0
    if not heard.any():
        return slice(0, 0)
    return slice(int(heard.argmax()), len(heard) - int(heard[::-1].argmax()))


def cepstra_of(samples: np.ndarray, channel: str) -> np.ndarray:
    """Levelled samples at 16 kHz -> (T, 13), energy first, one frame per 10 ms that is sounding."""
    samples = samples[sounding(samples)]
    samples = samples + np.resize(_dither(), len(samples))
    cepstra = mfcc(samples, WIDEBAND_RATE, STATIC_FEATURES, BANDS_HZ[channel])
    cepstra[:, 0] = log_energy(samples, WIDEBAND_RATE)
    return cepstra


@cache
def _dither() -> np.ndarray:
    return np.random.default_rng(0).normal(0, DITHER, WIDEBAND_RATE).astype(np.float32)


def _loud(cepstra: np.ndarray) -> np.ndarray:
    return cepstra[cepstra[:, 0] > LOUD_ENERGY]


def _dynamic(cepstra: np.ndarray, speech_mean: np.ndarray) -> np.ndarray:
    loud = _loud(cepstra)
    static = cepstra - (loud.sum(axis=0) + PRIOR_FRAMES * speech_mean) / (len(loud) + PRIOR_FRAMES)
    slopes = deltas(static)
    return np.concatenate([static, slopes, deltas(slopes)], axis=1, dtype=np.float32)
