"""One ergodic hidden Markov model per accent, in the thesis's setting and in Bird's."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from brogue.methods.arrays import sample_pieces
from brogue.methods.base import FrameClassifier
from brogue.methods.gaussians import Statistics, cluster_statistics
from brogue.methods.kmeans import kmeans, nearest
from brogue.methods.markov import Chain, ChainStatistics, baum_welch, estimate, log_likelihoods
from brogue.methods.options import at_least, size
from brogue.methods.training_set import TrainingSet

PIECE_FRAMES = 1_000  # bounds memory; an ergodic chain forgets its start far sooner


def initial_chain(
    sequences: list[np.ndarray], states: int, components: int, rng: np.random.Generator
) -> Chain:
    """States are k-means clusters, and their Gaussians the clusters within them."""
    frames = np.concatenate(sequences)
    centroids = kmeans(frames, states, rng)
    used, path = np.unique(nearest(frames, centroids), return_inverse=True)
    moves = np.zeros((len(used), len(used)))
    np.add.at(moves, (path[:-1], path[1:]), 1)
    members = (frames[path == state] for state in range(len(used)))
    moments = [
        cluster_statistics(own, nearest(own, kmeans(own, components, rng)), components).moments
        for own in members
    ]
    return estimate(ChainStatistics(np.bincount(path), moves, Statistics(np.vstack(moments))))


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
