"""Judging a method on some of its own training speakers, held out for the purpose."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from brogue.corpus.folds import speakers_by_label
from brogue.errors import BrogueError
from brogue.methods.training_set import TrainingSet

if TYPE_CHECKING:
    from brogue.methods.base import SequenceClassifier

HELD_OUT_SHARE = 1 / 3  # of each class's speakers
UNEVEN = 1.4  # a ratio of two classes' speakers; below it, the bias is not worth a fit


@dataclass(frozen=True, order=True)
class Merit:
    """Few speakers give many equal accuracies; the margin decides between them."""

    accuracy: float  # balanced
    margin: float  # of the true class over the next, in standard deviations of that margin


def speaker_holdout(data: TrainingSet, rng: np.random.Generator) -> tuple[TrainingSet, TrainingSet]:
    """Training and validation sets that share no speaker, and both have every class."""
    held: list[str] = []
    for group in speakers_by_label(data.targets, data.speakers).values():
        held.extend(rng.permutation(group)[: max(1, round(HELD_OUT_SHARE * len(group)))])
    chosen = np.isin(data.speakers, held)
    training, validation = data.subset(~chosen), data.subset(chosen)
    if min(len(training.classes), len(validation.classes)) < len(data.classes):
        raise BrogueError(
            "this method holds speakers out to judge itself, and a class has too few. "
            "Give each class at least two training speakers."
        )
    return training, validation


def is_uneven(data: TrainingSet) -> bool:
    """Whether some class has far fewer speakers than another, and all can spare one."""
    sizes = [len(group) for group in speakers_by_label(data.targets, data.speakers).values()]
    return len(sizes) == len(data.classes) and 2 <= min(sizes) <= max(sizes) / UNEVEN


def class_biases(
    method: SequenceClassifier, data: TrainingSet, rng: np.random.Generator
) -> np.ndarray:
    """Each class's mean score (classes,) on strangers drawn equally from all the classes.

    A model of many speakers fits any stranger better than a model of few, whatever the accent.
    """
    training, validation = speaker_holdout(data, rng)
    scores = method.fit_set(training).decision_function(validation.sequences)
    lengths, targets = validation.sequences.lengths, validation.targets
    means = np.average(scores, axis=0, weights=lengths / np.bincount(targets, lengths)[targets])
    # The bias falls as 1 / speakers, and the final model has those held out too.
    return (1 - HELD_OUT_SHARE) * (means - means.mean())


def held_out_merit(
    method: SequenceClassifier, training: TrainingSet, validation: TrainingSet
) -> Merit:
    scores = method.fit_set(training).decision_function(validation.sequences)
    true = np.eye(scores.shape[1], dtype=bool)[validation.targets]
    margins = scores[true] - np.where(true, -np.inf, scores).max(axis=1)
    weights = 1 / np.bincount(validation.targets)[validation.targets]
    accuracy, margin = np.average([margins > 0, margins], axis=1, weights=weights)
    return Merit(float(accuracy), float(margin / (margins.std() or 1)))
