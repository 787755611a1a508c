"""A word graph spelt out in phones, ready to be searched."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from brogue.phones.lexicon import SILENCE, Lexicon
from brogue.phones.wordgraph import NO_WORD, START, WordGraph

JUNCTION = -1  # a node that takes no time
SHARED_BY = 3  # words; fewer gain nothing from searching their common beginning once

Entry = tuple[float, int, int]  # a way into a word: its weight, first node and number of phones


class Network(NamedTuple):
    """The first nodes are the graph's states. Each node's arcs run from best to worst."""

    phones: np.ndarray  # (N,) each node's phone, or JUNCTION
    words: np.ndarray  # (N,) the word that ends with the node, or NO_WORD
    offsets: np.ndarray  # (N + 1,) where each node's arcs begin
    targets: np.ndarray  # (A,)
    weights: np.ndarray  # (A,)


def build_network(
    graph: WordGraph,
    lexicon: Lexicon,
    phones: Sequence[str],
    language_weight: float = 1.0,
    word_penalty: float = 0.0,
) -> Network:
    """Silence may come before, between and after words. `word_penalty` is in nats."""
    index = {phone: n for n, phone in enumerate(phones)}
    builder = _Builder(int(graph.arcs[:, :2].max(initial=1)) + 1)
    spelt: dict[tuple[int, int], list[tuple[int, int]]] = {}
    entries: dict[int, list[Entry]] = defaultdict(list)
    weights = (language_weight * graph.weights).tolist()
    for (source, target, word), weight in zip(graph.arcs.tolist(), weights, strict=True):
        if word == NO_WORD:
            builder.arcs.append((source, target, weight))
            continue
        if (word, target) not in spelt:
            spelt[word, target] = [
                (builder.chain([index[phone] for phone in variant], word, target), len(variant))
                for variant in lexicon[graph.words[word]]
            ]
        entries[source] += [(weight - word_penalty, *chain) for chain in spelt[word, target]]
    for state in sorted({START, *(target for _, target in spelt)}):
        builder.arcs.append((state, builder.chain([index[SILENCE]], NO_WORD, state), 0.0))
    for state, ways in entries.items():
        builder.branch(state, ways, depth=0, paid=0.0)
    return builder.finished()


class _Builder:
    def __init__(self, states: int) -> None:
        self.phones, self.words = [JUNCTION] * states, [NO_WORD] * states
        self.arcs: list[tuple[int, int, float]] = []

    def chain(self, phones: list[int], word: int, target: int) -> int:
        """Add phones that lead to `target`, and return the first one's node."""
        first, last = len(self.phones), len(self.phones) + len(phones) - 1
        self.phones += phones
        self.words += [NO_WORD] * (len(phones) - 1) + [word]
        self.arcs += [(node, node + 1, 0.0) for node in range(first, last)]
        self.arcs.append((last, target, 0.0))
        return first

    def branch(self, node: int, entries: list[Entry], depth: int, paid: float) -> None:
        """A prefix tree whose leaves join the words' own chains.

        Each branch costs what its likeliest word does, so that pruning sees the weight early.
        """
        groups: dict[int | None, list[Entry]] = defaultdict(list)
        for entry in entries:
            _, first, length = entry
            groups[self.phones[first + depth] if depth + 1 < length else None].append(entry)
        for phone, group in groups.items():
            if phone is None or len(group) < SHARED_BY:
                self.arcs += [(node, first + depth, weight - paid) for weight, first, _ in group]
                continue
            shared, best = len(self.phones), max(group)[0]
            self.phones.append(phone)
            self.words.append(NO_WORD)
            self.arcs.append((node, shared, best - paid))
            self.branch(shared, group, depth + 1, best)

    def finished(self) -> Network:
        sources, targets, weights = np.array(self.arcs).T
        order = np.lexsort((-weights, sources))
        firsts = np.searchsorted(sources[order], np.arange(len(self.phones) + 1))
        integers = (self.phones, self.words, firsts, targets[order])
        phones, words, offsets, targets = (np.asarray(each, np.int32) for each in integers)
        return Network(phones, words, offsets, targets, weights[order].astype(np.float32))
