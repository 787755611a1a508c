"""What may be said: the one form of a bigram, a grammar and a transcript."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

START, END = 0, 1  # states
NO_WORD = -1

Arc = tuple[int, int, int, float]  # from state, to state, index of a word, log probability


@dataclass(frozen=True)
class WordGraph:
    """A sentence is a path from START to END."""

    words: tuple[str, ...]
    arcs: np.ndarray  # (A, 3): from state, to state, and a word's index or NO_WORD
    weights: np.ndarray  # (A,) log probabilities

    @classmethod
    def of(cls, words: Sequence[str], arcs: Sequence[Arc]) -> WordGraph:
        table = np.array(arcs, np.float64).reshape(-1, 4)
        return cls(tuple(words), table[:, :3].astype(np.int32), table[:, 3].astype(np.float32))

    @classmethod
    def sentence(cls, words: Sequence[str]) -> WordGraph:
        states = [START, *range(2, len(words) + 2)]
        steps = [(states[n], states[n + 1], n, 0.0) for n in range(len(words))]
        return cls.of(words, [*steps, (states[-1], END, NO_WORD, 0.0)])
