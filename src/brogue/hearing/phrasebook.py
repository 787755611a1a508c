"""The wording of a line's example requests, which settles what the decoder is in doubt about."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise
from math import log
from typing import Final

import numpy as np

from brogue.modelfiles.tokenizer import Tokenizer

PHRASEBOOK_LANGUAGE: Final = "en"  # the one that routes are written in
WEIGHT = 0.9  # of the log ratio of a token's share here to its share in any text
DISCOUNT = 0.75  # off each count, so that a word in a single example says little
# Whisper numbers its tokens commonest first, so a number tells a token's share of any text.
ZIPF_SCALE, ZIPF_POWER, BYTE_TOKENS = 12.0, 1.5, 256
COMMON_TOKENS = 700  # these say nothing of the topic
STRAYING = 0.5  # of the weight is left after each rarer word that no example has
WORD, WORD_START = re.compile(r"\w+(?:'\w+)*"), "\N{LATIN SMALL LETTER G WITH DOT ABOVE}"


class Phrasebook:
    """Counts of tokens and of pairs of them, in any letter case."""

    def __init__(self, sentences: Iterable[str], tokenizer: Tokenizer) -> None:
        self._piece = cache(lambda token: tokenizer.piece(token).lower())
        spell = cache(lambda word: _shortest_spelling(word, tokenizer))
        self._numbers: dict[str, int] = {}
        self._singles, self._pairs = Counter[str](), Counter[tuple[str, str]]()
        for sentence in sentences:
            tokens = [token for word in WORD.findall(sentence.lower()) for token in spell(word)]
            pieces = [*map(self._piece, tokens)]
            self._numbers.update(zip(pieces, tokens, strict=True))
            self._singles.update(pieces)
            self._pairs.update(pairwise(pieces))
        self._total = self._singles.total()

    def weighed(
        self, said: Sequence[int], candidates: Sequence[int], logits: np.ndarray
    ) -> np.ndarray:
        """It only ever puts one word for another, and less so once the speech is off the topic."""
        if not self._piece(candidates[int(logits.argmax())]).lstrip(WORD_START).isalnum():
            return logits
        weight = WEIGHT * STRAYING ** sum(map(self._strays, said))
        before = self._piece(said[-1]) if said else ""
        return logits + [weight * self._bonus(before, self._piece(token)) for token in candidates]

    def _strays(self, token: int) -> bool:
        piece = self._piece(token)
        return token > COMMON_TOKENS and piece[:1] == WORD_START and piece not in self._numbers

    def _bonus(self, before: str, piece: str) -> float:
        if piece not in self._numbers or piece[0] == "'":
            return 0.0
        alone = (self._singles[piece] - DISCOUNT) / self._total * (piece[0] == WORD_START)
        after = max(self._pairs[before, piece] - DISCOUNT, 0) / max(self._singles[before], 1)
        anywhere = ZIPF_SCALE * max(self._numbers[piece] - BYTE_TOKENS, 1) ** -ZIPF_POWER
        return log(1 + (alone + after) / 2 / anywhere)


def _shortest_spelling(word: str, tokenizer: Tokenizer) -> list[int]:
    """Whisper writes "atm" as "ATM", which is one token, and "i" as "I", which is commoner."""
    cases: tuple[Callable[[str], str], ...] = (str.lower, str.capitalize, str.upper)
    spellings = (tokenizer.encode(f" {case(word)}") for case in cases)
    return min(spellings, key=lambda ids: (len(ids), ids))
