"""What short English answers mean, and whether a caller has finished."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from brogue.routing.keywords import plain

_FILLER = r"oh|well|ok|okay|sorry|please|thanks|thank you|it's|it is|that's|that is|of (them|those)"
_YES = r"yes|yeah|yep|yup|sure|correct|right|exactly|that one"
_NO = r"no|nope|know|neither( one)?|none|not really|wrong|wait|stop"
_OBJECTION = re.compile(
    r"(oh |sorry )?(no(?! problem| worries)|nope|not|wait|stop|wrong|actually)\b"
)
_ORDINALS = (r"first|former|number one|^one$|^1$", r"second|latter|last|number two|^two$|^2$")
_PERSON = re.compile(
    r"\b(operator|agent|representative|human|real person|advis[eo]r"
    r"|(speak|talk) (to|with) (a person|someone|somebody))\b"
)
# A request does not end on these, so the caller is looking for a word.
_UNFINISHED = re.compile(r"\b(a|an|the|my|our|your|and|but|or|because|i|i'd|i'm|like to|want to)$")
_GRAMMAR = frozenset(("a", "an", "the", "and", "or", "of", "to", "for", "my", "is", "by", "in"))
SHORT_ANSWER = 6  # words; anything longer is a request in its own right
SAME_WORD = 0.8  # likeness of spelling: "cancellation" is "cancellations"


def is_yes(text: str) -> bool:
    return _only(_YES, text)


def is_no(text: str) -> bool:
    return _only(_NO, text)


def objects(text: str) -> bool:
    """Whether it opens as "no, I meant..." does."""
    return bool(_OBJECTION.match(plain(text)))


def wants_person(text: str) -> bool:
    return bool(_PERSON.search(plain(text)))


def is_unfinished(text: str) -> bool:
    return text.endswith(("...", ",", "-")) or bool(_UNFINISHED.search(plain(text)))


def chosen_option(text: str, names: Sequence[str]) -> int | None:
    """Which of `names` the caller said, or pointed to by its place."""
    said = plain(text)
    words = said.split()
    if not words or {"not", "neither", "isn't", "don't"} & set(words):
        return None
    options = [set(plain(name).split()) - _GRAMMAR for name in names]
    shared = set.intersection(*options) if len(options) > 1 else set()
    # The share of each name that was said, so that "card" picks neither of two about cards.
    shares = [sum(_among(word, words) for word in own) / max(1, len(own)) for own in options]
    telling = [any(_among(word, words) for word in own - shared) for own in options]
    if len(words) <= SHORT_ANSWER + max(map(len, options)) and shares.count(max(shares)) == 1:
        best = shares.index(max(shares))
        if shares[best] == 1 or (telling[best] and len(words) <= SHORT_ANSWER):
            return best
    places = [at for at, way in enumerate(_ORDINALS[: len(names)]) if re.search(way, said)]
    return places[0] if len(places) == 1 and len(words) <= SHORT_ANSWER else None


def _only(pattern: str, text: str) -> bool:
    rest, count = re.subn(rf"\b({pattern})\b", "", plain(text))
    return count > 0 and not re.sub(rf"\b({_FILLER})\b", "", rest).strip()


def _among(word: str, words: Sequence[str]) -> bool:
    return any(SequenceMatcher(None, word, other).ratio() >= SAME_WORD for other in words)
