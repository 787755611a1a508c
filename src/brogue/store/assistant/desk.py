"""All of the assistant's store in one place."""

from pathlib import Path
from zoneinfo import ZoneInfo

from brogue.dialogue.assistant.records import Language
from brogue.store.assistant.calendar import Calendar
from brogue.store.assistant.contacts import Contacts
from brogue.store.assistant.enrolments import Enrolments
from brogue.store.assistant.inbox import Inbox
from brogue.store.assistant.notes import Notes
from brogue.store.assistant.pins import Pins
from brogue.store.database import Database


class Desk:
    """`recordings` is where calls write audio. Messages are kept in a folder beside it."""

    def __init__(
        self, database: Database, recordings: Path, owner: str, timezone: str, language: Language
    ) -> None:
        self.database = database
        self.contacts, self.pins = Contacts(database, owner), Pins(database)
        self.notes, self.enrolments = Notes(database, language), Enrolments(database)
        self.inbox = Inbox(database, recordings)
        self.calendar = Calendar(database, ZoneInfo(timezone))
