"""The thesis's speaker-independent classifier (Ullah 2009, chapter 3), and its stages alone."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

import numpy as np

from brogue.methods.arrays import sample_rows
from brogue.methods.gaussians import Mixture, bic, run_em
from brogue.methods.gmm import SEARCH_FRAMES, Gmm, MixturePerAccent
from brogue.methods.kmeans import mixture_of_clusters
from brogue.methods.metric import Group, aligned, cluster_groups, paired_metric, pooled_metric
from brogue.methods.nses import FEWEST_CENTROIDS, NsesOptions, nses_front
from brogue.methods.options import LARGEST_SIZE, at_least, bounded, share, size
from brogue.methods.training_set import TrainingSet

JUDGING_FRAMES = 20_000  # on which the members of a front are compared
JUDGING_ITERATIONS = 1  # of EM, before they are


@dataclass(frozen=True)
class Front:
    """One accent's Pareto front, from the fewest centroids to the most."""

    sizes: np.ndarray
    variations: np.ndarray  # mean squared distance from a frame to its centroid
    criteria: np.ndarray  # BIC; the lowest is chosen

    @property
    def chosen(self) -> int:
        return int(self.criteria.argmin())


@dataclass(kw_only=True, eq=False)
class LearntMetric(MixturePerAccent):
    rank: int = 40
    pairs: Literal["clusters", "pooled"] = "clusters"
    groups: int = size(default=8)  # clusters per accent, when pairs are of clusters

    def _projection(self, accents: list[np.ndarray], rng: np.random.Generator) -> np.ndarray | None:
        if self.pairs == "pooled":
            metric = pooled_metric([Group.of(frames) for frames in accents], self.rank)
        else:
            metric = paired_metric(
                [cluster_groups(f, self.groups, rng) for f in accents], self.rank
            )
        return aligned(metric).astype(np.float32)


@dataclass(kw_only=True, eq=False)
class Dml(LearntMetric, Gmm):
    """The learnt metric, then mixtures started from plain k-means."""

    tuning_grid: ClassVar = {"rank": (24, 40, 56)}


@dataclass(kw_only=True, eq=False)
class Nses(MixturePerAccent):
    """Mixtures whose size and start come from NSES k-means. `fronts_` has one per class."""

    tuning_grid: ClassVar = {"components": (16, 32, 64)}

    components: int = bounded(FEWEST_CENTROIDS, LARGEST_SIZE, default=64)  # at most
    population: int = at_least(2, default=NsesOptions.population)
    generations: int = at_least(0, default=NsesOptions.generations)
    lloyd: int = NsesOptions.lloyd_iterations
    recombination: float = share(default=NsesOptions.recombination)
    fronts_: list[Front] = field(init=False, repr=False)

    def _learn(self, data: TrainingSet, rng: np.random.Generator) -> None:
        self.fronts_ = []
        super()._learn(data, rng)

    def _start(self, frames: np.ndarray, rng: np.random.Generator) -> Mixture:
        options = NsesOptions(
            self.components, self.population, self.generations, self.lloyd, self.recombination
        )
        searched = sample_rows([frames], SEARCH_FRAMES, rng)
        members = nses_front(searched, options, rng)
        # The thesis gives no rule for choosing, and least variation always picks the largest.
        judged = sample_rows([frames], JUDGING_FRAMES, rng)
        starts = (mixture_of_clusters(judged, member.centroids) for member in members)
        mixtures = [run_em(start, judged, JUDGING_ITERATIONS) for start in starts]
        front = Front(
            np.array([len(member.centroids) for member in members]),
            np.array([member.variation / len(searched) for member in members]),
            np.array([bic(mixture, judged) for mixture in mixtures]),
        )
        self.fronts_.append(front)
        return mixtures[front.chosen]


@dataclass(kw_only=True, eq=False)
class DmlNses(LearntMetric, Nses):
    """The learnt metric (`projection_`, `project`), NSES k-means (`fronts_`), then mixtures."""

    tuning_grid: ClassVar = Dml.tuning_grid
