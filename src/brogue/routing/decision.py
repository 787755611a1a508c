"""One answer from the scores of a call's passages."""

from collections.abc import Sequence

import numpy as np

from brogue.routing.calibration import probabilities
from brogue.routing.passages import Passage

FOCUS = 8.0  # a passage that scores 0.1 higher has about twice the say
LEAST_LEAD = 0.1  # in probability; closer rivals are worth a question to the caller


def weigh(
    passages: Sequence[Passage], scores: np.ndarray, sharpness: float, threshold: float
) -> tuple[np.ndarray, bool]:
    """Each destination's probability, and whether to trust the best.

    `scores` is (passages, destinations).
    """
    best = scores.max(axis=1)
    say = probabilities(best, FOCUS)
    chances = (say[:, None] * probabilities(scores, sharpness)).sum(axis=0)
    second, first = np.sort(chances)[-2:]
    in_scope = scores[:, chances.argmax()].max() >= threshold
    return chances, bool(in_scope and first - second >= LEAST_LEAD)
