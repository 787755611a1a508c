"""The words of a text, and how each is pronounced."""

import lzma
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from brogue.errors import BrogueError
from brogue.tables import read_text

Pronunciation = tuple[str, ...]
Lexicon = Mapping[str, Sequence[Pronunciation]]

SILENCE = "SIL"
LONGEST_PRONUNCIATION = 100  # phones; CMUdict's longest has 28
MOST_SLIPS = 10  # lines with phones that CMUdict lacks; more are meant, as in a British dictionary
DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

_APOSTROPHES = str.maketrans("\u2018\u2019\u02bc`", "''''")
_NOT_WORDS = re.compile(r"\[[^\[\]]*\]|<[^<>]*>")  # [noise], <unk>
_VARIANT = re.compile(r"\(\d+\)$")  # read(2)
_NUMBER = re.compile(r"\d*\.\d+|1")  # Kaldi and the Montreal aligner put probabilities first


def words_of(text: str) -> list[str]:
    """In lower case, without punctuation or bracketed noises. Hyphens part words."""
    text = _NOT_WORDS.sub(" ", unicodedata.normalize("NFKC", text).lower().translate(_APOSTROPHES))
    # Not \w, which would cut at the vowel signs of Indian scripts.
    kept = "".join(c if c == "'" or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    return [word for part in kept.split() if (word := part.strip("'"))]


@cache
def english() -> Lexicon:
    """The CMU Pronouncing Dictionary, and the ten digits."""
    text = lzma.decompress(Path(__file__).with_name("cmudict.txt.xz").read_bytes()).decode()
    lexicon: dict[str, list[Pronunciation]] = {}
    for word, *phones in map(str.split, text.splitlines()):
        lexicon.setdefault(word.partition("(")[0], []).append(tuple(phones))
    return lexicon | {str(digit): lexicon[name] for digit, name in enumerate(DIGITS)}


def read_dictionary(path: Path) -> Lexicon:
    """Lines of a word and its phones. Stress marks are dropped from CMUdict's phones."""
    entries = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        fields = re.sub(r'[,;"]', " ", line.partition("#")[0]).split()
        if not fields or line.startswith(";;;"):
            continue
        phones = [field for field in fields[1:] if not _NUMBER.fullmatch(field)]
        if not 0 < len(phones) <= LONGEST_PRONUNCIATION:
            raise BrogueError(
                f"{path}, line {number}: {fields[0][:40]!r} has {len(phones)} phones. Write a word "
                f"and then 1 to {LONGEST_PRONUNCIATION} phones, as in 'card K AA R D'."
            )
        if len(words := words_of(_VARIANT.sub("", fields[0]))) == 1 and fields[0][0] != "!":
            entries.append((number, words[0], phones))
    if not entries:
        raise BrogueError(f"{path} holds no words. Write lines such as 'card K AA R D'.")
    lexicon: dict[str, dict[Pronunciation, None]] = {}
    for word, pronunciation in _in_one_alphabet(path, entries):
        lexicon.setdefault(word, {})[pronunciation] = None
    return {word: list(variants) for word, variants in lexicon.items()}


def with_english(lexicon: Lexicon) -> Lexicon:
    """A dictionary in CMUdict's phones adds to it. One in other phones stands alone."""
    fits = set(phones_of(lexicon)) <= _english_phones()
    return {**english(), **lexicon} if fits else lexicon


def phones_of(lexicon: Lexicon) -> tuple[str, ...]:
    """Silence, and then the dictionary's phones."""
    used = {phone for variants in lexicon.values() for each in variants for phone in each}
    return (SILENCE, *sorted(used - {SILENCE}))


def missing_words(words: Iterable[str], lexicon: Lexicon) -> list[str]:
    return [word for word in dict.fromkeys(words) if word not in lexicon]


@cache
def _english_phones() -> frozenset[str]:
    return frozenset(phones_of(english()))


def _in_one_alphabet(
    path: Path, entries: list[tuple[int, str, list[str]]]
) -> list[tuple[str, Pronunciation]]:
    """A slip in one line must not make an English dictionary pass for another language's."""
    plain = [tuple(phone.rstrip("012").upper() for phone in phones) for _, _, phones in entries]
    odd = [n for n, phones in enumerate(plain) if not _english_phones().issuperset(phones)]
    if len(odd) > min(len(entries) / 2, MOST_SLIPS):
        return [(word, tuple(phones)) for _, word, phones in entries]
    if odd:
        phone = next(phone for phone in plain[odd[0]] if phone not in _english_phones())
        raise BrogueError(
            f"{path}, line {entries[odd[0]][0]}: {phone[:40]!r} is not one of CMUdict's phones, "
            f"which the other lines use. Choose from {' '.join(sorted(_english_phones()))}."
        )
    return [(word, phones) for (_, word, _), phones in zip(entries, plain, strict=True)]
