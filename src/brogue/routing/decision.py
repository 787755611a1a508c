"""One answer from the passages of a call."""

from collections.abc import Sequence

import numpy as np

from brogue.routing.calibration import probabilities
from brogue.routing.passages import Passage

# A passage's merit is its best score less these. They were chosen on written calls.
SMALL_TALK_COST = 0.45  # at most; details such as "the credit card" are on topic, yet ask nothing
JOIN_COST = 0.04  # per join, and for a window: the caller's own phrasing comes first
LATE_COST = 0.15  # after the first request: callers open with what they rang about

FOCUS = 15.0  # a passage with 0.05 more merit has about twice the say
CONTENDERS_WITHIN = 0.2  # of the best merit, so that an hour of weak passages cannot add up
MOSTLY_TALK = 0.45  # small-talk score; any excess counts against being sure
# The threshold rises by this for each e-fold of passages, as one may score well by chance.
CHANCE_ALLOWANCE = 0.02
LEAST_LEAD = 0.1  # in probability; closer rivals are worth a question to the caller


def weigh(
    passages: Sequence[Passage], sharpness: float, threshold: float
) -> tuple[np.ndarray, bool]:
    """Each destination's probability, and whether to trust the best."""
    scores = np.array([passage.scores for passage in passages])
    talk, first, last, is_window = np.array(
        [(each.small_talk, each.first, each.last, each.is_window) for each in passages]
    ).T
    threshold += CHANCE_ALLOWANCE * np.log(max(1, np.sum(talk < MOSTLY_TALK)))

    merit = scores.max(axis=1) - SMALL_TALK_COST * talk - JOIN_COST * (last - first + is_window)
    if (requests := merit >= threshold).any():
        merit -= LATE_COST * (first > last[requests].min())
    contenders = merit >= merit.max() - CONTENDERS_WITHIN
    say = probabilities(merit[contenders], FOCUS)
    chances = (say[:, None] * probabilities(scores[contenders], sharpness)).sum(axis=0)

    # Said alone, "the credit card" is the request.
    doubt = np.maximum(talk - MOSTLY_TALK, 0) * (len(passages) > 1)
    in_scope = (scores[:, chances.argmax()] - doubt)[contenders].max() >= threshold
    runner_up, best = np.sort(chances)[-2:]
    return chances, bool(in_scope and best - runner_up >= LEAST_LEAD)
