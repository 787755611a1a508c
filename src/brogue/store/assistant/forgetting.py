"""The assistant's part in erasing a caller."""

from pathlib import Path

from sqlalchemy import delete, func, select

from brogue.store.assistant.inbox import Inbox
from brogue.store.assistant.tables import contacts, enrolments, messages
from brogue.store.callers import same_caller
from brogue.store.database import Database


def erase_messages_and_voice(
    database: Database, audio: Path, caller: str, dry_run: bool
) -> tuple[int, int]:
    """How many of each. Their card stays in the owner's address book."""
    with database.transaction() as connection:
        written = connection.scalars(select(messages.c.caller).distinct())
        spellings = [each for each in written if same_caller(caller, each)]
        cards = connection.execute(select(contacts.c.id, contacts.c.numbers)).all()
        ids = [card.id for card in cards if any(same_caller(caller, n) for n in card.numbers)]
        left = messages.c.caller.in_(spellings) | messages.c.contact_id.in_(ids)
        enrolled = enrolments.c.contact_id.in_(ids)
        one, other = (
            connection.execute(select(func.count()).where(each)).scalar_one()
            for each in (left, enrolled)
        )
        if not dry_run:
            connection.execute(delete(enrolments).where(enrolled))
    if not dry_run:
        Inbox(database, audio).erase(left)
    return one, other
