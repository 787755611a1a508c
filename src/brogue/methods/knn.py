"""Bird's nearest neighbours."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from brogue.methods.arrays import by_blocks
from brogue.methods.base import FrameClassifier
from brogue.methods.training_set import TrainingSet

PRIOR_COUNT = 0.5  # per class; ten neighbours cannot prove a class impossible


@dataclass(kw_only=True, eq=False)
class Knn(FrameClassifier):
    """The model holds its training frames, so it is as private as they are."""

    tuning_grid: ClassVar = {"neighbours": (1, 10, 50)}

    neighbours: int = 10
    frames: int = 30_000  # as many as Bird had
    examples_: np.ndarray = field(init=False, repr=False)
    targets_: np.ndarray = field(init=False, repr=False)

    def _learn(self, data: TrainingSet, rng: np.random.Generator) -> None:
        self.examples_, self.targets_ = data.labelled_frames(self.frames, rng)

    def _judge(self, frames: np.ndarray) -> np.ndarray:
        count = min(self.neighbours, len(self.examples_))
        halves = np.vecdot(self.examples_, self.examples_) / 2
        members = np.eye(len(self.classes_))[self.targets_]

        def votes(part: np.ndarray) -> np.ndarray:
            distances = part @ self.examples_.T
            np.subtract(halves, distances, out=distances)  # in the order of the true distances
            return members[np.argpartition(distances, count - 1)[:, :count]].sum(axis=1)

        counts = by_blocks(votes, frames, len(self.examples_)) + PRIOR_COUNT
        return np.log(counts / counts.sum(axis=1, keepdims=True))
