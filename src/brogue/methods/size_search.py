"""An evolutionary search over a method's sizes, which Bird et al. propose as future work."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from brogue.errors import BrogueError
from brogue.methods.base import SequenceClassifier
from brogue.methods.holdout import Merit, held_out_merit, speaker_holdout
from brogue.methods.options import at_least
from brogue.methods.training_set import TrainingSet

Sizes = tuple[int, ...]

MUTATION = 0.2  # a standard deviation, as a share of a size's range on a log scale


def evolve(
    merit_of: Callable[[Sizes], Merit],
    first: Sizes,
    ranges: np.ndarray,
    population: int,
    generations: int,
    rng: np.random.Generator,
) -> dict[Sizes, Merit]:
    """Every candidate tried, each once. `ranges` (sizes, 2) holds the least and greatest values.

    The best so far are the parents; children come by tournament, uniform crossover and mutation.
    """
    low, high = np.log(ranges).T
    tried = {first: merit_of(first)}
    children = rng.uniform(low, high, (population - 1, len(low)))
    for _ in range(generations + 1):
        for genes in children:
            sizes = tuple(np.rint(np.exp(np.clip(genes, low, high))).astype(int).tolist())
            if sizes not in tried:
                tried[sizes] = merit_of(sizes)
        parents = np.log(sorted(tried, key=tried.__getitem__, reverse=True)[:population])
        mothers, fathers = parents[rng.integers(len(parents), size=(2, population, 2)).min(axis=2)]
        children = np.where(rng.random(mothers.shape) < 0.5, mothers, fathers)
        children += MUTATION * (high - low) * rng.standard_normal(children.shape)
    return tried


@dataclass(kw_only=True, eq=False)
class SizeSearch(SequenceClassifier):
    """Searches on held-out training speakers, then trains the winner, `best_`, on all of them."""

    member: SequenceClassifier
    population: int = at_least(2, default=4)
    generations: int = at_least(0, default=3)
    best_: SequenceClassifier = field(init=False, repr=False)
    sizes_: np.ndarray = field(init=False, repr=False)  # (tried, sizes), as in `size_ranges`
    accuracies_: np.ndarray = field(init=False, repr=False)

    def check_options(self) -> None:
        super().check_options()
        if not self.member.size_ranges:
            raise BrogueError(
                "there are no sizes to search. Put @evolve after hmm, hmm-bird, dense or lstm."
            )

    def _fit(self, data: TrainingSet, rng: np.random.Generator) -> None:
        split, names = speaker_holdout(data, rng), list(self.member.size_ranges)

        def sized(sizes: Sizes) -> SequenceClassifier:
            return self.member.untrained(rng).set_params(**dict(zip(names, sizes, strict=True)))

        tried = evolve(
            lambda sizes: held_out_merit(sized(sizes), *split),
            tuple(getattr(self.member, name) for name in names),
            np.array(list(self.member.size_ranges.values())),
            self.population,
            self.generations,
            rng,
        )
        self.best_ = sized(max(tried, key=tried.__getitem__)).fit_set(data)
        self.sizes_ = np.array(list(tried))
        self.accuracies_ = np.array([merit.accuracy for merit in tried.values()])

    def _score(self, sequence: np.ndarray) -> np.ndarray:
        return self.best_.decision_function([sequence])[0]

    def _frame_scores(self, frames: np.ndarray) -> np.ndarray:
        return self.best_.frame_scores(frames)
