"""Finds contacts in what was said, by spelling and by sound."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from jellyfish import jaro_winkler_similarity, metaphone

from brogue.dialogue.assistant import days, french_dates
from brogue.dialogue.assistant.records import Contact, Language
from brogue.dialogue.assistant.words import ASKING, folded, words_of

# Likeness of spelling. Names that also sound the same need less of it, and from TWIN up nobody
# could tell them apart on a phone: Sara and Sarah.
SOUNDS_ALIKE, LOOKS_ALIKE, TWIN = 0.7, 0.88, 0.9
EXACT, NEAR = 1.0, 0.7  # what a word adds to a contact's score
_CONFUSED = str.maketrans("0BM", "TPN")
_DATES = {*days.WEEKDAYS, *days.MONTHS, *map(folded, french_dates.WEEKDAYS + french_dates.MONTHS)}
_BEFORE_NAMES = {"from", "did", "has", "tell", "with", "mr", "mrs", "ms", "dr", "de", "d", "avec"}
_BEFORE_NAMES |= {"meet", "meeting", "see", "seeing"}
_BEFORE_NOUNS = {"the", "a", "an", "my", "le", "la", "les", "un", "une", "mon", "ma"}


@dataclass(frozen=True)
class Mention:
    """`words` are those that named them. `is_sure` is false for "Sarah Jones" as Sarah Lee."""

    contacts: tuple[Contact, ...] = ()
    words: tuple[str, ...] = ()
    is_sure: bool = True


def sound_of(word: str) -> str:
    """Its consonants, with those joined that a telephone line or an accent confuses."""
    return re.sub(r"(?<=.)[YWH]|(.)(?=\1)", "", metaphone(word).translate(_CONFUSED))


class Directory:
    def __init__(self, contacts: Sequence[Contact]) -> None:
        self.by_id = {contact.id: contact for contact in contacts}
        self._by_word: dict[str, set[int]] = defaultdict(set)
        self._aliases: set[str] = set()
        for contact in contacts:
            aliases = words_of(" ".join(contact.aliases))
            self._aliases.update(aliases)
            for word in (*words_of(contact.name), *aliases):
                self._by_word[word].add(contact.id)
        self._sounds = {word: sound_of(word) for word in self._by_word}

    def find(self, text: str, language: Language, with_owner: bool = False) -> Mention:
        written = re.findall(r"[^\W_]+|[.?!]", text)
        said = [folded(word) for word in written]
        scores: dict[int, dict[int, float]] = defaultdict(dict)  # by contact, then by place
        for place, word in enumerate(said):
            before = said[place - 1] if place else "."
            is_capital = written[place][0].isupper() and (before.isalnum() or len(said) <= 2)
            follows_name = any(place - 1 in places for places in scores.values())
            if word in ASKING[language] or word in _DATES:  # Will, April and Doctor
                begins_name = self._share_contact(word, said[place + 1 : place + 2])
                is_name = begins_name or follows_name or (is_capital and before in _BEFORE_NAMES)
                is_name |= is_capital and word not in _DATES
                found = dict.fromkeys(self._by_word.get(word, ()), EXACT) if is_name else {}
            elif before in _BEFORE_NOUNS and not is_capital and word not in self._aliases:
                found = {}  # "the bill"
            else:
                found = self._like(word, is_capital or not place or before in _BEFORE_NAMES)
            for contact_id, score in found.items():
                if len(word) > 1 and (with_owner or self.by_id[contact_id].group != "owner"):
                    scores[contact_id][place] = score
        if not scores:
            return Mention()
        best = max(sum(places.values()) for places in scores.values())
        ids = sorted(each for each, places in scores.items() if sum(places.values()) == best)
        places = sorted({place for each in ids for place in scores[each]})
        after = written[places[-1] + 1 : places[-1] + 2]
        surname = [
            w for w in after if w[0].isupper() and folded(w) not in ASKING[language] | _DATES
        ]
        return Mention(
            tuple(self.by_id[each] for each in ids),
            tuple(words_of(" ".join([*(said[place] for place in places), *surname]))),
            is_sure=not surname,
        )

    def _share_contact(self, word: str, others: list[str]) -> bool:
        return any(self._by_word.get(word, set()) & self._by_word.get(o, set()) for o in others)

    def _like(self, word: str, may_be_misheard: bool) -> dict[int, float]:
        if not (may_be_misheard or word in self._by_word):
            return {}
        sound, found = sound_of(word), dict[int, float]()
        for known, known_sound in self._sounds.items():
            likeness = jaro_winkler_similarity(word, known)
            if known == word or (sound == known_sound and likeness >= TWIN):
                score = EXACT
            elif likeness >= (SOUNDS_ALIKE if sound == known_sound else LOOKS_ALIKE):
                score = NEAR
            else:
                continue
            found |= {each: max(score, found.get(each, 0)) for each in self._by_word[known]}
        return found
