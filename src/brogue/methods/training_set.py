"""Labelled sequences of frames, checked once before any method sees them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from brogue.errors import BrogueError
from brogue.methods.arrays import sample_rows


@dataclass(frozen=True)
class TrainingSet:
    sequences: list[np.ndarray]  # each (frames, features), float32
    classes: np.ndarray  # the sorted distinct labels
    targets: np.ndarray  # each sequence's index into `classes`
    speakers: np.ndarray
    columns: dict[str, np.ndarray]

    def of_class(self, index: int) -> list[np.ndarray]:
        return [self.sequences[i] for i in np.flatnonzero(self.targets == index)]

    def class_frames(self, most: int, rng: np.random.Generator) -> list[np.ndarray]:
        """For each class, at most `most` of its frames."""
        return [sample_rows(self.of_class(c), most, rng) for c in range(len(self.classes))]

    def labelled_frames(self, most: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """At most `most` frames and their targets, with as many of each class."""
        counts = np.bincount(self.targets, [len(sequence) for sequence in self.sequences])
        each = max(1, int(min(counts.min(), most // len(counts))))
        return np.concatenate(self.class_frames(each, rng)), np.arange(len(counts)).repeat(each)

    def mapped(self, transform: Callable[[np.ndarray], np.ndarray]) -> "TrainingSet":
        return replace(self, sequences=[transform(sequence) for sequence in self.sequences])

    def subset(self, chosen: np.ndarray) -> "TrainingSet":
        """The rows where `chosen` is true, with only the classes that occur in them."""
        present, targets = np.unique(self.targets[chosen], return_inverse=True)
        sequences = [self.sequences[i] for i in np.flatnonzero(chosen)]
        columns = {name: values[chosen] for name, values in self.columns.items()}
        return TrainingSet(
            sequences, self.classes[present], targets, self.speakers[chosen], columns
        )


def checked_sequences(sequences: Iterable[np.ndarray], width: int | None) -> list[np.ndarray]:
    """The sequences as float32, each with some frames, `width` columns and finite values."""
    checked = [np.asarray(sequence, np.float32) for sequence in sequences]
    for number, sequence in enumerate(checked, 1):
        if sequence.ndim != 2 or sequence.size == 0:
            raise BrogueError(
                f"sequence {number} has shape {sequence.shape}. Give (frames, features) with at "
                "least one frame, and leave out recordings that hold no speech."
            )
        width = width or sequence.shape[1]
        if sequence.shape[1] != width:
            raise BrogueError(
                f"sequence {number} has {sequence.shape[1]} features where {width} are expected. "
                "Use one feature set throughout."
            )
        if not np.isfinite(sequence).all():
            raise BrogueError(f"sequence {number} holds NaN or infinity. Mend it or leave it out.")
    return checked


def training_set(
    sequences: Iterable[np.ndarray],
    labels: Sequence[str] | np.ndarray,
    speakers: Sequence[str] | np.ndarray | None = None,
    columns: Mapping[str, Sequence[str]] | None = None,
) -> TrainingSet:
    """Without `speakers`, each sequence counts as a speaker of its own."""
    checked = checked_sequences(sequences, None)
    who = np.arange(len(checked)) if speakers is None else np.asarray(speakers)
    extra = {name: np.asarray(values) for name, values in (columns or {}).items()}
    for name, values in [("labels", labels), ("speakers", who), *extra.items()]:
        if len(values) != len(checked):
            raise BrogueError(
                f"'{name}' has {len(values)} entries for {len(checked)} sequences. Give one each."
            )
    classes, targets = np.unique(np.asarray(labels).tolist(), return_inverse=True)
    if len(classes) < 2:
        raise BrogueError(
            f"training needs at least two classes, and has {len(classes)}. Add recordings of more."
        )
    return TrainingSet(checked, classes, targets, who, extra)
