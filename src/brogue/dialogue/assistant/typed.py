"""A search of the messages that was typed: a whole question, or just "john invoice"."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from brogue.dialogue.assistant.days import Days
from brogue.dialogue.assistant.names import Directory, Mention
from brogue.dialogue.assistant.records import Contact, MessageQuery
from brogue.dialogue.assistant.request import Request
from brogue.dialogue.assistant.topics import MOST_TOPIC_WORDS, message_query, other_words
from brogue.dialogue.assistant.when import find_when, span_of
from brogue.dialogue.assistant.wording import Wording
from brogue.dialogue.assistant.words import language_of, normalised, words_of

KEYWORDS_UP_TO = 3  # words; more make a sentence, in which not every word is wanted


@dataclass(frozen=True)
class Typed:
    query: MessageQuery
    understood: list[str] = field(default_factory=list)
    question: str | None = None


def typed_query(text: str, contacts: Sequence[Contact], wording: Wording, now: datetime) -> Typed:
    """Words in double quotes are looked for as they are."""
    assert now.tzinfo
    pieces = text.split('"')
    text, quoted = " ".join(pieces[::2]), words_of(" ".join(pieces[1::2]))
    language = language_of(text, "en")
    words, mention = normalised(text, language), Directory(contacts).find(text, language)
    when = find_when(words, language, now.date(), past=True)
    if len(mention.contacts) > 1 or not mention.is_sure:
        names = " or ".join(contact.name for contact in mention.contacts[:10])
        return Typed(MessageQuery(), question=f"Do you mean {names}?")
    if when.days is not None and len(when.days) != 1:
        days = " or ".join(wording.text(each, "en") for each in when.days)
        return Typed(MessageQuery(), question=f"Do you mean {days}?" if days else "Which day?")
    request = Request(
        text=text, words=words, language=language, intent=None, mention=mention, claim=Mention()
    )
    query, rest = message_query(request, when.rest), when.rest.split()
    if len(rest) <= KEYWORDS_UP_TO:
        query = replace(query, topic=(*other_words(request, when.rest), *filter(str.isdigit, rest)))
    part = next((hours for hours in when.hours if hours.end), None)
    period = when.days[0] if when.days else Days(now.date(), now.date()) if part else None
    query = replace(
        query,
        contact_id=mention.contacts[0].id if mention.contacts else None,
        span=span_of(period, part, now.tzinfo) if period else None,
        topic=(*query.topic, *quoted)[:MOST_TOPIC_WORDS],
    )
    if not (query != MessageQuery() or len(rest) > 1):  # One word, such as "meeting"
        query = MessageQuery(topic=tuple(rest))
    understood = [
        *(f"from {contact.name}" for contact in mention.contacts),
        *filter(None, [query.mailbox, wording.text(query.span or "", "en")]),
        *(name for name in ("urgent", "unheard") if getattr(query, name)),
        *(f'"{word}"' for word in query.topic),
    ]
    return Typed(query, understood)
