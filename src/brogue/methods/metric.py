"""Projections shared by all accents: the thesis's learnt metric (Ullah 2009, 3.5.4), and LDA."""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from brogue.methods.kmeans import kmeans, nearest
from brogue.methods.scaling import covariance, leading_eigenvectors

SHRINKAGE = 0.01  # of the mean variance; keeps LDA's within-class scatter invertible


@dataclass(frozen=True)
class Group:
    count: int
    mean: np.ndarray  # (D,)
    covariance: np.ndarray  # (D, D), biased

    @classmethod
    def of(cls, frames: np.ndarray) -> Group:
        return cls(len(frames), frames.mean(axis=0, dtype=np.float64), covariance(frames))


def pair_scatter(first: Group, second: Group) -> np.ndarray:
    """Equation 3.11, the sum of (x - y)(x - y)' over all pairs, without visiting them."""
    shift = first.mean - second.mean
    return (first.covariance + second.covariance + np.outer(shift, shift)) * (
        first.count * second.count
    )


def cluster_groups(frames: np.ndarray, count: int, rng: np.random.Generator) -> list[Group]:
    cells = nearest(frames, kmeans(frames, count, rng))
    return [Group.of(frames[cells == cell]) for cell in np.unique(cells)]


def paired_metric(accents: list[list[Group]], rank: int) -> np.ndarray:
    """W (D, at most rank), from one set of dissimilar pairs per two groups of different accents.

    Each set gives its leading eigenvector, and W is their leading left singular vectors.
    """
    directions = [
        leading_eigenvectors(pair_scatter(*groups), 1)[1]
        for first, second in combinations(accents, 2)
        for groups in product(first, second)
    ]
    return np.linalg.svd(np.hstack(directions), full_matrices=False)[0][:, :rank]


def pooled_metric(accents: list[Group], rank: int) -> np.ndarray:
    """W (D, rank), from the one set of all dissimilar pairs."""
    scatter = np.sum([pair_scatter(*groups) for groups in combinations(accents, 2)], axis=0)
    return leading_eigenvectors(scatter, rank)[1]


def aligned(metric: np.ndarray) -> np.ndarray:
    """Another orthonormal W for the same metric WW', with columns close to the features' axes.

    Distances are the same in any basis, but diagonal Gaussians fit best near the original one.
    """
    from scipy.linalg import polar, qr

    axes = qr(metric.T, mode="r", pivoting=True)[1][: metric.shape[1]]
    return metric @ polar(metric[np.sort(axes)].T)[0]


def discriminants(accents: list[Group]) -> np.ndarray:
    """Fisher's directions (D, accents - 1), with about unit variance within an accent."""
    within = np.mean([accent.covariance for accent in accents], axis=0)
    variances, axes = np.linalg.eigh(within)
    whitening = axes / np.sqrt(variances + SHRINKAGE * (variances.mean() or 1))
    means = np.array([accent.mean for accent in accents]) @ whitening
    return whitening @ leading_eigenvectors(covariance(means), len(accents) - 1)[1]
