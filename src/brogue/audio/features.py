"""Named sets of acoustic features: audio in, one row per 10 ms of speech out."""

from dataclasses import dataclass

import numpy as np

from brogue.audio.clip import TELEPHONE_RATE, WIDEBAND_RATE, Audio
from brogue.audio.formants import formants
from brogue.audio.mfcc import WINDOW_SECONDS, deltas, log_energy, mfcc, trajectories
from brogue.audio.pitch import VOICED, pitch
from brogue.errors import BrogueError

FEATURES_VERSION = 2  # raised whenever a set's numbers change, so that caches are made again
QUIETEST_DBFS = -70  # frames below this level are silence, however quiet the recording
LEAST_DEVIATION = 1e-3  # keeps a steady feature from being blown up into noise


@dataclass(frozen=True)
class CepstralSet:
    """The papers' features: cepstra, then optionally their deltas, energy, formants and pitch.

    Audio is resampled to `rate` first, so that a file's bandwidth cannot pass for an accent.
    """

    cepstra: range
    deltas: bool = False
    energy_and_formants: bool = True
    pitch: bool = False
    rate: int = TELEPHONE_RATE
    range_db: float = 35  # frames further than this below the loudest are silence

    @property
    def names(self) -> list[str]:
        prefixes = ("c", "Δc", "ΔΔc") if self.deltas else ("c",)
        return [
            *(f"{prefix}{n}" for prefix in prefixes for n in self.cepstra),
            *["energy", "F1", "F2", "F3"] * self.energy_and_formants,
            *["log F0", "Δlog F0", "voicing"] * self.pitch,
        ]

    def extract(self, samples: np.ndarray, speech: np.ndarray) -> np.ndarray:
        columns = [mfcc(samples, self.rate, self.cepstra.stop)[:, self.cepstra.start :]]
        if self.deltas:
            slope = deltas(columns[0])
            columns += [slope, deltas(slope)]
        if self.energy_and_formants:
            columns += [log_energy(samples, self.rate), formants(samples, self.rate)]
        if self.pitch:
            hertz, voicing = pitch(samples, self.rate)
            columns += [np.log(hertz), deltas(np.log(hertz)), voicing]
        return np.column_stack(columns)[speech]


@dataclass(frozen=True)
class TrajectorySet:
    """How the broad spectrum and the pitch move through a syllable or two, without the voice.

    Voices and microphones differ more than accents do, and a few speakers cannot average them
    out. So the filters are stretched to the vocal tract, whose length is guessed from the pitch;
    the finer cepstra, which describe the speaker, are left out; and each recording is standardised.
    The numbers were chosen on the Speech Accent Archive's training speakers.
    """

    cepstra: int = 7
    reach: int = 20  # frames on either side
    terms: int = 7
    top_hz: float = 3350  # of the filters, for a voice of `middle_pitch_hz`
    middle_pitch_hz: float = 160
    stretch: float = 0.35  # formants rise as about this power of a speaker's pitch
    rate: int = TELEPHONE_RATE
    range_db: float = 25  # quieter frames are mostly the room

    @property
    def names(self) -> list[str]:
        tracks = [*(f"c{n}" for n in range(self.cepstra)), "log F0", "voicing"]
        return [f"{track} term {term}" for track in tracks for term in range(self.terms)]

    def extract(self, samples: np.ndarray, speech: np.ndarray) -> np.ndarray:
        hertz, voicing = pitch(samples, self.rate)
        voiced = speech & (voicing > VOICED)
        usual_hz = np.median(hertz[voiced]) if voiced.any() else self.middle_pitch_hz
        top_hz = self.top_hz * float(usual_hz / self.middle_pitch_hz) ** self.stretch
        cepstra = mfcc(samples, self.rate, self.cepstra, (0, min(top_hz, self.rate / 2)))
        tracks = np.column_stack([cepstra, np.log(hertz), voicing])
        paths = trajectories(tracks, self.reach, self.terms)[speech]
        deviations = np.maximum(paths.std(axis=0, dtype=np.float64), LEAST_DEVIATION)
        return (paths - paths.mean(axis=0, dtype=np.float64)) / deviations


FEATURE_SETS: dict[str, CepstralSet | TrajectorySet] = {
    "mfcc12": CepstralSet(range(1, 13)),
    "mfcc13": CepstralSet(range(13)),
    "mfcc25": CepstralSet(range(25)),
    "mfcc39": CepstralSet(range(13), deltas=True),
    "mfcc39-wideband": CepstralSet(range(13), deltas=True, rate=WIDEBAND_RATE),
    "mfcc39-pitch": CepstralSet(range(13), deltas=True, pitch=True),
    "bird26": CepstralSet(range(26), energy_and_formants=False),
    "trajectories": TrajectorySet(),
}
DEFAULT_FEATURES = "trajectories"


def feature_set(name: str) -> CepstralSet | TrajectorySet:
    if name not in FEATURE_SETS:
        raise BrogueError(f"there are no features '{name}'. Choose from {', '.join(FEATURE_SETS)}.")
    return FEATURE_SETS[name]


def feature_names(name: str) -> list[str]:
    """What each column of `extract_features` holds."""
    return feature_set(name).names


def speech_mask(samples: np.ndarray, rate: int, range_db: float) -> np.ndarray:
    """Which frames are loud enough to be speech."""
    level_dbfs = 10 * (log_energy(samples, rate) - np.log(WINDOW_SECONDS * rate)) / np.log(10)
    return level_dbfs > max(level_dbfs.max(initial=-np.inf) - range_db, QUIETEST_DBFS)


def extract_features(audio: Audio, name: str = DEFAULT_FEATURES) -> np.ndarray:
    """Features (frames, columns) as float32. Silence is dropped, which may leave no frames.

    It is dropped last, so that no difference over time spans a splice.
    """
    chosen = feature_set(name)
    samples = audio.resampled(chosen.rate).samples
    speech = speech_mask(samples, chosen.rate, chosen.range_db)
    if not speech.any():
        return np.empty((0, len(chosen.names)), np.float32)
    return chosen.extract(samples, speech).astype(np.float32)
