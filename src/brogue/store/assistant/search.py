"""The query that finds messages, newest first, in a time that barely grows with their number."""

from sqlalchemy import ColumnElement, Connection, Select, exists, func, select

from brogue.dialogue.assistant.records import MessageQuery
from brogue.dialogue.assistant.words import stem, words_of
from brogue.store.assistant.tables import message_terms, messages

COMMON = 3000  # messages with a word; counting further would cost more than it could save


def term_of(word: str) -> str:
    """Both languages' endings come off, so that a question need not know a message's language."""
    return stem(stem(word, "en"), "fr")


def terms_of(text: str) -> set[str]:
    return {term_of(word) for word in words_of(text)}


def search(connection: Connection, query: MessageQuery) -> Select:
    """It walks one index in order of arrival, that of the rarest word, and stops at the limit."""
    conditions: list[ColumnElement[bool]] = [messages.c.transcript.is_not(None)]
    wanted = {
        "contact_id": query.contact_id,
        "mailbox": query.mailbox,
        "urgent": query.urgent or None,
        "heard": False if query.unheard else None,
    }
    conditions += [messages.c[name] == each for name, each in wanted.items() if each is not None]
    counts = {term: _count(connection, term) for term in terms_of(" ".join(query.topic))}
    terms = sorted(counts, key=counts.__getitem__)
    statement, walked = select(messages), messages
    if terms and (counts[terms[0]] < COMMON or len(conditions) == 1):
        walked = message_terms
        # The sum keeps the planner from walking the messages and looking the word up for each.
        statement = statement.join_from(walked, messages, messages.c.id == walked.c.message_id + 0)
        conditions.append(walked.c.term == terms.pop(0))
    identity = walked.c.message_id if walked is message_terms else messages.c.id
    for term in terms:
        other = message_terms.alias()
        key = (other.c.received == walked.c.received, other.c.message_id == identity)
        conditions.append(exists().where(other.c.term == term, *key))
    if span := query.span:
        conditions += [walked.c.received >= span.start, walked.c.received < span.end]
    return statement.where(*conditions).order_by(walked.c.received.desc())


def _count(connection: Connection, term: str) -> int:
    some = select(message_terms.c.term).filter_by(term=term).limit(COMMON).subquery()
    return connection.execute(select(func.count()).select_from(some)).scalar_one()
