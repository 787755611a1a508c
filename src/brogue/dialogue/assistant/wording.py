"""Phrases, dates and times, in the words of either language."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path
from string import Formatter
from typing import Any

import yaml

from brogue.dialogue.assistant import days, french_dates
from brogue.dialogue.assistant.days import Days
from brogue.dialogue.assistant.records import Language, Span
from brogue.dialogue.assistant.settings import AssistantSettings
from brogue.speech.prompts import Prompt

LANGUAGES: tuple[Language, ...] = ("en", "fr")
PHRASES: dict[str, dict[Language, str]] = {
    name: dict(zip(LANGUAGES, texts, strict=True))
    for name, texts in yaml.safe_load(Path(__file__).with_name("phrases.yaml").read_bytes()).items()
}
FIXED = [
    name
    for name, texts in PHRASES.items()
    if {slot for _, slot, _, _ in Formatter().parse(texts["en"])} <= {"owner", None}
]
PRIVATE_SLOTS = {"words", "title", "place", "note", "option"}  # These stay out of the call log.
PRIVATE = "[private]"
_NEAR = {"en": ("yesterday", "today", "tomorrow"), "fr": ("hier", "aujourd'hui", "demain")}
_RELATIONS = dict(
    pair.split(":")
    for pair in """father:père mother:mère dad:papa mum:maman husband:mari wife:femme son:fils
    daughter:fille brother:frère sister:sœur uncle:oncle aunt:tante grandfather:grand-père
    grandmother:grand-mère""".split()  # noqa: SIM905
)


class Phrase:
    """A name from phrases.yaml. A slot may hold a date, a time, a span or another phrase."""

    def __init__(self, key: str, /, **slots: Any) -> None:
        self.key, self.slots = key, slots


@dataclass(frozen=True, kw_only=True)
class Sentence(Prompt):
    """`english` is for when `language` has no voice. A `recording` is played in place of both."""

    language: Language
    english: Sentence | None = None
    recording: Path | None = None


class Wording:
    """Times are spoken in the zone of `now`."""

    def __init__(self, settings: AssistantSettings, now: datetime) -> None:
        self._settings, self._now = settings, now

    def sentence(self, phrase: Phrase, language: Language) -> Sentence:
        return Sentence(
            self.text(phrase, language),
            f"assistant/{language}/{phrase.key}",
            logged=PRIVATE if PRIVATE_SLOTS & set(phrase.slots) else None,
            language=language,
            english=None if language == "en" else self.sentence(phrase, "en"),
        )

    def text(self, value: Any, language: Language) -> str:
        french = language == "fr"
        match value:
            case Phrase(key=key, slots=slots):
                mailbox: Any = key.removeprefix("greeting_")
                filled = {name: self.text(each, language) for name, each in slots.items()}
                usual = PHRASES[key][language].format(owner=self._settings.owner, **filled)
                return self._settings.greeting(mailbox, language) or usual
            case datetime():
                local = value.astimezone(self._now.tzinfo)
                day, clock = self._day(local.date(), french), _clock(local.time(), french)
                return f"{day} {'à' if french else 'at'} {clock}"
            case date():
                return self._day(value, french)
            case time():
                return _clock(value, french)
            case Days(first, last):
                ends = dict.fromkeys(self._day(day, french) for day in (first, last))
                return (" à " if french else " to ").join(ends)
            case Span():
                return self._span(value, language)
        return str(value)

    def _day(self, day: date, french: bool) -> str:
        if abs(apart := (day - self._now.date()).days) <= 1:
            return _NEAR["fr" if french else "en"][apart + 1]
        year = f" {day.year}" * (abs(apart) > 300)
        if french:
            weekday = french_dates.WEEKDAYS[day.weekday()]
            month = french_dates.MONTHS[day.month - 1]
            return f"{weekday} {'1er' if day.day == 1 else day.day} {month}{year}"
        ending = "th" if day.day // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
        weekday, month = days.WEEKDAYS[day.weekday()].title(), days.MONTHS[day.month - 1].title()
        return f"{weekday} the {day.day}{ending} of {month}{year}"

    def _span(self, span: Span, language: Language) -> str:
        start, end = (each.astimezone(self._now.tzinfo) for each in (span.start, span.end))
        if start.time() == end.time() == time():
            return self.text(Days(start.date(), end.date() - timedelta(days=1)), language)
        last = end.time() if end - start < timedelta(days=1) else end
        if language == "fr":
            return f"{self.text(start, language)}, jusqu'à {self.text(last, language)}"
        return f"{self.text(start, language)}, until {self.text(last, language)}"


def your(relation: str, language: Language) -> str:
    """ "father" gives "Your father" or "Votre père"."""
    if language == "fr":
        return f"Votre {_RELATIONS.get(relation.lower(), relation)}"
    english = {french: word for word, french in _RELATIONS.items()}
    return f"Your {english.get(relation.lower(), relation)}"


def _clock(clock: time, french: bool) -> str:
    hour, minute = clock.hour, clock.minute
    if french:
        hours = {0: "minuit", 1: "une heure", 12: "midi"}.get(hour, f"{hour} heures")
        return f"{hours} {minute}" if minute else hours
    if hour % 12 == minute == 0:
        return "noon" if hour else "midnight"
    part = "morning" if hour < 12 else "afternoon" if hour < 18 else "evening"
    return f"{hour % 12 or 12}{f':{minute:02}' if minute else ''} in the {part}"
