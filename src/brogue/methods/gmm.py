"""One Gaussian mixture per accent, started from k-means: the thesis's main baseline."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from brogue.methods.base import FrameClassifier
from brogue.methods.gaussians import Mixture, cluster_statistics, estimate, log_likelihoods, run_em
from brogue.methods.kmeans import kmeans, nearest
from brogue.methods.training_set import TrainingSet


@dataclass(kw_only=True, eq=False)
class Gmm(FrameClassifier):
    tuning_grid: ClassVar = {"components": (8, 32, 64)}

    components: int = 32
    iterations: int = 100
    frames: int = 100_000
    mixtures_: list[Mixture] = field(init=False, repr=False)

    def _learn(self, data: TrainingSet, rng: np.random.Generator) -> None:
        self.mixtures_ = []
        for frames in data.class_frames(self.frames, rng):
            centroids = kmeans(frames, min(self.components, len(frames)), rng)
            start = estimate(cluster_statistics(frames, nearest(frames, centroids), len(centroids)))
            self.mixtures_.append(run_em(start, frames, self.iterations))

    def _judge(self, frames: np.ndarray) -> np.ndarray:
        return np.column_stack([log_likelihoods(mixture, frames) for mixture in self.mixtures_])
