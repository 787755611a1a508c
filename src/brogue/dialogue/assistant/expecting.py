"""The names and titles that the owner is likely to say, for the recogniser to favour."""

from collections.abc import Iterable
from datetime import timedelta

from brogue.dialogue.assistant.records import MessageQuery, Span
from brogue.dialogue.assistant.talk import Talk

# Characters. Together they come to about half of the tokens that the recogniser has room for.
NAMES_ROOM, TITLES_ROOM, LONGEST = 160, 140, 24
RECENT_MESSAGES, AHEAD = 50, timedelta(days=31)


def owners_words(talk: Talk) -> list[str]:
    """For after the PIN alone: a recogniser may echo them, and they are private."""
    coming = talk.desk.calendar.during(Span(talk.now, talk.now + AHEAD))
    lately = talk.desk.inbox.find(MessageQuery(), RECENT_MESSAGES)
    in_touch = {each.contact_id for each in lately} | {each.contact_id for each in coming}
    contacts = sorted(
        (contact for contact in talk.directory.by_id.values() if contact.group != "owner"),
        key=lambda each: (not each.priority, each.id not in in_touch, each.group != "family"),
    )
    titles = _fitting((each.title.lower() for each in coming), TITLES_ROOM)
    return [*titles, *_fitting((contact.first_name for contact in contacts), NAMES_ROOM)]


def _fitting(words: Iterable[str], room: int) -> list[str]:
    kept = []
    for word in dict.fromkeys(words):
        if 0 < len(word) <= LONGEST and (room := room - len(word) - 2) >= 0:
            kept.append(word)
    return kept
