"""A trained route model, and its file."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from brogue.modelfiles.format import ModelFile, load_model, save_model
from brogue.routing.embedding import ENCODER_NAME
from brogue.routing.keywords import KeywordIndex
from brogue.routing.svm import Svm

KIND = "routing"


@dataclass(frozen=True)
class RouteModel:
    """`sharpness` turns scores into probabilities; a best score under `threshold` is unsure."""

    index: KeywordIndex
    svm: Svm
    sharpness: float
    threshold: float

    def score(self, text: str, embedding: np.ndarray) -> np.ndarray:
        return self.svm.score(embedding, self.index.cosines(text))

    def save(self, path: Path) -> None:
        metadata = {
            "encoder": ENCODER_NAME,
            "sharpness": self.sharpness,
            "threshold": self.threshold,
        }
        save_model(path, ModelFile(KIND, metadata, vars(self.index) | vars(self.svm)))

    @classmethod
    def load(cls, path: Path) -> "RouteModel":
        file = load_model(path, KIND)
        index = KeywordIndex(*(file.arrays[field.name] for field in fields(KeywordIndex)))
        svm = Svm(*(file.arrays[field.name] for field in fields(Svm)))
        return cls(index, svm, file.metadata["sharpness"], file.metadata["threshold"])
