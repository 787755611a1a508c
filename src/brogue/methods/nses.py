"""k-means inside a non-dominated sorting evolution strategy (Ullah 2009, 3.5.8).

It minimises both the number of centroids and the total within-cluster variation (TWCV).
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from brogue.methods.pareto import front_ranks, select

Refine = Callable[[np.ndarray, int], tuple[np.ndarray, float]]
FEWEST_CENTROIDS = 2


@dataclass(frozen=True)
class NsesOptions:
    """The thesis gives no settings. A population of `most_centroids` can hold every size."""

    most_centroids: int = 32
    population: int = 32
    generations: int = 30
    lloyd_iterations: int = 5
    recombination: float = 0.9


@dataclass(frozen=True)
class Individual:
    centroids: np.ndarray  # (K, D)
    steps: np.ndarray  # (K, D); each coordinate's standard deviation of mutation
    variation: float


def recombine(
    first: np.ndarray, second: np.ndarray, most: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """Deal two parents' rows at random into two children of 2 to `most` rows each."""
    pool = np.concatenate([first, second])
    pool = pool[rng.permutation(len(pool))]
    smallest = max(FEWEST_CENTROIDS, len(pool) - most)
    size = rng.integers(smallest, min(most, len(pool) - FEWEST_CENTROIDS), endpoint=True)
    return [pool[:size], pool[size:]]


def mutate(
    centroids: np.ndarray, steps: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Log-normal self-adaptation, at the standard rates; the thesis prints them swapped."""
    shared, own = (2 * steps.size) ** -0.5, (2 * steps.size**0.5) ** -0.5
    step_noise, move_noise = rng.standard_normal((2, *steps.shape), np.float32)
    steps = steps * np.exp(shared * rng.standard_normal() + own * step_noise)
    return centroids + steps * move_noise, steps


def objectives(population: list[Individual]) -> np.ndarray:
    return np.array([(len(one.centroids), one.variation) for one in population])


def tournament_winners(scores: np.ndarray, crowding: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Of each pair (..., 2) of indices, the one that dominates, or else the less crowded."""
    first, second = pairs[..., 0], pairs[..., 1]
    first_leads = (scores[first] <= scores[second]).all(axis=-1)
    second_leads = (scores[second] <= scores[first]).all(axis=-1)
    roomier = crowding[first] >= crowding[second]
    return np.where(first_leads | (~second_leads & roomier), first, second)


def generations(
    frames: np.ndarray, options: NsesOptions, rng: np.random.Generator, refine: Refine
) -> Iterator[list[Individual]]:
    """The survivors of the first population, then of each generation."""
    low, high = frames.min(axis=0), frames.max(axis=0)
    most = max(FEWEST_CENTROIDS, min(options.most_centroids, len(frames)))

    def evaluated(centroids: np.ndarray, steps: np.ndarray) -> Individual:
        inside = np.minimum(np.maximum(centroids, low), high)
        refined, variation = refine(inside, options.lloyd_iterations)
        return Individual(refined, steps, variation)

    def offspring(parents: list[Individual]) -> list[Individual]:
        genes = [np.concatenate([one.centroids, one.steps], axis=1) for one in parents]
        if rng.random() < options.recombination:
            genes = recombine(genes[0], genes[1], most, rng)
        return [evaluated(*mutate(g[:, : len(low)], g[:, len(low) :], rng)) for g in genes]

    population = [
        evaluated(rng.uniform(low, high, (size, len(low))), np.tile((high - low) / 5, (size, 1)))
        for size in rng.integers(FEWEST_CENTROIDS, most, 2 * options.population, endpoint=True)
    ]
    for remaining in range(options.generations, -1, -1):
        survivors, crowding = select(objectives(population), options.population)
        population = [population[index] for index in survivors]
        yield population
        if remaining:
            entrants = rng.integers(len(population), size=((options.population + 1) // 2, 2, 2))
            couples = tournament_winners(objectives(population), crowding, entrants)
            children = [c for pair in couples for c in offspring([population[p] for p in pair])]
            population = population + children


def nses_front(
    frames: np.ndarray, options: NsesOptions, rng: np.random.Generator, refine: Refine | None = None
) -> list[Individual]:
    """The Pareto front, from fewest centroids to most. `refine` runs k-means from a start."""
    from brogue.methods.lloyd import Lloyd

    *_, last = generations(frames, options, rng, refine or Lloyd(frames))
    front = [last[index] for index in np.flatnonzero(front_ranks(objectives(last)) == 0)]
    return sorted(front, key=lambda one: len(one.centroids))
