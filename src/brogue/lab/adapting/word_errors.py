"""Word errors after Whisper's text normaliser, with intervals that resample speakers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from rapidfuzz.distance import Levenshtein, Opcodes

from brogue.lab.intervals import Interval, bootstrap

FEWEST_SPEAKERS = 5  # with fewer, recordings are resampled instead


@dataclass(frozen=True)
class Alignment:
    said: tuple[str, ...]
    heard: tuple[str, ...]

    @classmethod
    def of(cls, said: str, heard: str, language: str = "en") -> Alignment:
        normalise = _normaliser(language)
        return cls(tuple(normalise(said).split()), tuple(normalise(heard).split()))

    @property
    def edits(self) -> Opcodes:
        return Levenshtein.opcodes(self.said, self.heard)

    @cached_property
    def counts(self) -> tuple[int, int, int]:
        """Words said; errors; errors other than insertions."""
        tags = [edit.tag for edit in Levenshtein.editops(self.said, self.heard)]
        return len(self.said), len(tags), len(tags) - tags.count("insert")


class WordErrors:
    """Of one recogniser. Rates are shares of the words said."""

    def __init__(self, alignments: Sequence[Alignment], speakers: Sequence[str]) -> None:
        self.alignments, self.speakers = alignments, speakers
        self._counts = np.array([each.counts for each in alignments])
        enough = len(set(speakers)) >= FEWEST_SPEAKERS
        self._groups = np.array(speakers) if enough else np.arange(len(speakers))

    @property
    def words(self) -> int:
        return int(self._counts[:, 0].sum())

    def of_rows(self, rows: Sequence[int]) -> WordErrors:
        return WordErrors([self.alignments[n] for n in rows], [self.speakers[n] for n in rows])

    def rate(self, insertions: bool = True) -> Interval:
        return bootstrap(self._statistic(insertions), self._groups)

    def minus(self, other: WordErrors, insertions: bool = True) -> Interval:
        """Paired: `other` is on the same recordings."""
        mine, theirs = self._statistic(insertions), other._statistic(insertions)
        return bootstrap(lambda rows: mine(rows) - theirs(rows), self._groups)

    def relative_to(self, other: WordErrors) -> Interval:
        """Paired: -0.2 is a fifth fewer errors."""
        mine, theirs = self._counts[:, 1], other._counts[:, 1]
        return bootstrap(
            lambda rows: mine[rows].sum() / max(theirs[rows].sum(), 1) - 1, self._groups
        )

    def _statistic(self, insertions: bool) -> Callable[[np.ndarray], float]:
        words, errors = self._counts[:, 0], self._counts[:, 1 if insertions else 2]
        return lambda rows: errors[rows].sum() / max(words[rows].sum(), 1)


@cache
def _normaliser(language: str) -> Callable[[str], str]:
    from whisper_normalizer.basic import BasicTextNormalizer
    from whisper_normalizer.english import EnglishTextNormalizer

    return EnglishTextNormalizer() if language == "en" else BasicTextNormalizer()
