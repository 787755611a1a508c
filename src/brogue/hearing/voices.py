"""Who is speaking, from the encoder's early layers. It is a hint, too weak to guard anything."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from brogue.errors import BrogueError
from brogue.hearing.encoder import Encoding
from brogue.modelfiles.bundled import BUNDLED_FOLDER
from brogue.modelfiles.format import (
    ModelFile,
    check_shapes,
    check_type,
    damage_named,
    expect,
    from_bytes,
    load_model,
    to_bytes,
)

MIN_ENROLMENT_SECONDS = 6.0  # of speech: about three sentences
MIN_TEST_SECONDS = 1.5  # of speech; the thresholds were not set for less


@dataclass(frozen=True, eq=False)
class Voice:
    """Raw statistics, so that more speech adds on and a later voice model can read them too."""

    moments: np.ndarray  # (2, features): the means of the activity and of its square
    seconds: float
    weights: str  # the digest of the encoder that heard it

    @classmethod
    def of(cls, encoding: Encoding) -> Voice:
        return cls(encoding.moments, encoding.window.speech_seconds, encoding.encoder.model.weights)

    def __add__(self, other: Voice) -> Voice:
        if other.weights != self.weights:
            raise BrogueError("that voice was enrolled with another --model. Enrol it again.")
        seconds = self.seconds + other.seconds
        total = self.moments * self.seconds + other.moments * other.seconds
        return Voice(total / seconds, seconds, self.weights)

    @property
    def features(self) -> np.ndarray:
        """Each unit's mean. Its spread tells more of the words and the mood than of the voice."""
        return self.moments[0]

    @cached_property
    def direction(self) -> np.ndarray:
        return voice_model(self.weights).direction(self.features)

    def likeness(self, other: Voice) -> float:
        """From -1 to 1. Voices heard by different encoders cannot be compared."""
        return float(self.direction @ other.direction) if self.weights == other.weights else -1.0

    def to_bytes(self) -> bytes:
        facts = {"seconds": self.seconds, "weights": self.weights}
        return to_bytes(ModelFile("voice", facts, {"moments": self.moments}))

    @classmethod
    def from_bytes(cls, stored: bytes) -> Voice:
        file = from_bytes(stored, "voice")
        with damage_named("the stored voice"):
            voice = cls(file.arrays["moments"], **file.metadata)
            check_type(voice, cls)
            check_shapes((voice.moments, "MF"), M=2)
            expect(voice.seconds > 0)
            return voice


@dataclass(frozen=True, eq=False)
class VoiceModel:
    """A likeness above `likely` makes a good guess; impostors seldom pass `strict`."""

    centre: np.ndarray  # (layers, width), of the last early layers
    projection: np.ndarray  # (layers, width, dimensions)
    likely: float = 0.0
    strict: float = 0.0

    def direction(self, features: np.ndarray) -> np.ndarray:
        """A unit vector, in which each layer has an equal part."""
        lead = features.shape[:-1]
        layers = features[..., -self.centre.size :].reshape(*lead, *self.centre.shape)
        projected = np.einsum("...lw,lwd->...ld", layers - self.centre, self.projection)
        projected /= np.linalg.norm(projected, axis=-1, keepdims=True) * np.sqrt(len(self.centre))
        return projected.reshape(*lead, -1)


def bundled_voice_path(model_name: str) -> Path:
    return BUNDLED_FOLDER / f"voices-{model_name}.safetensors"


@cache
def voice_model(weights: str) -> VoiceModel:
    for path in BUNDLED_FOLDER.glob(bundled_voice_path("*").name):
        file = load_model(path, "voices")
        if file.metadata["encoder"]["weights"] == weights:
            projection = file.arrays["projection"].astype(np.float32)
            return VoiceModel(file.arrays["centre"], projection, **file.metadata["thresholds"])
    raise BrogueError(
        "voices can be told apart only with the model `small`. Choose it with --model."
    )


def identify[Name](voice: Voice, enrolled: Mapping[Name, Voice]) -> Name | None:
    """The likeliest of the enrolled, or None for a stranger or too little speech."""
    scores = {name: voice.likeness(other) for name, other in enrolled.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or voice.seconds < MIN_TEST_SECONDS:
        return None
    return best if scores[best] >= voice_model(voice.weights).likely else None


def verified(voice: Voice, enrolled: Voice) -> bool:
    enough = voice.seconds >= MIN_TEST_SECONDS and enrolled.seconds >= MIN_ENROLMENT_SECONDS
    return enough and voice.likeness(enrolled) >= voice_model(voice.weights).strict
