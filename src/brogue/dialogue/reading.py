"""What the router makes of a caller's turn. This part is slow, and runs beside the hearing."""

from collections.abc import Sequence
from dataclasses import dataclass

from brogue.dialogue.actions import Meaning
from brogue.dialogue.answers import is_unfinished
from brogue.routing.classifier import RouteClassifier
from brogue.routing.clauses import sentences
from brogue.verdict import Verdict

SMALL_TALK = 0.5  # score above which a turn that is not a request is a greeting or a name
# Seconds of further pause to allow. A clear request gets none, which is what makes it quick.
UNCLEAR_PATIENCE, UNFINISHED_PATIENCE = 0.2, 1.2


@dataclass(frozen=True, kw_only=True)
class Reading(Meaning):
    """`whole` judges all that the caller has said, and `alone` this turn by itself."""

    text: str
    whole: Verdict
    alone: Verdict
    small_talk: bool


def is_clear(verdict: Verdict, confidence: float) -> bool:
    return verdict.label is not None and verdict.probabilities[verdict.label] >= confidence


def read(
    classifier: RouteClassifier, confidence: float, earlier: Sequence[str], turn: Sequence[str]
) -> Reading:
    text = " ".join(turn)
    alone = classifier.decide(turn)
    whole = classifier.decide([*earlier, *turn]) if earlier else alone
    small_talk = whole.label is None and all(
        classifier.small_talk(each) > SMALL_TALK for each in sentences(text)
    )
    if is_unfinished(text) or (small_talk and not earlier):
        patience = UNFINISHED_PATIENCE
    else:
        patience = 0.0 if is_clear(whole, confidence) else UNCLEAR_PATIENCE
    return Reading(patience, text=text, whole=whole, alone=alone, small_talk=small_talk)
