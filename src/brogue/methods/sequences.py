"""Sequences of frames that are read when wanted, so that a corpus need not fit in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Sequences:
    """`read(n)` gives sequence n, of `lengths[n]` frames. Nothing that is read is kept."""

    lengths: np.ndarray
    read: Callable[[int], np.ndarray]

    @staticmethod
    def of(arrays: AnySequences) -> Sequences:
        if isinstance(arrays, Sequences):
            return arrays
        return Sequences(np.array([len(each) for each in arrays], int), arrays.__getitem__)

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[np.ndarray]:
        return map(self.read, range(len(self)))

    def only(self, numbers: np.ndarray) -> Sequences:
        return Sequences(self.lengths[numbers], lambda number: self.read(numbers[number]))

    def mapped(self, transform: Callable[[np.ndarray], np.ndarray]) -> Sequences:
        """`transform` must keep the number of frames."""
        return Sequences(self.lengths, lambda number: transform(self.read(number)))

    def frames_at(self, places: np.ndarray) -> np.ndarray:
        """`np.concatenate(self)[places]`, reading once each sequence that has any of them."""
        order, ends = np.argsort(places, kind="stable"), np.cumsum(self.lengths)
        numbers, firsts = np.unique(
            np.searchsorted(ends, places[order], "right"), return_index=True
        )
        frames = np.empty(0)
        for number, slots in zip(numbers, np.split(order, firsts[1:]), strict=True):
            sequence = self.read(number)
            if not len(frames):
                frames = np.empty((len(places), *sequence.shape[1:]), sequence.dtype)
            frames[slots] = sequence[places[slots] - (ends[number] - len(sequence))]
        return frames


AnySequences = Sequence[np.ndarray] | Sequences
