"""A radial basis function network, one of the thesis's baselines."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from brogue.methods.arrays import blocks, by_blocks
from brogue.methods.base import FrameClassifier
from brogue.methods.kmeans import kmeans, squared_distances
from brogue.methods.options import size
from brogue.methods.training_set import TrainingSet

NEIGHBOURS = 2  # a unit is as wide as the distance to this many nearest centres, on average
NARROWEST = 1e-2  # a squared width; identical centres have no distance between them
RIDGE = 1e-6  # per frame


@dataclass(kw_only=True, eq=False)
class Rbf(FrameClassifier):
    """k-means centres, then ridge regression onto one-hot labels; the outputs are the scores."""

    tuning_grid: ClassVar = {"units": (30, 100, 300)}

    units: int = size(default=100)
    frames: int = 200_000
    centres_: np.ndarray = field(init=False, repr=False)
    squared_widths_: np.ndarray = field(init=False, repr=False)
    weights_: np.ndarray = field(init=False, repr=False)  # (units + 1, classes)

    def _activations(self, frames: np.ndarray) -> np.ndarray:
        exponents = squared_distances(self.centres_, frames).T / (-2 * self.squared_widths_)
        return np.column_stack([np.exp(exponents, dtype=np.float64), np.ones(len(frames))])

    def _learn(self, data: TrainingSet, rng: np.random.Generator) -> None:
        frames, targets = data.labelled_frames(self.frames, rng)
        self.centres_ = kmeans(frames, self.units, rng)
        gaps = np.sort(squared_distances(self.centres_, self.centres_))[:, 1 : NEIGHBOURS + 1]
        self.squared_widths_ = np.maximum(gaps.sum(axis=1) / NEIGHBOURS, NARROWEST)
        gram = RIDGE * len(frames) * np.eye(len(self.centres_) + 1)
        goals = np.zeros((len(gram), len(data.classes)))
        for rows in blocks(len(frames), len(gram)):
            activations = self._activations(frames[rows])
            gram += activations.T @ activations
            goals += activations.T @ np.eye(len(data.classes))[targets[rows]]
        self.weights_ = np.linalg.solve(gram, goals)

    def _judge(self, frames: np.ndarray) -> np.ndarray:
        return by_blocks(lambda part: self._activations(part) @ self.weights_, frames, self.units)
