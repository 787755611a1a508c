"""Scores of predictions. Labels may be strings or integers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Labels = Sequence[Any] | np.ndarray

CALIBRATION_BINS = 10  # the customary number, so that figures compare with published ones


def recall(truth: Labels, predicted: Labels) -> dict[Any, float]:
    """The share of each true label's rows that were named rightly."""
    labels, codes = np.unique(np.asarray(truth), return_inverse=True)
    right = np.asarray(truth) == np.asarray(predicted)
    shares = np.bincount(codes, weights=right) / np.bincount(codes)
    return dict(zip(labels.tolist(), shares.tolist(), strict=True))


def balanced_accuracy(truth: Labels, predicted: Labels) -> float:
    """Mean recall over the labels that occur in `truth`."""
    return float(np.mean(list(recall(truth, predicted).values())))


def confusion(truth: Labels, predicted: Labels, labels: Labels) -> np.ndarray:
    """Counts `(labels, labels)`: a row per true label, a column per predicted one."""
    place = {label: index for index, label in enumerate(labels)}
    counts = np.zeros((len(place), len(place)), dtype=int)
    np.add.at(counts, ([place[t] for t in truth], [place[p] for p in predicted]), 1)
    return counts


def balancing_weights(truth: Labels) -> np.ndarray:
    """Row weights under which every label counts the same."""
    _, codes, counts = np.unique(np.asarray(truth), return_inverse=True, return_counts=True)
    return 1 / counts[codes]


@dataclass(frozen=True)
class ConfidenceBin:
    """`share` is the bin's part of all the weight."""

    confidence: float
    accuracy: float
    share: float


def reliability(
    confidence: np.ndarray, right: np.ndarray, weights: np.ndarray | None = None
) -> list[ConfidenceBin]:
    """Mean confidence against accuracy in equally wide bins. Empty bins are left out."""
    confidence = np.asarray(confidence, dtype=float)
    weights = np.ones(len(confidence)) if weights is None else weights
    bins = np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    mass, claimed, earned = (np.bincount(bins, weights * v) for v in (1, confidence, right))
    return [
        ConfidenceBin(float(c / m), float(e / m), float(m / mass.sum()))
        for m, c, e in zip(mass, claimed, earned, strict=True)
        if m > 0
    ]


def expected_calibration_error(
    confidence: np.ndarray, right: np.ndarray, weights: np.ndarray | None = None
) -> float:
    """The mean gap between the top probability `(N,)` and how often it was right `(N,)`."""
    bins = reliability(confidence, right, weights)
    return sum(part.share * abs(part.confidence - part.accuracy) for part in bins)
