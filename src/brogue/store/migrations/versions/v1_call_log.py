"""Calls, corrections, tickets and the webhook's outbox."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, DateTime, Float, ForeignKey, Integer, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    moment = DateTime(timezone=True)
    op.create_table(
        "calls",
        Column("id", Text, primary_key=True),
        Column("started", moment, nullable=False, index=True),
        Column("updated", moment, nullable=False),
        Column("seconds", Float, nullable=False),
        Column("transport", Text, nullable=False),
        Column("caller", Text, nullable=False, index=True),
        Column("called", Text, nullable=False),
        Column("outcome", Text, nullable=False, index=True),
        Column("route", Text),
        Column("target", Text),
        Column("asked", Boolean, nullable=False),
        Column("reply_ms", Float),
        Column("accent", Text),
        Column("recognizer", Text),
        Column("channel", Text),
        Column("language", Text),
        Column("searchable", Text, nullable=False),
        Column("detail", Text, nullable=False),
        Column("request", Text, nullable=False),
        Column("route_probabilities", JSON, nullable=False),
        Column("accent_probabilities", JSON, nullable=False),
        Column("audio", JSON, nullable=False),
        Column("turns", JSON, nullable=False),
    )
    op.create_table(
        "corrections",
        Column("id", Integer, primary_key=True),
        Column("created", moment, nullable=False),
        Column("call_id", Text, ForeignKey("calls.id", ondelete="SET NULL"), unique=True),
        Column("caller", Text, nullable=False),
        Column("text", Text, nullable=False),
        Column("route", Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "tickets",
        Column("key", Text, primary_key=True),
        Column("value", Text, nullable=False),
        Column("expires", moment, nullable=False),
    )
    op.create_table(
        "outbox",
        Column("id", Text, primary_key=True),
        Column("call_id", Text, ForeignKey("calls.id", ondelete="CASCADE"), index=True),
        Column("body", Text, nullable=False),
        Column("attempts", Integer, nullable=False),
        Column("due", moment, nullable=False, index=True),
    )
