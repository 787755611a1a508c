"""Named sets of acoustic features: audio in, one row per 10 ms of speech out."""

from dataclasses import dataclass

import numpy as np

from brogue.audio.clip import Audio
from brogue.audio.formants import formants
from brogue.audio.mfcc import HOP_SECONDS, WINDOW_SECONDS, deltas, log_energy, mfcc
from brogue.audio.pitch import pitch
from brogue.errors import BrogueError

FEATURES_VERSION = 1  # raised whenever a set's numbers change, so that caches are made again
FRAMES_PER_SECOND = round(1 / HOP_SECONDS)
SPEECH_RANGE_DB = 35  # frames further than this below the loudest are silence
QUIETEST_DBFS = -70  # and so are frames below this level, however quiet the recording


@dataclass(frozen=True)
class FeatureSet:
    """Audio is resampled to `rate` first, so that a file's bandwidth cannot pass for an accent."""

    cepstra: range
    deltas: bool = False
    energy: bool = True
    formants: bool = True
    pitch: bool = False
    normalised: bool = False  # zero mean and unit variance within each recording
    rate: int = 8000


FEATURE_SETS = {
    "mfcc12": FeatureSet(range(1, 13)),
    "mfcc13": FeatureSet(range(13)),
    "mfcc25": FeatureSet(range(25)),
    "mfcc39": FeatureSet(range(13), deltas=True),
    "mfcc39-wideband": FeatureSet(range(13), deltas=True, rate=16000),
    "mfcc39-pitch": FeatureSet(range(13), deltas=True, pitch=True),
    "bird26": FeatureSet(range(26), energy=False, formants=False),
    "normalised": FeatureSet(range(13), deltas=True, energy=False, formants=False, normalised=True),
}
DEFAULT_FEATURES = "normalised"


def feature_set(name: str) -> FeatureSet:
    if name not in FEATURE_SETS:
        raise BrogueError(f"there are no features '{name}'. Choose from {', '.join(FEATURE_SETS)}.")
    return FEATURE_SETS[name]


def feature_names(name: str) -> list[str]:
    """What each column of `extract_features` holds."""
    chosen = feature_set(name)
    prefixes = ("c", "Δc", "ΔΔc") if chosen.deltas else ("c",)
    return [
        *(f"{prefix}{n}" for prefix in prefixes for n in chosen.cepstra),
        *["energy"] * chosen.energy,
        *["F1", "F2", "F3"] * chosen.formants,
        *["log F0", "Δlog F0", "voicing"] * chosen.pitch,
    ]


def speech_mask(energy: np.ndarray, rate: int) -> np.ndarray:
    """Which frames are loud enough to be speech, from their `log_energy`."""
    level_dbfs = 10 * (energy - np.log(WINDOW_SECONDS * rate)) / np.log(10)
    return level_dbfs > max(level_dbfs.max(initial=-np.inf) - SPEECH_RANGE_DB, QUIETEST_DBFS)


def extract_features(audio: Audio, name: str = DEFAULT_FEATURES) -> np.ndarray:
    """Features (frames, columns) as float32. Silence is dropped, which may leave no frames."""
    chosen = feature_set(name)
    samples, rate = audio.resampled(chosen.rate).samples, chosen.rate
    energy = log_energy(samples, rate)
    speech = speech_mask(energy, rate)
    if not speech.any():
        return np.empty((0, len(feature_names(name))), np.float32)
    columns = [mfcc(samples, rate, chosen.cepstra.stop)[:, chosen.cepstra.start :]]
    if chosen.deltas:
        slope = deltas(columns[0])
        columns += [slope, deltas(slope)]
    if chosen.energy:
        columns.append(energy)
    if chosen.formants:
        columns.append(formants(samples, rate))
    if chosen.pitch:
        hertz, voicing = pitch(samples, rate)
        columns += [np.log(hertz), deltas(np.log(hertz)), voicing]
    # Silence goes last, so that no difference spans a splice.
    features = np.column_stack(columns)[speech]
    if chosen.normalised:
        features = (features - features.mean(axis=0)) / np.maximum(features.std(axis=0), 1e-3)
    return features.astype(np.float32)
