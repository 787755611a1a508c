"""An accent model: any classifier, the features that it reads, and its calibration."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from brogue.errors import BrogueError
from brogue.hearing.encoder import Encoder, Encoding, described
from brogue.hearing.features import window_features
from brogue.methods.base import SequenceClassifier
from brogue.methods.calibration import Calibration
from brogue.methods.registry import export_method, import_method
from brogue.modelfiles.bundled import BUNDLED_FOLDER
from brogue.modelfiles.format import (
    ModelFile,
    check_type,
    damage_named,
    expect,
    load_model,
    save_model,
)
from brogue.verdict import Verdict

BUNDLED = ("default", "open")
NO_ACCENT = "none"


@dataclass(frozen=True)
class Evidence:
    """Scores summed over seconds of speech. Evidence from more speech is simply added."""

    total: np.ndarray | float = 0.0
    seconds: float = 0.0

    def __add__(self, other: Evidence) -> Evidence:
        return Evidence(self.total + other.total, self.seconds + other.seconds)


@dataclass(frozen=True)
class AccentModel:
    """`encoder` is the `Encoder.identity` that it was trained on, or None for acoustic features.

    `card` holds free-form facts about the training: data, licence, figures.
    """

    method: SequenceClassifier
    features: str
    calibration: Calibration
    encoder: Mapping[str, str] | None = None
    card: Mapping[str, Any] = field(default_factory=dict)

    @property
    def labels(self) -> list[str]:
        classes = self.method.classes_.tolist()
        return classes[:-1] if self.calibration.unlisted else classes

    def evidence(self, encoding: Encoding) -> Evidence:
        rows = window_features(self.features, encoding.window, encoding)
        if not len(rows):
            return Evidence()
        seconds = encoding.window.speech_seconds
        return Evidence(self.method.decision_function([rows])[0] * seconds, seconds)

    def verdict(self, evidence: Evidence) -> Verdict | None:
        """None without speech."""
        if not evidence.seconds:
            return None
        scores = np.atleast_2d(evidence.total / evidence.seconds)
        seconds = np.array([evidence.seconds])
        probabilities = self.calibration.probabilities(scores, seconds)[0]
        return Verdict.of(self.labels, probabilities, self.calibration.sure(scores, seconds)[0])

    def check_encoder(self, encoder: Encoder) -> None:
        if self.encoder is not None:
            encoder.check(self.encoder, "the accent model", "brogue train")

    def save(self, path: Path) -> None:
        method, arrays = export_method(self.method)
        metadata = {
            "method": method,
            "features": self.features,
            "calibration": asdict(self.calibration),
            "encoder": self.encoder and dict(self.encoder),
            "card": dict(self.card),
        }
        save_model(path, ModelFile("accent", metadata, arrays))

    @classmethod
    def load(cls, path: Path) -> AccentModel:
        file = load_model(path, "accent")
        with damage_named(path):
            facts = file.metadata
            try:
                method = import_method(facts["method"], file.arrays)
            except BrogueError as error:  # It would not name the file.
                raise ValueError from error
            calibration = Calibration(**facts["calibration"])
            model = cls(method, facts["features"], calibration, facts["encoder"], facts["card"])
            check_type(model, cls)
            check_type([*model.labels, model.card.get("method", "")], list[str])
            check_type(model.card.get("trained_on", []), list[str])
            expect(calibration.half_seconds >= 0)
            model.verdict(Evidence(np.zeros(len(method.classes_)), 1))
            return model


def bundled_path(name: str, model_name: str) -> Path:
    return BUNDLED_FOLDER / f"accent-{name}-{model_name}.safetensors"


def emotion_path(model_name: str) -> Path:
    return BUNDLED_FOLDER / f"emotion-{model_name}.safetensors"


def find_emotion_model(encoder: Encoder) -> AccentModel:
    """The same kind of head, with emotions for labels."""
    return _bundled(emotion_path("*"), encoder, "emotion", "Choose --model small.")


def find_accent_model(choice: str | Path, encoder: Encoder) -> AccentModel:
    """`choice` is a bundled model's name or a file. The result suits `encoder`."""
    if choice in BUNDLED:
        remedy = "Train one with `brogue train`, and pass it as --accent-model."
        model = _bundled(bundled_path(str(choice), "*"), encoder, "accent", remedy)
    elif Path(choice).is_file():
        model = AccentModel.load(Path(choice))
    else:
        raise BrogueError(
            f"there is no accent model '{choice}'. "
            f"Give {', '.join(BUNDLED)} or a file from `brogue train`."
        )
    model.check_encoder(encoder)
    return model


def _bundled(pattern: Path, encoder: Encoder, what: str, remedy: str) -> AccentModel:
    for model in map(AccentModel.load, sorted(pattern.parent.glob(pattern.name), reverse=True)):
        if model.encoder and encoder.matches(model.encoder):
            return model
    raise BrogueError(
        f"no bundled {what} model was trained on {described(encoder.identity)}. {remedy}"
    )
