"""The thesis's speaker-dependent classifier (Ullah 2009, chapter 4), and its first stage alone."""

from dataclasses import dataclass

import numpy as np

from brogue.methods.arrays import sample_rows
from brogue.methods.fuzzy_cca import fcca_memberships
from brogue.methods.fuzzy_cmeans import CRISPEST, distinct_cmeans, memberships
from brogue.methods.gaussians import Mixture, estimate, weighted_statistics
from brogue.methods.gmm import Gmm
from brogue.methods.kmeans import spread_seeds
from brogue.methods.options import at_least, share

FRAMES_PER_CLUSTER = 128  # in the sample that is clustered: twice the usual number of features


@dataclass(kw_only=True, eq=False)
class Fcm(Gmm):
    """Mixtures started from the memberships of fuzzy c-means."""

    fuzziness: float = at_least(CRISPEST, default=1.1)  # the customary 2 merges every centre

    def _start(self, frames: np.ndarray, rng: np.random.Generator) -> Mixture:
        sample = sample_rows([frames], FRAMES_PER_CLUSTER * self.components, rng)
        seeds = spread_seeds(sample, min(self.components, len(sample)), rng)
        fuzzy = memberships(sample, *distinct_cmeans(sample, seeds, self.fuzziness))
        return estimate(weighted_statistics(sample, self._refined(sample, fuzzy)))

    def _refined(self, frames: np.ndarray, fuzzy: np.ndarray) -> np.ndarray:
        return fuzzy


@dataclass(kw_only=True, eq=False)
class Fcca(Fcm):
    """Fuzzy c-means, then fuzzy canonical correlation, then mixtures."""

    alpha: float = share(default=0.6)  # correlation's weight against distance, as in the thesis
    beta: float = at_least(0.01, default=0.8)  # the weight of entropy, as in the thesis
    rescale: bool = False  # multiply the correlation term by its cluster's mass
    rounds: int = 100

    def _refined(self, frames: np.ndarray, fuzzy: np.ndarray) -> np.ndarray:
        return fcca_memberships(frames, fuzzy, self.alpha, self.beta, self.rescale, self.rounds)
