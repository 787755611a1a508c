"""The stretches of a call that might hold its request."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from brogue.routing.keywords import plain

LONGEST_CLAUSE = 24  # words; speech without punctuation or a cue is cut into even parts
LONGEST_PASSAGE = 64  # words; more would not fit the embedding's input
MOST_CLAUSES = 3  # joined into one passage: a pause or two may fall inside a request
LONGEST_WORD = 64  # characters

_SENTENCE_END = re.compile(r"[.?!;]+(?:\s|$)|[\n\u2026]")
# Where a new clause tends to start when the recogniser gives no punctuation.
_CUE = re.compile(
    r" (?=(?:i|i'm|i'd|i've|my name|this is|(?:can|could) (?:you|i)|okay|thanks|thank you) )"
)
SHORTEST_CLAUSE = 3  # words before a cue; fewer belong to what follows, as in "how do I"


@dataclass(frozen=True)
class Passage:
    """Plain text, made of the call's clauses from `start` up to `stop`."""

    text: str
    start: int
    stop: int


def passages(utterances: Sequence[str]) -> list[Passage]:
    """Every run of a few clauses, and the whole call if it is short."""
    clauses = [clause for utterance in utterances for clause in _clauses(utterance)]
    count = len(clauses)
    runs = [(i, j) for i in range(count) for j in range(i + 1, min(i + MOST_CLAUSES, count) + 1)]
    if count > MOST_CLAUSES:
        runs.append((0, count))
    return [
        Passage(" ".join(words), start, stop)
        for start, stop in runs
        if len(words := [w for clause in clauses[start:stop] for w in clause]) <= LONGEST_PASSAGE
    ]


def _clauses(utterance: str) -> Iterator[list[str]]:
    for sentence in _SENTENCE_END.split(utterance):
        words: list[str] = []
        for part in _CUE.split(plain(sentence)):
            if len(words) >= SHORTEST_CLAUSE:
                yield from _even_parts(words)
                words = []
            words += [word[:LONGEST_WORD] for word in part.split()]
        yield from _even_parts(words)


def _even_parts(words: list[str]) -> Iterator[list[str]]:
    parts = -(-len(words) // LONGEST_CLAUSE)
    for part in range(parts):
        yield words[part * len(words) // parts : (part + 1) * len(words) // parts]
