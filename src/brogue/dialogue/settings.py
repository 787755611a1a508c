"""What the router says, when it is open, and where a call goes when routing fails."""

import re
from datetime import date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel, ConfigDict, Field, field_validator

from brogue.dialogue.phrases import PHRASES

DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_SPAN = re.compile(r"(\d\d?)[:.]([0-5]\d) *[-\N{EN DASH}] *(\d\d?)[:.]([0-5]\d)")
DAY_MINUTES = 24 * 60


class Section(BaseModel):
    """A part of the config file. A misspelt name is an error, and 100 may stand for "100"."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class PromptSettings(Section):
    voice: str = Field(
        default="en_US-ljspeech-medium", description="A Piper voice: a name or .onnx file"
    )
    texts: dict[str, str] = Field(
        default={}, description="Other words for prompts, by the prompt's name"
    )
    recordings: Path | None = Field(
        default=None, description="A folder of your own audio: greeting.wav, routes/billing.wav..."
    )
    recording_notice: bool = Field(default=False, description="Say that the call may be recorded")

    @field_validator("texts")
    @classmethod
    def _known(cls, texts: dict[str, str]) -> dict[str, str]:
        for name, text in texts.items():
            if name not in PHRASES:
                raise ValueError(f"there is no prompt '{name}'. Choose from {', '.join(PHRASES)}")
            if not any(map(str.isalnum, text)):
                raise ValueError(f"the prompt '{name}' has no words. Give some, or delete it")
        return texts


class HoursSettings(Section):
    timezone: str = Field(default="UTC", description="A name such as Europe/London")
    open: dict[str, str] | None = Field(
        default=None, description='As in {mon-fri: "09:00-12:30, 13:30-17:00"}; always, if left out'
    )
    holidays: tuple[date, ...] = Field(default=(), description="Dates that are closed all day")

    @field_validator("timezone")
    @classmethod
    def _zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except ZoneInfoNotFoundError, ValueError, OSError:
            raise ValueError(f"'{name}' is not a time zone. Give one like Europe/London") from None
        return name

    @field_validator("open")
    @classmethod
    def _readable(cls, hours: dict[str, str] | None) -> dict[str, str] | None:
        _week(hours or {})
        return hours

    def is_open(self, moment: datetime) -> bool:
        local = moment.astimezone(ZoneInfo(self.timezone))
        if local.date() in self.holidays:
            return False
        if self.open is None:
            return True
        minute, today = local.hour * 60 + local.minute, local.weekday()
        yesterday = (local - timedelta(days=1)).weekday()
        return any(
            (day == today and start <= minute < end)
            or (day == yesterday and minute + DAY_MINUTES < end)
            for day, start, end in _week(self.open)
        )


class FallbackSettings(Section):
    transfer: str | None = Field(
        default=None, description="A person for calls that cannot be routed, such as sip:desk@pbx"
    )
    key: str | None = Field(
        default="0", pattern=r"^[0-9*#]$", description="Reaches that person at once"
    )
    voicemail: bool = Field(default=False, description="Take a message when nobody can be reached")
    message_seconds: float = Field(default=120, gt=0, le=1800, description="The longest message")


class DialogueSettings(Section):
    prompts: PromptSettings = PromptSettings()
    hours: HoursSettings = HoursSettings()
    fallback: FallbackSettings = FallbackSettings()
    confidence: float = Field(
        default=0.9, ge=0, le=1, description="Below this probability, ask before transferring"
    )


def _week(hours: dict[str, str]) -> list[tuple[int, int, int]]:
    """(weekday, first minute, end minute). A span past midnight ends after the day's last."""
    return [
        (day, *_minutes(span))
        for days, spans in hours.items()
        for day in _days(days)
        for span in spans.split(",")
    ]


def _days(text: str) -> list[int]:
    days = []
    for run in text.lower().split(","):
        ends = [name.strip()[:3] for name in run.split("-")]
        if len(ends) > 2 or not set(ends) <= set(DAYS):
            raise ValueError(f"'{text}' is not a day. Write them like sat, or mon-fri")
        first, last = DAYS.index(ends[0]), DAYS.index(ends[-1])
        days += [(first + step) % 7 for step in range((last - first) % 7 + 1)]
    return days


def _minutes(span: str) -> tuple[int, int]:
    if found := _SPAN.fullmatch(span.strip()):
        hour, minute, end_hour, end_minute = map(int, found.groups())
        start, end = hour * 60 + minute, end_hour * 60 + end_minute
        if start < DAY_MINUTES and end <= DAY_MINUTES:
            return start, end if end > start else end + DAY_MINUTES
    raise ValueError(f"'{span.strip()}' is not a span of time. Write it like 09:00-17:30")
