"""Cutting what was said into sentences and clauses, with or without punctuation."""

import re
from collections.abc import Iterator

from brogue.routing.keywords import plain

LONGEST_CLAUSE = 24  # words
PART = 10  # words; a longer stretch with neither punctuation nor a cue is cut into such parts

_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bMrs)[.?!;](?=\s)|[\n\u2026]")
# A clause tends to start at one of these cues,
_CUE = re.compile(
    r"(i|my name|this is|(can|could) (you|i)|what|when|where|how|okay|thanks?|no (thanks?|that))\b"
)
# unless the word before ties it in, as in "how do I" or "the parcel that I ordered".
_TIE = re.compile(
    r"about|am|are|as|can|could|did|do|does|for|how|if|is|know|may|me|of|or|out|shall|should"
    r"|since|that|think|to|until|was|what|when|where|which|while|why|will|would"
)


def sentences(utterance: str) -> list[str]:
    """As plain text."""
    return [text for sentence in _SENTENCE_END.split(utterance) if (text := plain(sentence))]


def clauses(sentence: str) -> Iterator[str]:
    """A plain sentence in pieces, which together hold each of its words once."""
    words = sentence.split()
    start = 0
    for at in range(2, len(words)):
        cued = _CUE.match(" ".join(words[at : at + 2])) and not _TIE.fullmatch(words[at - 1])
        if cued and at - start >= 2:
            yield from _parts(words[start:at])
            start = at
    yield from _parts(words[start:])


def _parts(words: list[str]) -> Iterator[str]:
    count = 1 if len(words) <= LONGEST_CLAUSE else -(-len(words) // PART)
    for part in range(count):
        yield " ".join(words[part * len(words) // count : (part + 1) * len(words) // count])
