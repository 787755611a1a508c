"""What the dialogue needs of the store and the hearing. It reaches both only through `Do`."""

from collections.abc import Sequence
from datetime import datetime
from typing import Protocol

from brogue.dialogue.actions import Hear
from brogue.dialogue.assistant.records import (
    Appointment,
    Contact,
    Language,
    Message,
    MessageQuery,
    OwnerNote,
    Proof,
    Span,
)
from brogue.hearing.listener import Heard


class Contacts(Protocol):
    def all(self) -> list[Contact]: ...
    def with_number(self, caller: str) -> list[Contact]: ...


class Pins(Protocol):
    def check(self, contact_id: int, pin: str) -> bool | None:
        """None while there have been too many wrong tries."""


class Inbox(Protocol):
    def begin(self, call_id: str, caller: str, sender: Contact | None, proof: Proof | None) -> None:
        """Commit whose message this call is about to record."""

    def find(self, query: MessageQuery, limit: int) -> list[Message]: ...
    def mark_heard(self, message_id: int) -> None: ...
    def acknowledge(self, message_ids: Sequence[int]) -> None: ...
    def delete(self, message_id: int) -> None: ...


class Notes(Protocol):
    def add(self, contact_ids: Sequence[int], text: str, by_voice: bool = False) -> None: ...
    def find(self, contact_id: int | None = None) -> list[OwnerNote]: ...
    def mark_delivered(self, note_id: int) -> None: ...


class Calendar(Protocol):
    """`book` and `move` give False, and change nothing, if the time is taken."""

    def during(self, span: Span) -> list[Appointment]: ...
    def book(self, appointment: Appointment) -> bool: ...
    def move(self, appointment: Appointment, start: datetime) -> bool: ...
    def cancel(self, appointment: Appointment) -> None: ...


class Desk(Protocol):
    @property
    def contacts(self) -> Contacts: ...
    @property
    def pins(self) -> Pins: ...
    @property
    def inbox(self) -> Inbox: ...
    @property
    def notes(self) -> Notes: ...
    @property
    def calendar(self) -> Calendar: ...


class Ears(Protocol):
    def tuned(self, contact_id: int | None, language: Language, words: Sequence[str]) -> Hear:
        """Hears with this contact's profile, and expects this language and these words."""

    def whose_voice(self, heard: Heard) -> int | None: ...
    def is_voice_of(self, heard: Heard, contact_id: int) -> bool: ...
