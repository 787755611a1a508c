"""Text made comparable: no case, accents or punctuation, and numbers as digits."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path

import snowballstemmer
from text_to_num import alpha2digit

from brogue.dialogue.assistant.records import Language
from brogue.routing.keywords import plain

_WORD = re.compile(r"\d+(?:[:./]\d+)+|[^\W_]{1,40}")
_MARKERS: dict[Language, str] = {
    "en": "the i you my is are did do does what when who any from with to and of it that have has "
    "please yes thanks tell am will can for this in at he she your not",
    "fr": "le la les je j tu vous mon ma mes est suis que qu qui quel quelle quand des de du un "
    "une et avec pour oui non merci bonjour il elle ce ai au pas dans ton ta votre moi demain",
}


def folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("œ", "oe"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def words_of(text: str) -> list[str]:
    return _WORD.findall(folded(text))


def normalised(text: str, language: Language) -> str:
    text = re.sub(r"(?<![a-z])([ap])\.? ?m\b\.?", r" \1m", text, flags=re.IGNORECASE)
    text = re.sub(r"\b(\d{4})-(\d\d)-(\d\d)\b", r"\1/\2/\3", text)
    text = re.sub(r"(?<=\d) ?- ?(?=[0-5]\d\b)", ":", text)  # A recogniser's "9-30"
    words = words_of(alpha2digit(text, language, 0))
    return " ".join(word for word in words if plain(word))


def language_of(text: str, usual: Language) -> Language:
    """By its commonest words. A name or an "OK" leaves the language as it was."""
    words = words_of(text)
    counts = {code: sum(map(known.split().count, words)) for code, known in _MARKERS.items()}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > counts[usual] else usual


@lru_cache(50_000)
def stem(word: str, language: str) -> str:
    """A stemmer keeps state, so threads cannot share one."""
    return snowballstemmer.stemmer("french" if language == "fr" else "english").stemWord(word)


def _word_list(name: str) -> frozenset[str]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return frozenset(words_of(" ".join(line for line in lines if not line.startswith("#"))))


# Words that are no topic and no name: grammar, and the vocabulary of asking.
ASKING: dict[Language, frozenset[str]] = {
    "en": _word_list("asking.en.txt"),
    "fr": _word_list("asking.fr.txt"),
}
