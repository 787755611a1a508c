"""One ergodic hidden Markov model per accent, in the thesis's setting and in Bird's."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from brogue.methods.arrays import sample_pieces
from brogue.methods.base import FrameClassifier
from brogue.methods.gaussians import cluster_statistics
from brogue.methods.kmeans import kmeans, nearest
from brogue.methods.markov import Chain, ChainStatistics, baum_welch, estimate, log_likelihoods
from brogue.methods.options import at_least, size
from brogue.methods.scaling import covariance, leading_eigenvectors
from brogue.methods.training_set import TrainingSet

PIECE_FRAMES = 1_000  # bounds memory; an ergodic chain forgets its start far sooner


def initial_chain(
    sequences: list[np.ndarray], states: int, components: int, rng: np.random.Generator
) -> Chain:
    """Gaussians are k-means clusters, dealt to the states in order along their widest direction.

    Clustering the states first can spend one on a few outliers. That accent is then left with
    fewer useful Gaussians than its rivals, and loses every comparison.
    """
    frames = np.concatenate(sequences)
    states = min(states, max(1, len(frames) // components))
    centroids = kmeans(frames, states * components, rng)
    widest = leading_eigenvectors(covariance(centroids), 1)[1][:, 0]
    cells = nearest(frames, centroids[np.argsort(centroids @ widest)])
    path, moves = cells // components, np.zeros((states, states))
    np.add.at(moves, (path[:-1], path[1:]), 1)
    gaussians = cluster_statistics(frames, cells, states * components)
    return estimate(ChainStatistics(np.bincount(path, minlength=states), moves, gaussians))


@dataclass(kw_only=True, eq=False)
class Hmm(FrameClassifier):
    """The thesis's baseline: a few states, each a mixture."""

    tuning_grid: ClassVar = {"components": (4, 8, 24)}
    size_ranges: ClassVar = {"states": (2, 64), "components": (1, 16)}

    states: int = size(default=3)
    components: int = size(default=24)  # per state; about as many Gaussians in all as `gmm` has
    iterations: int = at_least(0, default=20)
    frames: int = 100_000  # per accent; beyond it, stretches are drawn at random
    chains_: list[Chain] = field(init=False, repr=False)

    def _learn(self, data: TrainingSet, rng: np.random.Generator) -> None:
        self.chains_ = []
        for index in range(len(data.classes)):
            pieces = sample_pieces(data.of_class(index), PIECE_FRAMES, self.frames, rng)
            start = initial_chain(pieces, self.states, self.components, rng)
            self.chains_.append(baum_welch(start, pieces, self.iterations))

    def _judge(self, frames: np.ndarray) -> np.ndarray:
        return np.column_stack([log_likelihoods(chain, frames) for chain in self.chains_])


@dataclass(kw_only=True, eq=False)
class BirdHmm(Hmm):
    """Bird's setting: many states, each one Gaussian."""

    tuning_grid: ClassVar = {"states": (25, 100, 200)}
    size_ranges: ClassVar = {"states": (25, 200)}

    states: int = size(default=200)
    components: int = size(default=1)
    iterations: int = at_least(0, default=5)
