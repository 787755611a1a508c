"""Labelled sequences of frames, checked once before any method sees them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from brogue.errors import BrogueError
from brogue.methods.arrays import sample_rows
from brogue.methods.sequences import AnySequences, Sequences


@dataclass(frozen=True)
class TrainingSet:
    sequences: Sequences  # each (frames, features), float32
    classes: np.ndarray  # the sorted distinct labels
    targets: np.ndarray  # each sequence's index into `classes`
    speakers: np.ndarray
    columns: dict[str, np.ndarray]

    @property
    def width(self) -> int:
        return self.sequences.read(0).shape[1]

    def of_class(self, index: int) -> Sequences:
        return self.sequences.only(np.flatnonzero(self.targets == index))

    def class_frames(self, most: int, rng: np.random.Generator) -> list[np.ndarray]:
        """For each class, at most `most` of its frames."""
        return [sample_rows(self.of_class(c), most, rng) for c in range(len(self.classes))]

    def labelled_frames(self, most: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """At most `most` frames and their targets, with as many of each class."""
        counts = np.bincount(self.targets, self.sequences.lengths)
        each = max(1, int(min(counts.min(), most // len(counts))))
        return np.concatenate(self.class_frames(each, rng)), np.arange(len(counts)).repeat(each)

    def mapped(self, transform: Callable[[np.ndarray], np.ndarray]) -> TrainingSet:
        return replace(self, sequences=self.sequences.mapped(transform))

    def subset(self, chosen: np.ndarray) -> TrainingSet:
        """The rows where `chosen` is true, with only the classes that occur in them."""
        present, targets = np.unique(self.targets[chosen], return_inverse=True)
        sequences = self.sequences.only(np.flatnonzero(chosen))
        columns = {name: values[chosen] for name, values in self.columns.items()}
        return TrainingSet(
            sequences, self.classes[present], targets, self.speakers[chosen], columns
        )


def checked_sequences(sequences: Iterable[np.ndarray], width: int | None) -> Iterator[np.ndarray]:
    """The sequences as float32, each with some frames, `width` columns and finite values."""
    for number, sequence in enumerate(map(_single_precision, sequences), 1):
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
        yield sequence


def _single_precision(sequence: np.ndarray) -> np.ndarray:
    return np.asarray(sequence, np.float32)


def training_set(
    sequences: AnySequences,
    labels: Sequence[str] | np.ndarray,
    speakers: Sequence[str] | np.ndarray | None = None,
    columns: Mapping[str, Sequence[str]] | None = None,
) -> TrainingSet:
    """Without `speakers`, each sequence counts as a speaker of its own."""
    if isinstance(sequences, Sequences):
        lengths = [len(each) for each in checked_sequences(sequences, None)]
        checked = Sequences(np.array(lengths), sequences.read).mapped(_single_precision)
    else:
        checked = Sequences.of(list(checked_sequences(sequences, None)))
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
