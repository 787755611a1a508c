"""A bigram language model with interpolated Kneser-Ney smoothing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log

from brogue.phones.wordgraph import END, NO_WORD, START, Arc, WordGraph

DISCOUNT = 0.8  # of each pair's count; usual for small texts
UNSEEN_COUNT = 0.5  # added for every word, so that one listed but never seen can still be heard
BACK_OFF, FIRST_WORD = 2, 3  # states: no history, and after the vocabulary's first word


def bigram(sentences: Iterable[Sequence[str]], vocabulary: Iterable[str]) -> WordGraph:
    """Words outside the vocabulary are skipped, and join no pair.

    A seen pair's arc includes its share by backing off, so the best path has its exact probability.
    """
    words = sorted(set(vocabulary))
    state_of = {word: FIRST_WORD + n for n, word in enumerate(words)}
    pairs = Counter(
        (before, after)
        for sentence in sentences
        for before, after in pairwise([START, *map(state_of.get, sentence), END])
        if before is not None and after is not None
    )
    totals: Counter[int] = Counter()
    for (before, _), count in pairs.items():
        totals[before] += count
    followers, leaders = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    mass = len(pairs) + UNSEEN_COUNT * (len(words) + 1)
    alone = {state: (leaders[state] + UNSEEN_COUNT) / mass for state in (END, *state_of.values())}
    spare = {
        state: DISCOUNT * followers[state] / totals[state] if totals[state] else 1.0
        for state in (START, *state_of.values())
    }
    arcs = [(state, BACK_OFF, NO_WORD, log(share)) for state, share in spare.items()]
    arcs += [_arc(BACK_OFF, state, probability) for state, probability in alone.items()]
    arcs += [
        _arc(before, after, (count - DISCOUNT) / totals[before] + spare[before] * alone[after])
        for (before, after), count in pairs.items()
    ]
    return WordGraph.of(words, arcs)


def _arc(before: int, after: int, probability: float) -> Arc:
    return before, after, NO_WORD if after == END else after - FIRST_WORD, log(probability)
