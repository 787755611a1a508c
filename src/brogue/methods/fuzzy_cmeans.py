"""Fuzzy c-means (Ullah 2009, 4.1). Memberships are (clusters, frames), and sum to one per frame."""

import numpy as np

from brogue.methods.arrays import blocks, softmax_in_place
from brogue.methods.kmeans import squared_distances

TOLERANCE = 1e-4  # of the objective; a smaller fall ends the iterations
ON_CENTRE = 1e-30  # stands in for a squared distance of zero, so that the centre takes all
MERGED = 1e-2  # a squared distance between centres, as a share of the frames' total variance
CRISPEST = 1.01  # at this fuzziness c-means is k-means in all but name


def _shares(distances: np.ndarray, fuzziness: float) -> tuple[np.ndarray, np.ndarray]:
    """u (C, N), and each frame's Σ u^m d² (N,). Zeros among the distances are raised in place."""
    shares = np.log(distances.clip(ON_CENTRE, np.inf, out=distances))
    shares *= 1 / (1 - fuzziness)
    return shares, np.exp((1 - fuzziness) * softmax_in_place(shares, axis=0))


def memberships(frames: np.ndarray, centres: np.ndarray, fuzziness: float) -> np.ndarray:
    """u (C, N), for as many frames as the caller can hold."""
    return _shares(squared_distances(centres, frames), fuzziness)[0]


def cmeans_step(
    frames: np.ndarray, centres: np.ndarray, fuzziness: float
) -> tuple[np.ndarray, float]:
    """The next centres, and the objective Σ u^m d² at the present ones."""
    sums, masses, objective = np.zeros(centres.shape), np.zeros((len(centres), 1)), 0.0
    for rows in blocks(len(frames), len(centres)):
        distances = squared_distances(centres, frames[rows])
        weights, costs = _shares(distances, fuzziness)
        weights *= np.divide(costs, distances, out=distances)  # u^(m-1), without a second power
        sums += weights @ frames[rows]
        masses += weights.sum(axis=1, keepdims=True)
        objective += float(costs.sum(dtype=np.float64))
    return np.divide(sums, masses, out=centres.astype(np.float32), where=masses > 0), objective


def cmeans(
    frames: np.ndarray,
    centres: np.ndarray,
    fuzziness: float,
    iterations: int = 100,
    tolerance: float = TOLERANCE,
) -> np.ndarray:
    """Centres (C, D), from the given ones."""
    previous = np.inf
    for _ in range(iterations):
        centres, objective = cmeans_step(frames, centres, fuzziness)
        if previous - objective <= tolerance * objective:
            break
        previous = objective
    return centres


def distinct_cmeans(
    frames: np.ndarray, seeds: np.ndarray, fuzziness: float
) -> tuple[np.ndarray, float]:
    """Centres that differ, and the fuzziness at which they did.

    In many dimensions all distances are alike, and too much fuzziness draws the centres into one.
    """
    while True:
        centres = cmeans(frames, seeds, fuzziness)
        gaps = squared_distances(centres, centres)[np.triu_indices(len(centres), 1)]
        if fuzziness <= CRISPEST or (gaps > MERGED * frames.var(axis=0).sum()).all():
            return centres, fuzziness
        fuzziness = 1 + (fuzziness - 1) / 2
