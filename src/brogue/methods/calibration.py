"""Turns any classifier's scores into probabilities that allow for how much speech there was."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

UNSURE_SHARE = 0.12  # of known accents; the price of doubting accents that have no class
LOWEST_THRESHOLD, HIGHEST_THRESHOLD = 0.35, 0.8  # always doubt below one, never above the other
LONG_SECONDS = 10.0  # of speech; hesitating after more than this hints at an unknown accent


@dataclass(frozen=True)
class Calibration:
    """softmax(scores * sharpness * seconds / (seconds + half_seconds) + log_prior).

    With `unlisted`, the last column of scores stands for accents that have no label: it gets no
    probability of its own, and counts against being sure.
    """

    sharpness: float
    half_seconds: float  # this much speech earns half of the full sharpness
    thresholds: Sequence[Sequence[float]] = ()  # (seconds, least sure probability), interpolated
    log_prior: Sequence[float] | float = 0.0
    unlisted: bool = False

    def probabilities(self, scores: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        """(n, classes) and (n,) to (n, labels)."""
        return np.exp(_normalised(self._listed(self._logits(scores, seconds))))

    def sure(self, scores: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        lengths, thresholds = np.transpose(self.thresholds)
        return self._confidence(scores, seconds) >= np.interp(seconds, lengths, thresholds)

    def _confidence(self, scores: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        return np.exp(self._listed(_normalised(self._logits(scores, seconds))).max(axis=1))

    def _logits(self, scores: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        earned = self.sharpness * seconds / (seconds + self.half_seconds)
        return scores * earned[:, None] + np.asarray(self.log_prior)

    def _listed(self, columns: np.ndarray) -> np.ndarray:
        return columns[:, :-1] if self.unlisted else columns


def fit_calibration(
    scores: np.ndarray,
    truth: np.ndarray,
    seconds: np.ndarray,
    prior: np.ndarray | None = None,
    unlisted: bool = False,
) -> Calibration:
    """Fit on held-out speakers' `scores` (n, classes), `truth` (n,) as indices and `seconds` (n,).

    `prior` (classes,) says how common each class is; without it, all count the same.
    """
    from scipy.optimize import minimize

    count, labels = len(scores), scores.shape[1] - unlisted
    weights = (1 if prior is None else prior[truth]) / np.bincount(truth)[truth]
    weights /= weights.sum()
    # Platt's softened targets keep a few well separated rows from claiming certainty.
    doubt = 1 / (count + 2)
    targets = np.where(np.eye(labels, dtype=bool)[truth], 1 - doubt, doubt / max(labels - 1, 1))
    spread = float(scores.std(axis=1).mean()) or 1.0

    def candidate(logs: np.ndarray) -> Calibration:
        sharpness, half_seconds = np.exp(logs).tolist()
        log_prior = 0.0 if prior is None else np.log(prior).tolist()
        return Calibration(sharpness / spread, half_seconds, (), log_prior, unlisted)

    def loss(logs: np.ndarray) -> float:
        tried = candidate(logs)
        fitted = _normalised(tried._listed(tried._logits(scores, seconds)))
        # Recordings of one length say nothing about short ones: lean towards a few seconds.
        return float(-weights @ (targets * fitted).sum(axis=1) + (logs[1] - 1) ** 2 / count)

    best = candidate(minimize(loss, [0, 1], bounds=[(-6, 8), (-1, 4)]).x)
    confidence, lowest = best._confidence(scores, seconds), max(LOWEST_THRESHOLD, 1.2 / labels)
    thresholds = []
    for rows in (seconds <= LONG_SECONDS, seconds > LONG_SECONDS):
        if rows.any():
            cut = np.quantile(
                confidence[rows], UNSURE_SHARE, weights=weights[rows], method="inverted_cdf"
            )
            length = float(np.median(seconds[rows]))
            thresholds.append([length, float(np.clip(cut, lowest, HIGHEST_THRESHOLD))])
    return replace(best, thresholds=thresholds)


def _normalised(logits: np.ndarray) -> np.ndarray:
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
