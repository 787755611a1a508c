"""The assistant's contacts, PINs, enrolments, messages, notes and events."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, DateTime, ForeignKey, Integer, LargeBinary, Text

revision = "2"
down_revision = "1"


def upgrade() -> None:
    moment = DateTime(timezone=True)

    def contact(when_erased: str) -> ForeignKey:
        return ForeignKey("contacts.id", ondelete=when_erased)

    op.create_table(
        "contacts",
        Column("id", Integer, primary_key=True),
        Column("name", Text, nullable=False),
        Column("group", Text, nullable=False),
        Column("numbers", JSON, nullable=False),
        Column("aliases", JSON, nullable=False),
        Column("calls_owner", Text, nullable=False),
        Column("priority", Boolean, nullable=False),
        Column("language", Text),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "pins",
        Column("contact_id", Integer, contact("CASCADE"), primary_key=True),
        Column("hash", Text, nullable=False),
        Column("failures", Integer, nullable=False),
        Column("locked_until", moment),
    )
    op.create_table(
        "enrolments",
        Column("contact_id", Integer, contact("CASCADE"), primary_key=True),
        Column("consented", moment, nullable=False),
        Column("voice", LargeBinary, nullable=False),
        Column("profile", LargeBinary),
        Column("features", LargeBinary, nullable=False),
    )
    op.create_table(
        "messages",
        Column("id", Integer, primary_key=True),
        Column("call_id", Text, nullable=False, unique=True),
        Column("received", moment, nullable=False, index=True),
        Column("caller", Text, nullable=False),
        Column("contact_id", Integer, contact("SET NULL")),
        Column("name", Text),
        Column("mailbox", Text, nullable=False),
        Column("proof", Text),
        Column("transcript", Text),
        Column("language", Text, nullable=False),
        Column("urgent", Boolean, nullable=False),
        Column("heard", Boolean, nullable=False),
        Column("reminded", moment),
        sqlite_autoincrement=True,
    )
    for name in ("contact_id", "mailbox", "urgent", "heard"):
        op.create_index(f"ix_messages_{name}", "messages", [name, "received"])
    message = ForeignKey("messages.id", ondelete="CASCADE")
    op.create_table(
        "message_terms",
        Column("term", Text, primary_key=True),
        Column("received", moment, primary_key=True),
        Column("message_id", Integer, message, primary_key=True, index=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "notes",
        Column("id", Integer, primary_key=True),
        Column("contact_id", Integer, contact("CASCADE"), nullable=False, index=True),
        Column("text", Text, nullable=False),
        Column("language", Text, nullable=False),
        Column("by_voice", Boolean, nullable=False),
        Column("created", moment, nullable=False),
        Column("delivered", moment),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "events",
        Column("uid", Text, primary_key=True),
        Column("starts", moment, nullable=False),
        Column("ends", moment, nullable=False, index=True),
        Column("contact_id", Integer, contact("SET NULL")),
        Column("ical", Text, nullable=False),
    )
