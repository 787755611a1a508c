"""Bird's votes among classifiers."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from brogue.methods.arrays import floored_log, softmax
from brogue.methods.base import SequenceClassifier
from brogue.methods.holdout import held_out_merit, speaker_holdout
from brogue.methods.training_set import TrainingSet

Rule = Literal["mean", "product", "majority", "minimum", "maximum", "accuracy", "confidence"]

TIE_BREAK = 1e-4  # the weight of the mean probability in every rule: less than any vote


def vote(probabilities: np.ndarray, rule: Rule, accuracies: np.ndarray) -> np.ndarray:
    """Probabilities (members, N, classes) -> (N, classes). `accuracies` is (members,)."""
    mean = probabilities.mean(axis=0)
    ballots = np.eye(probabilities.shape[2])[probabilities.argmax(axis=2)]
    support = {
        "mean": lambda: mean,
        "product": lambda: softmax(floored_log(probabilities).sum(axis=0)),
        "majority": lambda: ballots.sum(axis=0),
        "minimum": lambda: probabilities.min(axis=0),
        "maximum": lambda: probabilities.max(axis=0),
        "accuracy": lambda: np.tensordot(accuracies, ballots, 1),
        "confidence": lambda: (ballots * probabilities).sum(axis=0),
    }[rule]()
    top = support.max(axis=1, keepdims=True)
    support = support / np.where(top > 0, top, 1) + TIE_BREAK * mean
    return support / support.sum(axis=1, keepdims=True)


@dataclass(kw_only=True, eq=False)
class Vote(SequenceClassifier):
    """Members vote on whatever is being classified: a recording, or each frame."""

    members: list[SequenceClassifier]
    rule: Rule = "mean"
    members_: list[SequenceClassifier] = field(init=False, repr=False)
    accuracies_: np.ndarray = field(init=False, repr=False)  # on held-out speakers, if needed

    def _fit(self, data: TrainingSet, rng: np.random.Generator) -> None:
        self.members_ = [member.untrained(rng).fit_set(data) for member in self.members]
        self.accuracies_ = np.ones(len(self.members))
        if self.rule == "accuracy":
            split = speaker_holdout(data, rng)
            merits = [held_out_merit(member.untrained(rng), *split) for member in self.members]
            self.accuracies_ = np.array([merit.accuracy for merit in merits])

    def _voted(self, scores: list[np.ndarray]) -> np.ndarray:
        return floored_log(vote(softmax(np.array(scores)), self.rule, self.accuracies_))

    def _score(self, sequence: np.ndarray) -> np.ndarray:
        return self._voted([member.decision_function([sequence]) for member in self.members_])[0]

    def _frame_scores(self, frames: np.ndarray) -> np.ndarray:
        return self._voted([member.frame_scores(frames) for member in self.members_])
