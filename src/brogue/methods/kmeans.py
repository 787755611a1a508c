"""Plain k-means, the LBG codebook, and mixtures made from their clusters."""

import numpy as np

from brogue.methods.arrays import by_blocks, sample_rows
from brogue.methods.gaussians import Mixture, cluster_statistics, estimate

ITERATIONS = 20  # clusters only start EM, so they need not settle
SEEDING_FRAMES = 4_000  # k-means++ reads its frames once per centroid
SPLIT = 0.05  # standard deviations between the halves of a split codeword


def squared_distances(centroids: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """(K, N). Callers bound N."""
    distances = (-2 * centroids) @ frames.T
    distances += np.einsum("nd,nd->n", frames, frames)
    distances += np.einsum("kd,kd->k", centroids, centroids)[:, None]
    return distances.clip(0, np.inf, out=distances)


def nearest(frames: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Each frame's closest centroid, shape (N,)."""
    halves, count = np.vecdot(centroids, centroids) / 2, len(centroids)
    return by_blocks(lambda part: (part @ centroids.T - halves).argmax(axis=1), frames, count)


def spread_seeds(frames: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """k-means++: each seed is drawn by its squared distance from those before it."""
    frames = sample_rows([frames], max(SEEDING_FRAMES, count), rng)
    seeds, distances = [], np.ones(len(frames))
    for number in range(count):
        reach = np.cumsum(distances)
        seeds.append(frames[np.searchsorted(reach, rng.random() * reach[-1])])
        latest = squared_distances(seeds[-1][None], frames)[0].astype(np.float64)
        distances = np.minimum(distances, latest) if number else latest
    return np.array(seeds)


def kmeans(frames: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Centroids (count, D), or one per frame when there are fewer frames."""
    from brogue.methods.lloyd import Lloyd

    return Lloyd(frames)(spread_seeds(frames, min(count, len(frames)), rng), ITERATIONS)[0]


def lbg_codebook(frames: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Linde, Buzo and Gray's codebook: split the fullest cells, refine, and repeat."""
    from brogue.methods.lloyd import Lloyd

    refine, codebook = Lloyd(frames), frames.mean(axis=0, keepdims=True)
    while (missing := min(size, len(frames)) - len(codebook)) > 0:
        counts = np.bincount(nearest(frames, codebook), minlength=len(codebook))
        fullest = np.argsort(-counts, kind="stable")[:missing]
        nudges = SPLIT * rng.standard_normal(codebook[fullest].shape)
        codebook, _ = refine(np.vstack([codebook, codebook[fullest] + nudges]), ITERATIONS)
    return codebook


def mixture_of_clusters(frames: np.ndarray, centroids: np.ndarray) -> Mixture:
    """One Gaussian per cluster, weighted by its share of the frames."""
    return estimate(cluster_statistics(frames, nearest(frames, centroids), len(centroids)))
