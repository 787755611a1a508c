"""Entropy of class labels under thresholds, and Bird's ranking of features by it."""

from collections.abc import Sequence

import numpy as np

from brogue.methods.training_set import training_set

RANKING_FRAMES = 50_000  # gains settle to about 0.001 bits on this many


def information(counts: np.ndarray) -> np.ndarray:
    """Size times entropy: the bits to code a set's labels, from its counts (classes, ...)."""

    def bits(count: np.ndarray) -> np.ndarray:
        return count * np.log2(np.maximum(count, 1))

    return bits(counts.sum(axis=0)) - bits(counts).sum(axis=0)


def remaining_information(values: np.ndarray, targets: np.ndarray, classes: int) -> np.ndarray:
    """The bits left after a cut behind each place of sorted `values`: (..., n) -> (..., n - 1).

    Equal values cannot be parted, so a cut between them is infinite.
    """
    running = np.cumsum(np.equal.outer(np.arange(classes), targets), axis=-1, dtype=np.float64)
    left = running[..., :-1]
    bits = information(left) + information(running[..., -1:] - left)
    return np.where(values[..., 1:] > values[..., :-1], bits, np.inf)


def mdl_bins(values: np.ndarray, targets: np.ndarray, classes: int) -> list[np.ndarray]:
    """The class counts in each bin of Fayyad and Irani's minimum description length cuts."""
    order = np.argsort(values)
    pending, bins = [(values[order], targets[order])], []
    while pending:
        part, labels = pending.pop()
        whole, size = np.bincount(labels, minlength=classes), len(part)
        remaining = remaining_information(part, labels, classes)
        if np.isfinite(remaining).any():
            cut = int(remaining.argmin()) + 1
            left = np.bincount(labels[:cut], minlength=classes)
            spreads = [
                np.count_nonzero(c) * information(c) / c.sum() for c in (whole, left, whole - left)
            ]
            coding = np.log2(3.0 ** np.count_nonzero(whole) - 2) - spreads[0] + sum(spreads[1:])
            if information(whole) - remaining[cut - 1] > np.log2(size - 1) + coding:
                pending += [(part[cut:], labels[cut:]), (part[:cut], labels[:cut])]
                continue
        bins.append(whole)
    return bins


def information_gain(frames: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """H(class) - H(class | binned feature) in bits, for each column of frames (N, D)."""
    _, targets, counts = np.unique(labels, return_inverse=True, return_counts=True)
    left = [sum(map(information, mdl_bins(column, targets, len(counts)))) for column in frames.T]
    return (information(counts) - np.array(left)) / len(frames)


def rank_features(
    sequences: Sequence[np.ndarray], labels: Sequence[str], names: Sequence[str], seed: int = 0
) -> list[tuple[str, float]]:
    """Each feature's name and gain, best first, on as many frames of every class."""
    sample = training_set(sequences, labels).labelled_frames(
        RANKING_FRAMES, np.random.default_rng(seed)
    )
    gains = zip(names, information_gain(*sample).tolist(), strict=True)
    return sorted(gains, key=lambda named: -named[1])
