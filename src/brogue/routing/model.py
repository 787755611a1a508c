"""A trained route model, and its file."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from brogue.modelfiles.format import ModelFile, load_model, save_model
from brogue.routing.embedding import ENCODER_NAME
from brogue.routing.keywords import KeywordIndex
from brogue.routing.likeness import Landmarks

KIND = "routing"
# Score per unit of cosine to a destination's mean. With few examples the SVM's scores are all
# low, and this keeps a request's topic counting.
TOPIC_WEIGHT = 0.2


@dataclass(frozen=True)
class Scores:
    """What the model makes of one text. `small_talk` runs from 0 to 1."""

    destinations: np.ndarray
    small_talk: float


@dataclass(frozen=True)
class Scorer:
    """Gives about 1 for a destination's own examples, and about 0 for unrelated text."""

    weights: np.ndarray  # (destinations, landmarks)
    topics: np.ndarray  # (destinations, width)

    def score(self, kernel: np.ndarray, embedding: np.ndarray) -> np.ndarray:
        topic = np.vecdot(self.topics, embedding[-1])
        return np.vecdot(self.weights, kernel) + TOPIC_WEIGHT * topic


@dataclass(frozen=True)
class RouteModel:
    """`sharpness` turns scores into probabilities; a best score under `threshold` is unsure."""

    landmarks: Landmarks
    scorer: Scorer
    small_talk: np.ndarray  # (landmarks,): the weights of an SVM that tells it from requests
    sharpness: float
    threshold: float

    def score(self, text: str, embedding: np.ndarray) -> Scores:
        kernel = self.landmarks.kernel(text, embedding)
        small_talk = min(max(float(np.vecdot(self.small_talk, kernel)), 0), 1)
        return Scores(self.scorer.score(kernel, embedding), small_talk)

    def save(self, path: Path) -> None:
        facts = {"encoder": ENCODER_NAME, "sharpness": self.sharpness, "threshold": self.threshold}
        arrays = {"centre": self.landmarks.centre, "points": self.landmarks.points}
        arrays |= vars(self.landmarks.index) | vars(self.scorer) | {"small_talk": self.small_talk}
        save_model(path, ModelFile(KIND, facts, arrays))

    @classmethod
    def load(cls, path: Path) -> RouteModel:
        file = load_model(path, KIND)
        arrays = file.arrays
        index = KeywordIndex(*(arrays[field.name] for field in fields(KeywordIndex)))
        return cls(
            Landmarks(arrays["centre"], arrays["points"], index),
            Scorer(arrays["weights"], arrays["topics"]),
            arrays["small_talk"],
            file.metadata["sharpness"],
            file.metadata["threshold"],
        )
