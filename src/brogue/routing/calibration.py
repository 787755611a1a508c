"""From held-out scores to honest probabilities, and to the threshold for being unsure."""

import numpy as np

# What typical routes need. It stands in where there are too few examples to measure.
USUAL_SHARPNESS = 13.0
SHARPNESS_SPREAD = 0.2  # standard deviation of its logarithm among routes files
USUAL_THRESHOLD = {1: 0.17, 3: 0.26, 10: 0.33}  # by examples per destination
USUAL_THRESHOLD_WEIGHT = 30  # held-out examples that count as much as the usual threshold

STRANGERS_REFUSED = 0.9  # the aim for examples of held-out intents
MOST_KNOWN_REFUSED = 0.07  # overrules that aim where intents lie close together


def probabilities(scores: np.ndarray, sharpness: float) -> np.ndarray:
    odds = np.exp(sharpness * (scores - scores.max(axis=-1, keepdims=True)), dtype=np.float64)
    return odds / odds.sum(axis=-1, keepdims=True)


def fit_sharpness(scores: np.ndarray, targets: np.ndarray) -> float:
    """The most probable inverse temperature, given held-out `scores` (examples, classes)."""
    deviations = np.linspace(-6, 6, 121)
    candidates = USUAL_SHARPNESS * np.exp(SHARPNESS_SPREAD * deviations)
    rows = np.arange(len(targets))
    losses = [-np.log(probabilities(scores, each)[rows, targets]).sum() for each in candidates]
    return float(candidates[np.argmin(losses + deviations**2 / 2)])


def fit_threshold(known: np.ndarray, strangers: np.ndarray, examples_each: float) -> float:
    """From the best scores of held-out examples: of `known` intents, and of held-out intents."""
    usual = np.interp(examples_each, list(USUAL_THRESHOLD), list(USUAL_THRESHOLD.values()))
    if not len(known):
        return float(usual)
    measured = min(
        np.quantile(strangers, STRANGERS_REFUSED), np.quantile(known, MOST_KNOWN_REFUSED)
    )
    trust = len(known) / (len(known) + USUAL_THRESHOLD_WEIGHT)
    return float(trust * measured + (1 - trust) * usual)
