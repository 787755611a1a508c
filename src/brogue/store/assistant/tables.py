"""The assistant's part of the schema. Every change here needs a file in `migrations/versions`."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from brogue.store.tables import Moment, metadata


def _contact(when_erased: str) -> ForeignKey:
    return ForeignKey("contacts.id", ondelete=when_erased)


contacts = Table(
    "contacts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("group", Text, nullable=False),
    Column("numbers", JSON, nullable=False),
    Column("aliases", JSON, nullable=False),
    Column("calls_owner", Text, nullable=False),
    Column("priority", Boolean, nullable=False),
    Column("language", Text),
    sqlite_autoincrement=True,  # A new contact must never inherit what an erased one's id opened.
)

pins = Table(
    "pins",
    metadata,
    Column("contact_id", Integer, _contact("CASCADE"), primary_key=True),
    Column("hash", Text, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("locked_until", Moment),
)

enrolments = Table(
    "enrolments",
    metadata,
    Column("contact_id", Integer, _contact("CASCADE"), primary_key=True),
    Column("consented", Moment, nullable=False),
    Column("voice", LargeBinary, nullable=False),
    Column("profile", LargeBinary),
    Column("features", LargeBinary, nullable=False),
)

# A message with no transcript is still being recorded, or was when its server stopped.
messages = Table(
    "messages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("call_id", Text, nullable=False, unique=True),
    Column("received", Moment, nullable=False, index=True),
    Column("caller", Text, nullable=False),
    Column("contact_id", Integer, _contact("SET NULL")),
    Column("name", Text),
    Column("mailbox", Text, nullable=False),
    Column("proof", Text),
    Column("transcript", Text),
    Column("language", Text, nullable=False),
    Column("urgent", Boolean, nullable=False),
    Column("heard", Boolean, nullable=False),
    Column("reminded", Moment),
    *(
        Index(f"ix_messages_{name}", name, "received")
        for name in ("contact_id", "mailbox", "urgent", "heard")
    ),
    sqlite_autoincrement=True,
)

# An index of stemmed words that works alike in both databases, in order of arrival.
message_terms = Table(
    "message_terms",
    metadata,
    Column("term", Text, primary_key=True),
    Column("received", Moment, primary_key=True),
    Column(
        "message_id",
        Integer,
        ForeignKey("messages.id", ondelete="CASCADE"),
        primary_key=True,
        index=True,
    ),
    sqlite_with_rowid=False,
)

notes = Table(
    "notes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("contact_id", Integer, _contact("CASCADE"), nullable=False, index=True),
    Column("text", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("by_voice", Boolean, nullable=False),
    Column("created", Moment, nullable=False),
    Column("delivered", Moment),
    sqlite_autoincrement=True,
)

# `ical` is a whole VCALENDAR, with one event and its exceptions. It lies within starts and ends.
events = Table(
    "events",
    metadata,
    Column("uid", Text, primary_key=True),
    Column("starts", Moment, nullable=False),
    Column("ends", Moment, nullable=False, index=True),
    Column("contact_id", Integer, _contact("SET NULL")),
    Column("ical", Text, nullable=False),
)
