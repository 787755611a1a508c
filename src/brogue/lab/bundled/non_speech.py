"""Synthetic sounds of a telephone line that are not speech."""

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE, Audio

KINDS = ("noise", "tones", "hum", "melody", "clicks")


def non_speech(kind: str, seconds: float, random: np.random.Generator) -> Audio:
    times = np.arange(int(seconds * WIDEBAND_RATE)) / WIDEBAND_RATE
    beat = random.uniform(0.15, 1.2)
    gate = times % beat < beat * random.uniform(0.3, 1.3)
    if kind == "noise":
        colour = np.ones(int(random.integers(1, 12)))
        sound: np.ndarray = gate * np.convolve(random.standard_normal(len(times)), colour, "same")
    elif kind == "tones":
        sound = gate * np.sin(2 * np.pi * random.uniform(350, 1500, (2, 1)) * times).sum(axis=0)
    elif kind == "hum":
        sound = _harmonics(2 * np.pi * random.choice([50, 60, 100, 120]) * times, 30, random)
    elif kind == "melody":
        sound = sum((_voice_of_melody(times, beat, random) for _ in range(2)), np.zeros(len(times)))
    else:
        sound = 1.0 * (random.random(len(times)) < 1e-3)
    return Audio(sound * random.uniform(0.05, 0.5) / max(np.abs(sound).max(), 1e-9), WIDEBAND_RATE)


def _voice_of_melody(times: np.ndarray, beat: float, random: np.random.Generator) -> np.ndarray:
    beat /= random.integers(1, 3)
    notes = random.uniform(100, 400) * 2 ** (random.integers(0, 13, int(times[-1] / beat) + 1) / 12)
    vibrato = 1 + random.uniform(0, 0.02) * np.sin(2 * np.pi * 6 * times)
    phase = 2 * np.pi * np.cumsum(notes[(times / beat).astype(int)] * vibrato) / WIDEBAND_RATE
    return _harmonics(phase, 8, random) * np.exp(-(times % beat) * random.uniform(0, 8))


def _harmonics(phase: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    orders = np.arange(1, count + 1)[:, None]
    return (np.sin(orders * phase) * random.random((count, 1)) / orders).sum(axis=0)
