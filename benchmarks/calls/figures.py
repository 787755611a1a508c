"""Figures with their 95% intervals."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import binomtest

RESAMPLES = 2000


def share(hits: Sequence[bool]) -> str:
    low, high = binomtest(int(sum(hits)), len(hits)).proportion_ci(method="wilson")
    return f"{sum(hits)} of {len(hits)}, {np.mean(hits):.1%} [{low:.1%}, {high:.1%}]"


def difference(first: Sequence[bool], second: Sequence[bool]) -> str:
    """Paired, in points."""
    gains = 100 * (np.array(first, float) - np.array(second, float))
    low, high = np.percentile(_resampled(gains).mean(axis=1), [2.5, 97.5])
    return f"{gains.mean():+.1f} points [{low:+.1f}, {high:+.1f}]"


def delays(milliseconds: Sequence[float]) -> str:
    values, parts = np.array(milliseconds), []
    for name, rank in (("median", 50), ("95th percentile", 95)):
        estimates = np.percentile(_resampled(values), rank, axis=1, method="higher")
        low, high = np.percentile(estimates, [2.5, 97.5], method="nearest")
        value = np.percentile(values, rank, method="higher")
        parts.append(f"{name} {value:.0f} ms [{low:.0f}, {high:.0f}]")
    return f"{', '.join(parts)}, longest {values.max():.0f} ms, of {len(values)}"


def _resampled(values: np.ndarray) -> np.ndarray:
    return np.random.default_rng(0).choice(values, (RESAMPLES, len(values)))
