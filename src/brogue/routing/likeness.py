"""The SVM's kernel: how alike a text is, in meaning and in wording, to each training text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from brogue.routing.embedding import unit
from brogue.routing.keywords import KeywordIndex

# These were chosen on spare training rows of BANKING77 and CLINC150.
LAYER_SHARES = np.array([0.2, 0.2, 0.6], np.float32)  # of the likeness in meaning
WORDING_SHARE = 0.1  # of the whole likeness
KERNEL_SHARPNESS = 2.0


@dataclass(frozen=True)
class Landmarks:
    """The training texts that may be support vectors."""

    centre: np.ndarray  # (layers, width)
    points: np.ndarray  # (landmarks, layers * width)
    index: KeywordIndex

    @classmethod
    def of(cls, texts: Sequence[str], embeddings: np.ndarray) -> Landmarks:
        centre = embeddings.mean(axis=0)
        return cls(centre, _points(embeddings - centre), KeywordIndex.of(texts))

    def kernel(self, text: str, embedding: np.ndarray) -> np.ndarray:
        # Dot products row by row, unlike a matrix product, round alike on any number of threads.
        return self._gaussian(np.vecdot(self.points, _points(embedding - self.centre)), text)

    def kernel_matrix(self, texts: Sequence[str], embeddings: np.ndarray) -> np.ndarray:
        """(texts, landmarks), for training."""
        matrix = _points(embeddings - self.centre) @ self.points.T
        for row, text in zip(matrix, texts, strict=True):
            row[:] = self._gaussian(row, text)
        return matrix

    def _gaussian(self, meaning: np.ndarray, text: str) -> np.ndarray:
        cosine = (1 - WORDING_SHARE) * meaning + WORDING_SHARE * self.index.cosines(text)
        return np.exp(KERNEL_SHARPNESS * (cosine - 1))


def _points(layers: np.ndarray) -> np.ndarray:
    return (unit(layers) * np.sqrt(LAYER_SHARES)[:, None]).reshape(*layers.shape[:-2], -1)
