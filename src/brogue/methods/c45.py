"""Quinlan's C4.5 for numeric features: splits by gain ratio, then pessimistic pruning.

scikit-learn has only CART. Of Weka's J48 this leaves out subtree raising and missing values.
"""

from statistics import NormalDist

import numpy as np

from brogue.methods.arrays import BLOCK_CELLS
from brogue.methods.information_gain import information, remaining_information
from brogue.methods.tree import LEAF, Tree

LARGEST_LEAST_SIDE = 25  # C4.5 asks each side for a tenth of a class's share, but at most this


def best_split(
    frames: np.ndarray, targets: np.ndarray, classes: int, leaf: int
) -> tuple[int, float] | None:
    """A feature and threshold: the best gain ratio among features of at least average gain."""
    size, width = frames.shape
    side = max(leaf, min(size // (10 * classes), LARGEST_LEAST_SIDE))
    if size < 2 * side or (targets == targets[0]).all():
        return None
    before = information(np.bincount(targets))
    gains, cuts, thresholds = np.empty(width), np.empty(width, int), np.empty(width)
    step = max(1, BLOCK_CELLS // size)
    for part in (slice(first, first + step) for first in range(0, width, step)):
        order = np.argsort(frames.T[part])
        values = np.take_along_axis(frames.T[part], order, axis=1)
        left = remaining_information(values, targets[order], classes)[:, side - 1 : size - side]
        # Naming one threshold among many costs bits too (Quinlan 1996).
        naming = np.log2(np.maximum(np.isfinite(left).sum(axis=1), 1))
        gains[part], cuts[part] = before - left.min(axis=1) - naming, left.argmin(axis=1) + side
        thresholds[part] = values[np.arange(len(values)), cuts[part] - 1]
    if not (useful := gains > 0).any():
        return None
    ratios = gains / information(np.array([cuts, size - cuts]))
    feature = int(np.where(gains >= gains[useful].mean() - 1e-9, ratios, -np.inf).argmax())
    return feature, thresholds[feature]


def pessimistic_errors(counts: np.ndarray, confidence: float) -> np.ndarray:
    """An upper confidence limit on the errors of leaves with these counts (nodes, classes)."""
    size, z = counts.sum(axis=1), NormalDist().inv_cdf(1 - confidence)
    errors = size - counts.max(axis=1)
    rate = (errors + 0.5) / size
    spread = z * np.sqrt(rate * (1 - rate) / size + z * z / (4 * size * size))
    limit = (rate + z * z / (2 * size) + spread) / (1 + z * z / size)
    return size * np.where(errors > 0, limit, 1 - confidence ** (1 / size))


def grow_c45(
    frames: np.ndarray, targets: np.ndarray, classes: int, leaf: int, confidence: float
) -> Tree:
    pending, total = [np.arange(len(frames))], 1
    counts, splits, children = [], [], []
    while pending:  # level by level, so that children follow their parents
        level, pending = pending, []
        for rows in level:
            counts.append(np.bincount(targets[rows], minlength=classes))
            split = best_split(frames[rows], targets[rows], classes, leaf)
            splits.append(split or (0, 0.0))
            children.append((total, total + 1) if split else (LEAF, LEAF))
            if split:
                low = frames[rows, split[0]] <= split[1]
                pending += [rows[low], rows[~low]]
                total += 2
    errors, branches = pessimistic_errors(np.array(counts), confidence), np.array(children)
    for node in np.flatnonzero(branches[:, 0] != LEAF)[::-1]:
        if errors[node] <= (below := errors[branches[node]].sum()):
            branches[node] = LEAF
        else:
            errors[node] = below
    features, thresholds = np.array(splits).T
    return Tree.of(features, thresholds, branches, np.array(counts))
