"""Small array helpers that the methods share."""

from collections.abc import Iterator, Sequence

import numpy as np

BLOCK_CELLS = 1 << 16  # 256 kB of float32: a block's temporaries stay in the CPU's cache
FEWEST_BLOCK_ROWS = 256  # below this, matrix products lose more than the cache gains
PROBABILITY_FLOOR = 1e-6  # one certain frame or voter must not veto all the others
LOWEST_EXPONENT = -40  # smaller exponentials add nothing, and denormal numbers are slow


def blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices over `rows`, sized for work that holds `width` numbers per row."""
    step = max(FEWEST_BLOCK_ROWS, BLOCK_CELLS // max(width, 1))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def softmax_in_place(scores: np.ndarray, axis: int) -> np.ndarray:
    """Turn log-scores into probabilities along `axis`, and return the log of their sum."""
    top = scores.max(axis=axis, keepdims=True)
    scores -= top
    np.exp(np.maximum(scores, LOWEST_EXPONENT, out=scores), out=scores)
    total = scores.sum(axis=axis, keepdims=True)
    scores *= 1 / total
    return (top + np.log(total)).squeeze(axis)


def softmax(scores: np.ndarray) -> np.ndarray:
    """Probabilities along the last axis."""
    probabilities = np.array(scores, np.float64)
    softmax_in_place(probabilities, axis=-1)
    return probabilities


def floored_log(probabilities: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(probabilities, PROBABILITY_FLOOR))


def sample_rows(sequences: Sequence[np.ndarray], most: int, rng: np.random.Generator) -> np.ndarray:
    """The sequences' rows joined in order, thinned at random to `most` without a full copy."""
    ends = np.cumsum([len(sequence) for sequence in sequences])
    if ends[-1] <= most:
        return np.concatenate(sequences)
    chosen = np.sort(rng.choice(ends[-1], most, replace=False, shuffle=False))
    parts = np.split(chosen, np.searchsorted(chosen, ends[:-1]))
    return np.concatenate(
        [s[part - (end - len(s))] for s, part, end in zip(sequences, parts, ends, strict=True)]
    )
