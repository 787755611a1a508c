"""How long a typed search of a very full inbox takes, from its words to its messages."""

import random
import time
from collections import defaultdict
from datetime import UTC, timedelta
from pathlib import Path

from sqlalchemy import insert

from benchmarks.assistant.world import OWNER, WORLD, moment
from brogue.dialogue.assistant.settings import AssistantSettings
from brogue.dialogue.assistant.typed import typed_query
from brogue.dialogue.assistant.wording import Wording
from brogue.store.assistant.desk import Desk
from brogue.store.assistant.search import terms_of
from brogue.store.assistant.tables import message_terms, messages
from brogue.tables import read_table

APART = timedelta(minutes=10)  # between messages, so that 100,000 take two years
PAGE = 50
DAYS = ("", "", "on Tuesday", "last week", "in January")


def _crowd(desk: Desk, texts: Path, count: int) -> list[str]:
    """Fills the inbox with messages of three sentences each, and gives the sentences."""
    chance, now = random.Random(0), moment(WORLD["now"])
    sentences = [row.cells["text"] for row in read_table(texts, ["text"])]
    contacts = desk.contacts.all()
    terms, rows, index = {text: terms_of(text) for text in sentences}, [], defaultdict(list)
    for number in range(1000, 1000 + count):
        said, sender = chance.sample(sentences, 3), chance.choice([*contacts[1:], None])
        received = now.astimezone(UTC) - (1000 + count - number) * APART
        rows.append(
            {
                **{"id": number, "call_id": str(number), "received": received, "caller": ""},
                "contact_id": sender and sender.id,
                "mailbox": sender.group if sender else "unknown",
                **{"transcript": " ".join(said), "language": "en"},
                **{"urgent": chance.random() < 0.001, "heard": chance.random() < 0.99},
            }
        )
        stamp = f"{received:%F %T.%f}"  # as SQLAlchemy writes it
        entry = (stamp, number)
        for term in set().union(*map(terms.get, said)):
            index[term].append(entry)
    with desk.database.transaction() as connection:
        connection.exec_driver_sql("PRAGMA cache_size=-500000")
        connection.exec_driver_sql("PRAGMA foreign_keys=0")
        (by_message,) = message_terms.indexes
        by_message.drop(connection)  # It is quicker made afterwards.
        connection.execute(insert(messages), rows)
        for term in sorted(index):  # In the order of its key, the index fills far sooner.
            entries = [(term, *entry) for entry in index[term]]
            connection.exec_driver_sql(
                f"INSERT INTO {message_terms.name} VALUES (?, ?, ?)", entries
            )
        by_message.create(connection)
    desk.database.scrub()
    desk.database.close()  # The searches get connections as a server's are.
    return sentences


def search_seconds(desk: Desk, texts: Path, count: int, searches: int = 300) -> list[float]:
    """Topics are drawn from the messages' own words, so many are common ones."""
    chance, now, sentences = random.Random(1), moment(WORLD["now"]), _crowd(desk, texts, count)
    wording, seconds = Wording(AssistantSettings(owner=OWNER), now), []
    for _ in range(searches):
        words = [
            chance.choice(chance.choice(sentences).split()) for _ in range(chance.randrange(4))
        ]
        who = chance.choice(["", "", "", "urgent", "new", "clients", "John", "Priya"])
        text = f'{who} {chance.choice(DAYS)} "{" ".join(words)}"'
        began = time.perf_counter()
        desk.inbox.find(typed_query(text, desk.contacts.all(), wording, now).query, PAGE)
        seconds.append(time.perf_counter() - began)
    return seconds
