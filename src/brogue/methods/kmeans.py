"""k-means by Lloyd's iterations."""

import numpy as np

from brogue.methods.arrays import blocks


def nearest(frames: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    cells = np.empty(len(frames), np.intp)
    half = 0.5 * (centroids**2).sum(axis=1)
    for rows in blocks(len(frames), len(centroids)):
        cells[rows] = (frames[rows] @ centroids.T - half).argmax(axis=1)
    return cells


def kmeans(frames: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    from sklearn.cluster import KMeans

    return (
        KMeans(count, max_iter=10, random_state=int(rng.integers(2**31)))
        .fit(frames)
        .cluster_centers_
    )
