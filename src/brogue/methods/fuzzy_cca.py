"""Clustering by fuzzy canonical correlation (Ullah 2009, 4.3.1).

One view, y, is the frames; the other, x, is the one-hot label that c-means gave each. Memberships
are (clusters, frames). As x is one-hot, its sums need only each label's frames, never x itself.
"""

from dataclasses import dataclass

import numpy as np

from brogue.methods.arrays import blocks, softmax_in_place
from brogue.methods.gaussians import EMPTY_COUNT
from brogue.methods.kmeans import squared_distances

RIDGE = 1e-3  # per unit of membership; the scatter of one-hot labels is singular
TOLERANCE = 0.01  # the mean share of a frame's membership that moves; less ends the iterations


@dataclass(frozen=True)
class Canonical:
    """Each of C clusters' centres and leading canonical pair, for L labels and Q features."""

    label_centres: np.ndarray  # (C, L)
    frame_centres: np.ndarray  # (C, Q)
    label_weights: np.ndarray  # (C, L); a'Sxx a = 1
    frame_weights: np.ndarray  # (C, Q); b'Syy b = 1
    correlations: np.ndarray  # (C,)
    masses: np.ndarray  # (C,)


def canonical_pairs(
    frames: np.ndarray, labels: np.ndarray, memberships: np.ndarray, ridge: float = RIDGE
) -> Canonical:
    """Canonical correlation analysis once per cluster, with frames weighted by membership."""
    clusters, width, kinds = len(memberships), frames.shape[1], int(labels.max()) + 1
    upper = np.triu_indices(width)
    counts, cross = np.zeros((clusters, kinds)), np.zeros((clusters, kinds, width))
    products = np.zeros((clusters, len(upper[0])))
    for label in range(kinds):
        own, weights = frames[labels == label], memberships[:, labels == label]
        counts[:, label], cross[:, label] = weights.sum(axis=1), weights @ own
    for rows in blocks(len(frames), len(upper[0])):
        columns = frames[rows].T.copy()
        products += memberships[:, rows] @ (columns[upper[0]] * columns[upper[1]]).T

    masses = counts.sum(axis=1) + EMPTY_COUNT
    vx, vy = counts / masses[:, None], cross.sum(axis=1) / masses[:, None]
    mass = masses[:, None, None]
    syy = np.empty((clusters, width, width))
    syy[:, upper[0], upper[1]] = syy[:, upper[1], upper[0]] = products
    syy += mass * (ridge * np.eye(width) - vy[:, :, None] * vy[:, None])
    sxx = counts[:, :, None] * (np.eye(kinds) - vx[:, None]) + mass * ridge * np.eye(kinds)
    sxy = cross - counts[:, :, None] * vy[:, None]

    # Whitened by Syy's Cholesky factor, the thesis's eigenproblem is symmetric.
    whitening = np.linalg.inv(np.linalg.cholesky(syy))
    regression = np.linalg.solve(sxx, sxy)
    values, vectors = np.linalg.eigh(whitening @ sxy.mT @ regression @ whitening.mT)
    correlations = np.sqrt(np.maximum(values[:, -1], 1e-12))
    b = whitening.mT @ vectors[:, :, -1:]
    a = (regression @ b)[..., 0] / correlations[:, None]
    return Canonical(vx, vy, a, b[..., 0], correlations, masses)


def correlation_gradient(pairs: Canonical, frames: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """How each cluster's correlation changes with each frame's membership: (C, N)."""
    a, b = pairs.label_weights, pairs.frame_weights
    p = (a - np.vecdot(a, pairs.label_centres)[:, None]).astype(frames.dtype)[:, labels]
    q = b.astype(frames.dtype) @ frames.T
    q -= np.vecdot(b, pairs.frame_centres)[:, None]
    return p * q - (pairs.correlations[:, None] / 2).astype(frames.dtype) * (p * p + q * q)


def joint_distances(pairs: Canonical, frames: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Squared distances to each cluster's centre, over both views: (C, N)."""
    vx = pairs.label_centres
    to_labels = (1 - 2 * vx + np.vecdot(vx, vx)[:, None]).astype(frames.dtype)
    return (
        squared_distances(pairs.frame_centres.astype(frames.dtype), frames) + to_labels[:, labels]
    )


def fcca_step(
    frames: np.ndarray,
    labels: np.ndarray,
    memberships: np.ndarray,
    alpha: float,
    beta: float,
    rescale: bool = False,
) -> np.ndarray:
    """The memberships that are best, to first order, for the objective of equation 4.20.

    That is alpha * correlation - (1 - alpha) * distance + beta * entropy.
    The gradient shrinks as a cluster grows; `rescale` undoes that, though it may not converge.
    """
    pairs = canonical_pairs(frames, labels, memberships)
    # A correlation stays between 0 and 1. The gradient of a cluster of one or two frames promises
    # far more, and unchecked that cluster takes every frame and merges the rest.
    present = pairs.correlations[:, None].astype(frames.dtype)
    gains = np.clip(correlation_gradient(pairs, frames, labels), -present, 1 - present)
    scores = alpha / beta * gains
    if rescale:
        scores *= pairs.masses[:, None]
    scores -= (1 - alpha) / beta * joint_distances(pairs, frames, labels)
    softmax_in_place(scores, axis=0)
    return scores


def fcca_memberships(
    frames: np.ndarray, start: np.ndarray, alpha: float, beta: float, rescale: bool, rounds: int
) -> np.ndarray:
    """Memberships (C, N), from those of c-means. Give a sample of the frames."""
    labels, memberships = start.argmax(axis=0), start
    for _ in range(rounds):
        previous = memberships
        memberships = fcca_step(frames, labels, previous, alpha, beta, rescale)
        if np.abs(memberships - previous).sum() / 2 < TOLERANCE * len(frames):
            break
    return memberships
