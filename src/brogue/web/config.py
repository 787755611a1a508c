"""Every setting of a server."""

import base64
import binascii
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, HttpUrl, SecretStr, model_validator

from brogue.calls.settings import CallSettings, LimitSettings
from brogue.dialogue.assistant.settings import AssistantSettings
from brogue.dialogue.settings import Section
from brogue.modelfiles.installed import home_folder

FORMAT = 1
TEN_YEARS = 3650  # days
SHORTEST_SECRET = 16  # characters; out of reach of guessing, if chosen at random

Words = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda given: given.split(",") if isinstance(given, str) else given),
]


class Limits(LimitSettings):
    upload_megabytes: float = Field(default=100, gt=0, le=100_000, description="The largest upload")
    upload_minutes: float = Field(default=120, gt=0, description="The longest uploaded recording")
    requests_per_minute: int = Field(
        default=6000, ge=1, description="API requests from one address"
    )


class Retention(Section):
    call_days: float = Field(
        default=30, gt=0, le=TEN_YEARS, description="For calls and their audio"
    )
    correction_days: float = Field(default=365, gt=0, le=TEN_YEARS, description="For corrections")


class WebhookSettings(Section):
    url: HttpUrl | None = Field(
        default=None, description="Gets a signed POST for each finished call"
    )
    secret: SecretStr | None = Field(default=None, description="As in ${WEBHOOK_SECRET}")

    @property
    def key(self) -> bytes:
        """Standard Webhooks writes a key as whsec_ and base64. Other text is the key itself."""
        secret = self.secret.get_secret_value() if self.secret else ""
        encoded = secret.removeprefix("whsec_")
        return secret.encode() if encoded == secret else base64.b64decode(encoded, validate=True)

    @model_validator(mode="after")
    def _signed(self) -> Self:
        try:
            if not self.url or len(self.key) >= SHORTEST_SECRET:
                return self
        except binascii.Error:
            pass
        raise ValueError(
            f"give a `secret` of {SHORTEST_SECRET} bytes or more. "
            "To make one: echo whsec_$(openssl rand -base64 24)"
        )


class _Basics(Section):
    version: int = Field(default=FORMAT, ge=1, description="Of this file's format")
    routes: Path | None = Field(
        default=None, description="YAML or a text,intent table; reloads on edits"
    )
    data: Path = Field(default_factory=home_folder, description="Holds the call log and any audio")
    database: SecretStr | None = Field(
        default=None,
        description="postgresql://user:${PASSWORD}@host/name; SQLite in `data` without it",
    )
    host: str = Field(default="127.0.0.1", min_length=1, description="For the API and the console")
    port: int = Field(default=8000, ge=0, le=65535, description="0 takes any free port")
    model: str = Field(
        default="small", description="Whisper: small, base, tiny or a checkpoint's folder"
    )
    accent_model: str = Field(
        default="open", description="open, default (non-commercial), none or a file"
    )
    recognizer: str = Field(default="auto", description="auto, pooled, stock or a name")
    languages: Words = Field(default=("en",), description="The first is the usual one")
    vocabulary: Words = Field(default=(), description="Names and product words to favour")
    emotion: bool = Field(default=False, description="Also say how the caller sounds")
    threads: int | None = Field(default=None, ge=1, description="Cores to use; all without it")


class Config(CallSettings, _Basics):
    limits: Limits = Limits()
    retention: Retention = Retention()
    webhook: WebhookSettings = WebhookSettings()
    assistant: AssistantSettings | None = None

    @property
    def audio_folder(self) -> Path:
        return self.data / "audio"

    @property
    def database_place(self) -> Path | str:
        return self.database.get_secret_value() if self.database else self.data / "brogue.db"
