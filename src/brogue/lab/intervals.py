"""Seeded 95% intervals that resample whole speakers, since one speaker's rows are alike."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from brogue.lab.metrics import Labels, balanced_accuracy

Statistic = Callable[[np.ndarray], float]

RESAMPLES = 2000  # leaves about 50 draws beyond each end of the interval
Z_95 = 1.959964  # standard deviations that hold 95% of a normal distribution


@dataclass(frozen=True)
class Interval:
    """Prints as `0.812 [0.750, 0.870]`, or with any float format: `f"{interval:.1%}"`."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        value, low, high = (format(x, spec or ".3f") for x in (self.value, self.low, self.high))
        return f"{value} [{low}, {high}]"

    def __str__(self) -> str:
        return format(self)

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high


def bootstrap(
    statistic: Statistic,
    groups: Labels,
    strata: Labels | None = None,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> Interval:
    """The percentile interval of `statistic(row indices)`.

    `groups` names each row's speaker; give `range(n)` for independent rows. With `strata` (each
    row's label), every draw keeps each stratum's number of groups, so that no label drops out.
    """
    draws = [statistic(rows) for rows in _resampled_rows(groups, strata, seed, resamples)]
    low, high = np.percentile(draws, [2.5, 97.5])
    return Interval(float(statistic(np.arange(len(groups)))), float(low), float(high))


def paired_difference(
    first: Statistic,
    second: Statistic,
    groups: Labels,
    strata: Labels | None = None,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> Interval:
    """`first` minus `second`, both on the same draws of the same rows."""
    return bootstrap(lambda rows: first(rows) - second(rows), groups, strata, seed, resamples)


def balanced_accuracy_of(truth: Labels, predicted: Labels) -> Statistic:
    """Balanced accuracy as a statistic of row indices."""
    codes = np.unique(np.asarray(truth), return_inverse=True)[1]
    answers = np.where(np.asarray(truth) == np.asarray(predicted), codes, -1)
    return lambda rows: balanced_accuracy(codes[rows], answers[rows])


def balanced_accuracy_interval(
    truth: Labels, predicted: Labels, groups: Labels, seed: int = 0, resamples: int = RESAMPLES
) -> Interval:
    """Wilson's interval, at the number of independent trials that the bootstrap's spread implies.

    A percentile interval shrinks to nothing near 100%: it would call ten right out of ten certain.
    """
    statistic = balanced_accuracy_of(truth, predicted)
    share = statistic(np.arange(len(groups)))
    variance = np.var([statistic(r) for r in _resampled_rows(groups, truth, seed, resamples)])
    # No spread means that no two speakers of a label differed; each then counts as one trial.
    trials = share * (1 - share) / variance if variance > 1e-12 else len(set(groups))
    pull = Z_95**2 / min(trials, len(groups))
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = np.clip([centre - half, centre + half], [0, share], [share, 1])
    return Interval(share, float(low), float(high))


def _resampled_rows(
    groups: Labels, strata: Labels | None, seed: int, resamples: int
) -> Iterator[np.ndarray]:
    _, first_rows, codes = np.unique(np.asarray(groups), return_index=True, return_inverse=True)
    stratum = np.zeros(len(first_rows)) if strata is None else np.asarray(strata)[first_rows]
    pools = [np.flatnonzero(stratum == name) for name in np.unique(stratum)]
    random = np.random.default_rng(seed)
    for _ in range(resamples):
        drawn = np.concatenate([pool[random.integers(len(pool), size=len(pool))] for pool in pools])
        yield np.repeat(np.arange(len(codes)), np.bincount(drawn, minlength=len(first_rows))[codes])
