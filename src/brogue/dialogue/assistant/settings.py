"""The config file's `assistant` section."""

from typing import Literal

from pydantic import Field, SecretStr

from brogue.dialogue.assistant.records import Language, Mailbox
from brogue.dialogue.settings import Section

Pronoun = Literal["he", "she", "they"]
_ADDRESS = r"^[^\s@]+@[^\s@]+$"


class MailSettings(Section):
    to: str = Field(pattern=_ADDRESS, description="Who is reminded of urgent messages")
    sender: str | None = Field(
        default=None, pattern=_ADDRESS, description="The same as `to` without it"
    )
    host: str = Field(description="An SMTP server")
    port: int = Field(default=587, ge=1, le=65535)
    security: Literal["starttls", "tls", "none"] = Field(
        default="starttls", description="Or tls, or none"
    )
    user: str | None = None
    password: SecretStr | None = Field(default=None, description="As in ${SMTP_PASSWORD}")


class AssistantSettings(Section):
    owner: str = Field(
        pattern=r"\w", max_length=100, description="Whose phone it is; calls are routed without it"
    )
    pronoun: Pronoun = Field(
        default="they", description="he, she or they: for relaying the owner's notes"
    )
    greetings: dict[Mailbox, str] = Field(
        default={}, description="Other greetings, by group: family, friend, client or unknown"
    )
    french_greetings: dict[Mailbox, str] = Field(default={}, description="The same, in French")
    french_voice: str = Field(default="fr_FR-siwis-medium", description="A Piper voice, or none")
    pick_recognizer_by: Literal["voice", "fcca"] = Field(
        default="voice", description="voice or fcca: for enrolled callers on an unknown number"
    )
    appointment_minutes: int = Field(
        default=30, ge=5, le=480, description="Unless the owner says otherwise"
    )
    most_bookings: int = Field(
        default=3, ge=0, description="Future appointments that a contact may hold"
    )
    remind_minutes: float = Field(
        default=30, gt=0, description="Between reminders of an urgent message"
    )
    mail: MailSettings | None = None

    def greeting(self, mailbox: Mailbox, language: Language) -> str | None:
        return (self.french_greetings if language == "fr" else self.greetings).get(mailbox)
