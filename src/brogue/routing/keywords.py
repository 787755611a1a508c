"""Likeness of wording: TF-IDF over words, word pairs and letter sequences.

It catches what the embedding has never seen, such as product names, even when misheard.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from zlib import crc32

import numpy as np

LETTER_RUNS = (3, 4, 5)
# The bounds cut up what no one could say, so that a text's cost follows its number of words.
_WORD = re.compile(r"\w{1,40}(?:'\w{1,10})?")
_HESITATION = re.compile(r"u+[hm]+|erm*|a+h+|[hm]{2,}")


def plain(text: str) -> str:
    """Lower-case words alone, so that typed examples and a recogniser's output look alike."""
    text = unicodedata.normalize("NFKC", text).lower().replace("\u2019", "'")
    return " ".join(word for word in _WORD.findall(text) if not _HESITATION.fullmatch(word))


def terms(text: str) -> np.ndarray:
    """The sorted hashes of a plain text's distinct terms."""
    words = text.split()
    found = {f"={word}" for word in words} | {f"={a} {b}" for a, b in pairwise(words)}
    for word in words:
        edged = f" {word} "
        found.update(edged[i : i + n] for n in LETTER_RUNS for i in range(len(edged) - n + 1))
    return np.array(sorted({crc32(term.encode()) for term in found}), np.int64)


class Phrases:
    """Finds listed words and phrases, whole, in plain text."""

    def __init__(self, lists: Sequence[Sequence[str]]) -> None:
        self._by_first_word: dict[str, list[tuple[str, int]]] = {}
        for owner, phrases in enumerate(lists):
            for phrase in filter(None, map(plain, phrases)):
                self._by_first_word.setdefault(phrase.split()[0], []).append((phrase, owner))

    def owners(self, text: str) -> list[int]:
        """The numbers of the lists that have a phrase in `text`."""
        begun = (entry for word in set(text.split()) for entry in self._by_first_word.get(word, ()))
        return sorted({owner for phrase, owner in begun if f" {phrase} " in f" {text} "})


@dataclass(frozen=True)
class KeywordIndex:
    """An inverted index: `holders[starts[i]:starts[i + 1]]` are the texts with `vocabulary[i]`."""

    vocabulary: np.ndarray
    starts: np.ndarray
    holders: np.ndarray
    lengths: np.ndarray  # of each text's TF-IDF vector

    @classmethod
    def of(cls, texts: Sequence[str]) -> KeywordIndex:
        each = [terms(text) for text in texts]
        owners = np.repeat(np.arange(len(texts), dtype=np.int32), [len(found) for found in each])
        vocabulary, term, counts = np.unique(
            np.concatenate(each), return_inverse=True, return_counts=True
        )
        lengths = np.sqrt(np.bincount(owners, _rarity(counts, len(texts))[term] ** 2, len(texts)))
        holders = owners[np.argsort(term, kind="stable")]
        return cls(vocabulary, np.r_[0, np.cumsum(counts)], holders, np.maximum(lengths, 1))

    def cosines(self, text: str) -> np.ndarray:
        """Between a plain text and each indexed one."""
        wanted = terms(text)
        places = np.minimum(np.searchsorted(self.vocabulary, wanted), len(self.vocabulary) - 1)
        starts = self.starts[places]
        counts = np.where(self.vocabulary[places] == wanted, self.starts[places + 1] - starts, 0)
        squares = _rarity(counts, len(self.lengths)) ** 2
        entries = np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
        shared = np.bincount(self.holders[entries], np.repeat(squares, counts), len(self.lengths))
        return (shared / self.lengths / max(np.sqrt(squares.sum()), 1)).astype(np.float32)


def _rarity(holders: np.ndarray, texts: int) -> np.ndarray:
    return 1 + np.log((1 + texts) / (1 + holders))
