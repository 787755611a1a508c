"""Eigenvoice coefficients by a genetic algorithm (Sahraeian 2010, IV)."""

from collections.abc import Callable

import numpy as np

from brogue.methods.arrays import blocks
from brogue.methods.posteriors import normalise
from brogue.phones.acoustic import AcousticModel
from brogue.phones.eigenspace import Eigenspace
from brogue.phones.mllr import mapped_means

POPULATION, GENERATIONS = 50, 80
CROSSOVER, MUTATION = 0.9, 0.1  # chances, for each child
RESET, SWAP, CREEP, SCRAMBLE = MUTATIONS = range(4)
MUTATION_SHARES = (0.25, 0.25, 0.3, 0.2)
GENE_RANGE = 1.0  # standard deviations of the reference speakers
CREEP_RANGE = 0.1  # the paper's 10 would dwarf that range

Fitness = Callable[[np.ndarray], np.ndarray]  # (chromosomes, genes) -> (chromosomes,)


def likelihood_fitness(
    model: AcousticModel, space: Eigenspace, frames: np.ndarray, states: np.ndarray
) -> Fitness:
    """The log-likelihood of aligned frames under each chromosome's model.

    Each Gaussian's log density is quadratic in the coefficients, so no model needs to be built.
    """
    used, places = np.unique(states, return_inverse=True)
    size, deviations = model.weights.shape[1], np.sqrt(model.variances[used])
    shifts = np.moveaxis(mapped_means(model, space.voices)[:, used] / deviations, 0, 2)  # U M E D
    centres = mapped_means(model, space.centre)[used]
    heights = np.log(model.weights[used]) - np.log(np.sqrt(2 * np.pi) * deviations).sum(axis=-1)
    linear = np.empty((size, len(frames), len(space.voices) + 1), np.float32)
    for place in range(len(used)):
        rows = places == place
        gaps = (frames[rows] - centres[place, :, None]) / deviations[place, :, None]
        linear[:, rows, :-1] = gaps @ shifts[place].transpose(0, 2, 1)
        linear[:, rows, -1] = heights[place, :, None] - np.square(gaps).sum(axis=-1) / 2
    curvature = (shifts @ shifts.transpose(0, 1, 3, 2) / 2).swapaxes(0, 1)
    curvature = curvature.reshape(size, len(used), -1).astype(np.float32)

    def fitness(population: np.ndarray) -> np.ndarray:
        genes = np.vstack([population.T, np.ones(len(population))], dtype=np.float32)
        quadratic = curvature @ (genes[:-1, None] * genes[:-1]).reshape(-1, len(population))
        totals = np.zeros(len(population))
        for rows in blocks(len(places), size * len(population)):
            densities = linear[:, rows] @ genes
            densities -= quadratic.take(places[rows], axis=1)
            each = normalise(densities.reshape(size, -1)).reshape(-1, len(population))
            totals += each.sum(axis=0, dtype=np.float64)
        return totals

    return fitness


def evolve(
    fitness: Fitness,
    genes: int,
    rng: np.random.Generator,
    seed: np.ndarray | None = None,
    generations: int = GENERATIONS,
) -> np.ndarray:
    """The fittest chromosome. `seed` joins a first population that is otherwise random."""
    population = rng.uniform(-GENE_RANGE, GENE_RANGE, (POPULATION, genes))
    if seed is not None:
        population[0] = seed
    for _ in range(generations):
        scores = fitness(population)
        first, second = rng.integers(POPULATION, size=(2, 2, POPULATION))
        mothers, fathers = population[np.where(scores[first] >= scores[second], first, second)]
        crossed = (rng.random(mothers.shape) < 0.5) & (rng.random((POPULATION, 1)) < CROSSOVER)
        children = np.where(crossed, fathers, mothers)
        for child in np.flatnonzero(rng.random(POPULATION) < MUTATION):
            mutate(children[child], int(rng.choice(MUTATIONS, p=MUTATION_SHARES)), rng)
        children[0] = population[scores.argmax()]
        population = children
    return population[fitness(population).argmax()]


def mutate(chromosome: np.ndarray, kind: int, rng: np.random.Generator) -> None:
    pair = rng.permutation(len(chromosome))[:2]
    if kind == RESET:
        chromosome[pair[0]] = rng.uniform(-GENE_RANGE, GENE_RANGE)
    elif kind == SWAP:
        chromosome[pair] = chromosome[pair[::-1]]
    elif kind == CREEP:
        chromosome[pair[0]] += rng.uniform(-CREEP_RANGE, CREEP_RANGE)
    else:
        rng.shuffle(chromosome)
