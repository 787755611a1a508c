"""Mixtures of diagonal Gaussians: densities, statistics that add, and EM (Ullah 2009, 3.5.9).

Frames should be standardised: the arithmetic is float32, and the variance floor is absolute.
"""

from dataclasses import dataclass

import numpy as np

from brogue.methods.arrays import blocks
from brogue.modelfiles.format import check_shapes

VARIANCE_FLOOR = 0.01  # of a standardised feature; stops a Gaussian collapsing onto a few frames
EMPTY_COUNT = 1e-6  # frames; keeps a Gaussian that nothing belongs to finite
TOLERANCE = 1e-3  # nats per frame; EM stops at a smaller gain


@dataclass(frozen=True)
class Mixture:
    weights: np.ndarray  # (K,)
    means: np.ndarray  # (K, D)
    variances: np.ndarray  # (K, D)


@dataclass(frozen=True)
class Statistics:
    """Each Gaussian's weighted sums of x, x² and 1, side by side: (K, 2D + 1)."""

    moments: np.ndarray

    def __add__(self, other: Statistics) -> Statistics:
        return Statistics(self.moments + other.moments)

    @classmethod
    def zeros(cls, components: int, features: int) -> Statistics:
        return cls(np.zeros((components, 2 * features + 1)))

    @property
    def counts(self) -> np.ndarray:
        return self.moments[:, -1]

    @property
    def sums(self) -> np.ndarray:
        return self.moments[:, : self.moments.shape[1] // 2]

    @property
    def squares(self) -> np.ndarray:
        return self.moments[:, self.moments.shape[1] // 2 : -1]


def expand(frames: np.ndarray) -> np.ndarray:
    """Rows of x, x² and 1, in which log densities and statistics are both linear: (N, 2D + 1)."""
    from brogue.methods.posteriors import expanded

    check_shapes((frames, "ND"))
    return expanded(np.ascontiguousarray(frames, np.float32))


def coefficients(mixture: Mixture) -> np.ndarray:
    """(K, 2D + 1), such that `coefficients @ expand(x).T` is log weight plus log density."""
    precisions = 1 / mixture.variances
    spread = np.log(2 * np.pi * mixture.variances) + mixture.means**2 * precisions
    constants = np.log(mixture.weights) - 0.5 * spread.sum(axis=1)
    columns = [mixture.means * precisions, -0.5 * precisions, constants]
    return np.column_stack(columns).astype(np.float32)


def log_likelihoods(mixture: Mixture, frames: np.ndarray) -> np.ndarray:
    """log p(x) of each frame, shape (N,)."""
    from brogue.methods.posteriors import normalise

    linear, result = coefficients(mixture), np.empty(len(frames), np.float32)
    for rows in blocks(len(frames), max(linear.shape)):
        result[rows] = normalise(linear @ expand(frames[rows]).T)
    return result


def accumulate(mixture: Mixture, frames: np.ndarray) -> tuple[Statistics, float]:
    """The E step: statistics under the mixture's posteriors, and the total log-likelihood."""
    from brogue.methods.posteriors import normalise

    linear = coefficients(mixture)
    moments, total = np.zeros(linear.shape), 0.0
    for rows in blocks(len(frames), max(linear.shape)):
        expanded = expand(frames[rows])
        posteriors = linear @ expanded.T
        total += float(normalise(posteriors).sum(dtype=np.float64))
        moments += posteriors @ expanded
    return Statistics(moments), total


def weighted_statistics(frames: np.ndarray, memberships: np.ndarray) -> Statistics:
    """Statistics under given memberships (K, N)."""
    statistics = Statistics.zeros(len(memberships), frames.shape[1])
    for rows in blocks(len(frames), max(statistics.moments.shape)):
        statistics += Statistics(memberships[:, rows] @ expand(frames[rows]))
    return statistics


def cluster_statistics(frames: np.ndarray, cells: np.ndarray, count: int) -> Statistics:
    """Statistics when frame n belongs wholly to Gaussian `cells[n]` of `count`."""
    statistics = Statistics.zeros(count, frames.shape[1])
    for rows in blocks(len(frames), count):
        statistics += weighted_statistics(frames[rows], np.arange(count)[:, None] == cells[rows])
    return statistics


def estimate(statistics: Statistics, floor: float = VARIANCE_FLOOR) -> Mixture:
    """The M step. An empty Gaussian becomes a standard normal of next to no weight."""
    counts = statistics.counts[:, None] + EMPTY_COUNT
    means = statistics.sums / counts
    variances = (statistics.squares + EMPTY_COUNT) / counts - means**2
    return Mixture(counts[:, 0] / counts.sum(), means, np.maximum(variances, floor))


def run_em(
    mixture: Mixture, frames: np.ndarray, iterations: int, tolerance: float = TOLERANCE
) -> Mixture:
    previous = -np.inf
    for _ in range(iterations):
        statistics, total = accumulate(mixture, frames)
        mixture = estimate(statistics)
        if total - previous < tolerance * len(frames):
            break
        previous = total
    return mixture


def bic(mixture: Mixture, frames: np.ndarray) -> float:
    """The Bayesian information criterion; lower is better."""
    parameters = 2 * mixture.means.size + len(mixture.weights) - 1
    fit = log_likelihoods(mixture, frames).sum(dtype=np.float64)
    return float(parameters * np.log(len(frames)) - 2 * fit)
