"""What the assistant keeps, as plain values."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

Language = Literal["en", "fr"]
Group = Literal["owner", "family", "friend", "client"]
Mailbox = Literal["family", "friend", "client", "unknown"]
Proof = Literal["number", "voice", "pin"]  # Only a PIN is more than a hint.


@dataclass(frozen=True)
class Contact:
    """The owner is one too, so that numbers, PINs and voices work alike for everyone."""

    id: int
    name: str
    group: Group
    numbers: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()  # what else the owner calls them: Mum, son, the plumber
    calls_owner: str = ""  # what the owner is to them, as in "your father"
    priority: bool = False
    language: Language | None = None
    has_pin: bool = False
    is_enrolled: bool = False

    @property
    def first_name(self) -> str:
        first = self.name.split()[0]
        is_title = first.lower().rstrip(".") in ("dr", "doctor", "mr", "mrs", "ms", "m", "mme")
        return self.name if is_title else first


@dataclass(frozen=True)
class Span:
    """From `start` up to `end`."""

    start: datetime
    end: datetime


@dataclass(frozen=True)
class Message:
    id: int
    received: datetime
    caller: str  # as the line gave it
    contact_id: int | None
    name: str | None
    mailbox: Mailbox
    proof: Proof | None
    transcript: str
    language: str
    urgent: bool  # until the owner acknowledges it
    heard: bool
    audio: Path | None


@dataclass(frozen=True)
class MessageQuery:
    """A message must meet all of these."""

    contact_id: int | None = None
    mailbox: Mailbox | None = None
    span: Span | None = None
    topic: tuple[str, ...] = ()
    urgent: bool = False
    unheard: bool = False


@dataclass(frozen=True)
class OwnerNote:
    """Words that the owner has left for one contact."""

    id: int
    contact_id: int
    text: str
    language: Language
    by_voice: bool  # whether number and voice together may stand in for the PIN
    created: datetime
    delivered: datetime | None


@dataclass(frozen=True)
class Appointment:
    """One occurrence of an event. `occurrence` tells it from the others, even once moved."""

    uid: str
    title: str
    start: datetime
    end: datetime
    occurrence: str = ""
    place: str = ""
    note: str = ""
    contact_id: int | None = None
    all_day: bool = False
    busy: bool = True
