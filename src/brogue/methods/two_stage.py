"""Predict another fact first, such as sex, then the accent among those speakers.

The thesis proposes this without trying it.
"""

from dataclasses import dataclass, field

import numpy as np

from brogue.errors import BrogueError
from brogue.methods.base import SequenceClassifier
from brogue.methods.training_set import TrainingSet, training_set

FEWEST_SPEAKERS = 2  # of every accent, for a group to get a model of its own
MOST_GROUPS = 16  # a column with more values names speakers rather than groups


@dataclass(kw_only=True, eq=False)
class TwoStage(SequenceClassifier):
    """`member` serves in both stages. A group that is too small is given the model of everyone."""

    member: SequenceClassifier
    column: str
    gate_: SequenceClassifier = field(init=False, repr=False)
    experts_: list[SequenceClassifier] = field(init=False, repr=False)
    expert_of_: np.ndarray = field(init=False, repr=False)  # for each of the gate's classes

    def _groups(self, data: TrainingSet) -> np.ndarray:
        """Each sequence's value of the column, with blanks where it is unknown."""
        columns = {name.lower(): values for name, values in data.columns.items()}
        if self.column.lower() not in columns:
            raise BrogueError(
                f"there is no column '{self.column}' to predict first. "
                f"Add it to the manifest{', or use ' + ', '.join(columns) if columns else ''}."
            )
        groups = np.strings.lower(np.strings.strip(columns[self.column.lower()].astype(str)))
        if not 2 <= (count := len(set(groups) - {""})) <= MOST_GROUPS:
            raise BrogueError(
                f"the column '{self.column}' has {count} different values in the training rows. "
                f"Choose one with 2 to {MOST_GROUPS}."
            )
        return groups

    def _fit(self, data: TrainingSet, rng: np.random.Generator) -> None:
        groups = self._groups(data)
        known = data.subset(groups != "")
        by_group = training_set(known.sequences, groups[groups != ""], known.speakers)
        self.gate_ = self.member.untrained(rng).fit_set(by_group)
        owners = [g if _is_enough(data, groups == g) else "" for g in self.gate_.classes_]
        distinct, self.expert_of_ = np.unique(owners, return_inverse=True)
        self.experts_ = [
            self.member.untrained(rng).fit_set(data.subset(groups == owner) if owner else data)
            for owner in distinct
        ]

    def _expert(self, sequence: np.ndarray) -> SequenceClassifier:
        return self.experts_[self.expert_of_[self.gate_.decision_function([sequence]).argmax()]]

    def _score(self, sequence: np.ndarray) -> np.ndarray:
        return self._expert(sequence).decision_function([sequence])[0]

    def _frame_scores(self, frames: np.ndarray) -> np.ndarray:
        return self._expert(frames).frame_scores(frames)


def _is_enough(data: TrainingSet, chosen: np.ndarray) -> bool:
    voices = (set(data.speakers[chosen & (data.targets == c)]) for c in range(len(data.classes)))
    return all(len(some) >= FEWEST_SPEAKERS for some in voices)
