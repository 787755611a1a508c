"""Turns any classifier's scores into probabilities that allow for how much speech there was."""

from dataclasses import dataclass

import numpy as np

UNSURE_SHARE = 0.12  # of known accents; the price of doubting accents that have no class
LOWEST_THRESHOLD, HIGHEST_THRESHOLD = 0.4, 0.8  # always doubt below the one, never above the other


@dataclass(frozen=True)
class Calibration:
    """softmax(scores * sharpness * seconds / (seconds + half_seconds)), unsure below `threshold`."""

    sharpness: float
    half_seconds: float  # this much speech earns half of the full sharpness
    threshold: float

    def probabilities(self, scores: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        """(n, classes) and (n,) to (n, classes)."""
        return np.exp(_log_probabilities(scores, seconds, self.sharpness, self.half_seconds))


def fit_calibration(
    scores: np.ndarray,
    truth: np.ndarray,
    seconds: np.ndarray,
    weights: np.ndarray | None = None,
) -> Calibration:
    """Fit on held-out speakers' `scores` (n, classes), `truth` (n,) as indices and `seconds` (n,).

    Without `weights`, every class counts the same.
    """
    from scipy.optimize import minimize

    count, classes = scores.shape
    weights = 1 / np.bincount(truth)[truth] if weights is None else weights
    weights = weights / weights.sum()
    # Platt's softened targets keep a few well separated rows from claiming certainty.
    doubt = 1 / (count + 2)
    targets = np.where(np.eye(classes, dtype=bool)[truth], 1 - doubt, doubt / max(classes - 1, 1))
    spread = float(scores.std(axis=1).mean()) or 1.0

    def loss(logs: np.ndarray) -> float:
        sharpness, half_seconds = np.exp(logs)
        fitted = _log_probabilities(scores, seconds, sharpness / spread, half_seconds)
        # Recordings of one length say nothing about short ones: lean towards a few seconds.
        return float(-weights @ (targets * fitted).sum(axis=1) + (logs[1] - 1) ** 2 / count)

    sharpness, half_seconds = np.exp(minimize(loss, [0, 1], bounds=[(-6, 8), (-1, 4)]).x).tolist()
    top = _log_probabilities(scores, seconds, sharpness / spread, half_seconds).max(axis=1)
    threshold = np.quantile(np.exp(top), UNSURE_SHARE, weights=weights, method="inverted_cdf")
    lowest = max(LOWEST_THRESHOLD, 1.2 / classes)
    return Calibration(
        sharpness / spread, half_seconds, float(np.clip(threshold, lowest, HIGHEST_THRESHOLD))
    )


def _log_probabilities(
    scores: np.ndarray, seconds: np.ndarray, sharpness: float, half_seconds: float
) -> np.ndarray:
    logits = scores * (sharpness * seconds / (seconds + half_seconds))[:, None]
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
