"""The stretches of a call that might hold its request."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from brogue.routing.clauses import LONGEST_CLAUSE, clauses, sentences
from brogue.routing.keywords import plain
from brogue.routing.model import Scores

# Small-talk score under which a text is read whole: its parts say less than it does.
FREE_OF_TALK = 0.3
LONGEST_PASSAGE = 80  # words; more would not fit the embedding's input
MOST_JOINED = 3  # pieces: a pause or two may fall inside a request
# Of the threshold. When a request is cut in two, one half or the other scores more than this.
HINT_SHARE = 0.6
# In words. Windows find a request inside a clause such as "my name is Jo Day the app is down".
WINDOWS, WINDOW_STEP, SHORTEST_WINDOWED = (7, 12), 3, 10


@dataclass(frozen=True)
class Passage:
    """The call's pieces from `first` to `last`, or a window on one of them.

    `small_talk` is the most that any of its pieces is, from 0 to 1.
    """

    scores: np.ndarray
    small_talk: float
    first: int
    last: int
    is_window: bool = False


def find_passages(
    utterances: Sequence[str], score: Callable[[str], Scores], threshold: float
) -> list[Passage]:
    """`score` takes plain text. A plain request is one passage, and costs one call of it."""
    score = cache(score)
    pieces = [piece for utterance in utterances for piece in _pieces(utterance, score, threshold)]
    talk = [score(piece).small_talk for piece in pieces]
    found = []
    for first, piece in enumerate(pieces):
        for last in range(first, min(first + MOST_JOINED, len(pieces))):
            text = " ".join(pieces[first : last + 1])
            if _length(text) <= LONGEST_PASSAGE:
                best = np.max([score(each).destinations for each in pieces[first : last + 1]], 0)
                scores = score(text).destinations if best.max() >= HINT_SHARE * threshold else best
                found.append(Passage(scores, max(talk[first : last + 1]), first, last))
        if talk[first] >= FREE_OF_TALK:
            found += [
                Passage(window.destinations, window.small_talk, first, first, is_window=True)
                for window in map(score, _windows(piece))
            ]
    return found


def _pieces(utterance: str, score: Callable[[str], Scores], threshold: float) -> Iterator[str]:
    """The utterance, or else its sentences, or else their clauses, to part request from talk."""

    def stays_whole(text: str) -> bool:
        if _length(text) > LONGEST_PASSAGE or score(text).small_talk >= FREE_OF_TALK:
            return False
        return _length(text) <= LONGEST_CLAUSE or score(text).destinations.max() >= threshold

    if (whole := plain(utterance)) and stays_whole(whole):
        yield whole
        return
    for sentence in sentences(utterance):
        yield from [sentence] if stays_whole(sentence) else clauses(sentence)


def _windows(piece: str) -> Iterator[str]:
    words = piece.split()
    if len(words) >= SHORTEST_WINDOWED:
        for start in range(0, len(words) - min(WINDOWS) + WINDOW_STEP, WINDOW_STEP):
            yield from dict.fromkeys(" ".join(words[start : start + size]) for size in WINDOWS)


def _length(text: str) -> int:
    return text.count(" ") + 1
