"""Hides card-length numbers in text, whether they are written as digits or as words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

CARD_DIGITS = 13  # the shortest card number; nearly all phone numbers are shorter
GROUP_DIGITS = 4  # what a caller reads in one breath
PHONE_DIGITS = 10  # Twice this is longer than any card number.
TALK_WORDS = 6  # between two groups, as in "hang on, let me see"
MASK = "[number hidden]"

_UNITS = (
    "zero oh o nought naught nil one two three four five six seven eight nine niner "
    "zéro un deux trois quatre cinq sept huit neuf"
)
_TEENS = (
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen "
    "dix onze douze treize quatorze quinze seize"
)
_TENS = (
    "twenty thirty forty fifty sixty seventy eighty ninety "
    "vingt vingts trente quarante cinquante soixante septante huitante nonante"
)
UNITS, TENS = frozenset(_UNITS.split()), frozenset(_TENS.split())
# How many digits each word stands for. "Double" adds one to the digit that follows it.
DIGITS = (
    dict.fromkeys(UNITS, 1)
    | dict.fromkeys([*_TEENS.split(), *TENS], 2)
    | {"double": 1, "triple": 2, "treble": 2, "quadruple": 3}
)
SCALES = {"hundred": 2, "thousand": 3, "million": 6, "cent": 2, "cents": 2, "mille": 3}
# What a recogniser writes for a digit by mistake. These count only inside a number.
SOUND_ALIKES = frozenset({"won", "to", "too", "tree", "free", "for", "fore", "sex", "ate", "owe"})
_FILLERS = (
    "and then um umm uh er erm ah hmm dash hyphen space sorry okay ok so yes yeah it it's its is "
    "that's next followed by the last rest are no wait et puis euh"
)
FILLERS = frozenset(_FILLERS.split())
_TOKEN = re.compile(r"\d+|[^\W\d_]+(?:['\u2019]s)?")


@dataclass(frozen=True)
class _Word:
    text: int  # the place of its text among those masked together
    start: int
    end: int
    spelling: str
    order: int  # among the words of all the texts


Run = list[_Word]


def mask_cards(text: str, shortest: int = CARD_DIGITS) -> str:
    return mask_turns([text], shortest)[0]


def mask_turns(texts: Sequence[str], shortest: int = CARD_DIGITS) -> list[str]:
    """What one caller said or keyed, in order: a number may run on from one turn to the next."""
    spans: list[list[tuple[int, int]]] = [[] for _ in texts]
    for number in _numbers(texts):
        if sum(map(_length, number)) >= shortest:
            for run in number:
                starts = {word.text: word.start for word in reversed(run)}
                for place, end in {word.text: word.end for word in run}.items():
                    spans[place].append((starts[place], end))
    return [_hidden(text, found) for text, found in zip(texts, spans, strict=True)]


def _numbers(texts: Sequence[str]) -> Iterator[list[Run]]:
    """Runs that may be one number: a card's groups of four stay together through a little talk."""
    number: list[Run] = []
    for run in filter(None, _runs(texts)):
        if number and not (
            _length(number[-1]) % GROUP_DIGITS == _length(run) % GROUP_DIGITS == 0
            and run[0].order - number[-1][-1].order <= TALK_WORDS + 1
        ):
            yield number
            number = []
        number.append(run)
    yield number


def _length(run: Run) -> int:
    """In digits. A phone number that is said twice, as in many a voicemail, counts once."""
    words = [word.spelling for word in run]
    half = words[: len(words) // 2]
    is_repeated = words == half * 2 and _count_digits(half) >= PHONE_DIGITS
    return _count_digits(half if is_repeated else words)


def _runs(texts: Sequence[str]) -> Iterator[Run]:
    """Stretches of number words with nothing but punctuation and hesitation between them."""
    run: Run = []
    doubtful: Run = []
    order = count()
    for place, text in enumerate(texts):
        for match in _TOKEN.finditer(text):
            spelling = match[0].lower().replace("\u2019", "'")
            word = _Word(place, match.start(), match.end(), spelling, next(order))
            if spelling.isdecimal() or spelling in DIGITS or spelling in SCALES:
                run += [*doubtful, word]
                doubtful = []
            elif run and spelling in SOUND_ALIKES:
                doubtful.append(word)
            elif run and spelling not in FILLERS:
                yield run
                run, doubtful = [], []
    yield run


def _count_digits(words: list[str]) -> int:
    total = 0
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word in SCALES:
            total += 1 if after else SCALES[word]  # The words that follow fill its zeros.
        elif word.isdecimal():
            total += len(word)
        elif not (before in TENS and word in UNITS and word not in ("zero", "oh", "o")):
            total += DIGITS.get(word, 1)
    return total


def _hidden(text: str, spans: list[tuple[int, int]]) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return MASK.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
