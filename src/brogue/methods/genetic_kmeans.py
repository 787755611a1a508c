"""Krishna and Murty's genetic k-means, which NSES is meant to improve on.

An individual is a table of each frame's cluster, and the number of clusters is fixed.
"""

import numpy as np

from brogue.methods.gaussians import cluster_statistics, estimate
from brogue.methods.kmeans import squared_distances

MUTATION_RATE = 0.05  # of the frames, in each generation
TRUNCATION = 2  # standard deviations above the mean variation at which fitness reaches zero


def _centroids(frames: np.ndarray, cells: np.ndarray, count: int) -> np.ndarray:
    return estimate(cluster_statistics(frames, cells, count)).means.astype(np.float32)


def _mutated(
    frames: np.ndarray, cells: np.ndarray, centroids: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Some frames change cluster, more likely to a near one."""
    chosen = rng.random(len(frames)) < MUTATION_RATE
    distances = np.sqrt(squared_distances(centroids, frames[chosen]))
    reach = np.cumsum(distances.max(axis=0) - distances, axis=0)
    cells = cells.copy()
    cells[chosen] = (reach < rng.random(reach.shape[1]) * reach[-1]).sum(axis=0)
    return cells


def genetic_kmeans(
    frames: np.ndarray, count: int, population: int, generations: int, rng: np.random.Generator
) -> np.ndarray:
    """The best centroids (count, D) met. Give a sample: memory grows with frames times count."""
    tables = [rng.permutation(len(frames)) % count for _ in range(population)]
    centroids = [_centroids(frames, table, count) for table in tables]
    parents, best, least = np.arange(population), centroids[0], np.inf
    for _ in range(generations):
        mutants = [_mutated(frames, tables[p], centroids[p], rng) for p in parents]
        centroids = [_centroids(frames, mutant, count) for mutant in mutants]
        tables, variations = [], np.empty(population)
        for number, each in enumerate(centroids):  # one k-means step takes crossover's place
            distances = squared_distances(each, frames)
            tables.append(distances.argmin(axis=0))
            variations[number] = distances.min(axis=0).sum()
        if variations.min() < least:
            best, least = centroids[variations.argmin()], variations.min()
        ceiling = variations.mean() + TRUNCATION * variations.std()
        fitness = np.maximum(ceiling - variations, 0) + 1e-12
        parents = rng.choice(population, population, p=fitness / fitness.sum())
    return best
