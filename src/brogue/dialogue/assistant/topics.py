"""What a question is about, once its names and times are taken out."""

import re
from collections.abc import Sequence
from dataclasses import replace

from jellyfish import jaro_winkler_similarity, metaphone

from brogue.dialogue.assistant.names import LOOKS_ALIKE
from brogue.dialogue.assistant.records import Appointment, Language, Mailbox, MessageQuery
from brogue.dialogue.assistant.request import Request
from brogue.dialogue.assistant.words import ASKING, folded, stem, words_of

MOST_TOPIC_WORDS = 6
# All that follows one of these is the topic. After the others, only the next noun is.
_ABOUT = re.compile(
    r"\b(?:about|regarding|concerning|mention\w*|sujet|propos|concernant|parl\w+|contain\w*) (.*)"
)
_BEFORE_NOUNS = {
    *("the", "my", "a", "an", "from", "for", "did", "has", "is", "have", "with", "see", "next"),
    *("meet", "seeing"),
    *("le", "la", "les", "l", "de", "du", "d", "mon", "ma", "avec", "que"),
}
_MAILBOXES: dict[Mailbox, str] = {
    "family": "family|relatives?|famille",
    "friend": "friends?|amie?s?",
    "client": "clients?|customers?",
    "unknown": "unknown|strangers?|inconnue?s?|(?:don t|do not) know",
}
_URGENT = "urgente?s?|importants?|priority|emergency|pressing|urgence"
_UNHEARD = (
    "new|unheard|unread|unplayed|nouveaux?|neuf|(?:pas|non) (?:encore )?(?:ecoutes?|lus?)|"
    r"(?:haven t|not|didn t) (?:\w+ ){0,2}(?:heard?|listen\w*|played|read)"
)


def other_words(request: Request, rest: str) -> list[str]:
    """Those of `rest` that are neither a name nor part of the asking."""
    known = ASKING[request.language] | set(request.mention.words)
    return [word for word in rest.split() if word not in known and not word[0].isdigit()]


def topic_of(request: Request, rest: str) -> tuple[str, ...]:
    """A stray verb must not become a topic that nothing matches, so words need a noun's place."""
    if (found := _ABOUT.search(rest)) and (topic := other_words(request, found[1])):
        return tuple(topic[:MOST_TOPIC_WORDS])
    topic, candidates, in_place = [], other_words(request, rest), False
    names = words_of(" ".join(re.findall(r"(?<=\w )[A-ZÀ-Ý]\w+", request.text)))
    for word in rest.split():
        if word in candidates and (in_place or word in names):
            topic.append(word)
        else:
            in_place = word in _BEFORE_NOUNS
    return tuple(topic[:MOST_TOPIC_WORDS])


def mailbox_of(request: Request) -> Mailbox | None:
    asked = replace(request, words=_ABOUT.sub("", request.words))
    return next((name for name, pattern in _MAILBOXES.items() if asked.has(pattern)), None)


def message_query(request: Request, rest: str) -> MessageQuery:
    """All but the caller and the days, which may need a question first."""
    asked = replace(request, words=_ABOUT.sub("", request.words))
    return MessageQuery(
        mailbox=None if request.mention.contacts else mailbox_of(request),
        topic=topic_of(request, rest),
        urgent=asked.has(_URGENT),
        unheard=asked.has(_UNHEARD),
    )


def wants_latest(rest: str) -> bool:
    one = re.search(
        r"\b(?:latest|last|newest|most recent|dernier|plus recent)\b(?! \d [a-z])", rest
    )
    return bool(one) and not re.search(r"\b(?:messages|calls|ones|appels)\b", rest)


def title_in(request: Request, rest: str) -> str:
    """ "Put tennis in my diary" gives "Tennis", spelt as it was heard."""
    wanted = other_words(request, rest)
    written = re.findall(r"[^\W_]+", request.text)
    kept = [word for word in written if folded(word) in wanted]
    kind = [word for word in written if folded(word) in ("meeting", "call", "reunion", "appel")]
    title = " ".join(kept + kind[:1])
    return title[:1].upper() + title[1:]


def best_matches(
    appointments: Sequence[Appointment], words: Sequence[str], language: Language
) -> list[Appointment]:
    """Those that share most of `words`. A title counts for more than a place or a note."""

    def score(appointment: Appointment) -> int:
        title, others = map(
            words_of, (appointment.title, f"{appointment.place} {appointment.note}")
        )
        return sum(3 * _among(w, title, language) or _among(w, others, language) for w in words)

    scores = [*map(score, appointments)]
    best = max(scores, default=0)
    return [each for each, own in zip(appointments, scores, strict=True) if own == best > 0]


def _among(word: str, words: Sequence[str], language: Language) -> bool:
    joined = [*words, *map(str.__add__, words, words[1:], strict=False)]  # "haircut" is "hair cut"
    return any(
        stem(word, language) == stem(other, language)
        or jaro_winkler_similarity(word, other) >= LOOKS_ALIKE
        or (len(word) > 3 and metaphone(word) == metaphone(other))
        for other in joined
    )
