"""All that a sentence says about time."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from brogue.dialogue.assistant.days import DAY, Days, find_days
from brogue.dialogue.assistant.french_dates import in_english
from brogue.dialogue.assistant.records import Language, Span
from brogue.dialogue.assistant.times import Hours, find_hours, find_length

_TOWARDS = {
    "en": r"(?<!quarter )(?<!minutes )\b(?:to|until|for)\b",
    "fr": r"\b(?:a|au|pour|vers)\b",
}


@dataclass(frozen=True)
class When:
    """More than one reading calls for a question, and so do `days` that are empty but not None."""

    days: list[Days] | None
    hours: list[Hours]
    minutes: int | None
    rest: str  # the other words

    @property
    def is_given(self) -> bool:
        return self.days is not None or bool(self.hours)


def find_when(text: str, language: Language, today: date, past: bool = False) -> When:
    """`text` is normalised."""
    days, rest = find_days(in_english(text) if language == "fr" else text, today, past)
    minutes, rest = find_length(rest)
    hours, rest = find_hours(rest)
    return When(days, hours, minutes, " ".join(rest.split()))


def split_move(text: str, language: Language, today: date) -> tuple[When, When]:
    """Which appointment, and where it goes: "move Monday's lunch | to Friday at two"."""
    cuts = re.finditer(_TOWARDS[language], text)
    splits = [
        (
            find_when(text[: cut.start()], language, today),
            find_when(text[cut.start() :], language, today),
        )
        for cut in cuts
        # The words straight after the cut must be about time: not "want to move", nor "à Paris".
        if _opens_with_time(text[cut.start() :], language, today)
    ]
    # French has one word for "at" and "to", so a cut before a new day is the surest.
    with_day = [split for split in splits if split[1].days is not None]
    whole = find_when(text, language, today), When(None, [], None, "")
    return (with_day or splits or [whole])[-1]


def span_of(days: Days, hours: Hours | None, zone: tzinfo, minutes: int = 1) -> Span:
    """By the wall clock. A moment lasts `minutes`, and several days are taken whole."""
    first, last = (datetime.combine(day, time(), zone) for day in (days.first, days.last))
    if hours is None or first != last:
        return Span(first, last + DAY)
    end = hours.start + minutes if hours.end is None else hours.end
    return Span(first + timedelta(minutes=hours.start), last + timedelta(minutes=end))


def _opens_with_time(text: str, language: Language, today: date) -> bool:
    words = [word for word in text.split()[1:] if word not in ("the", "a", "la", "le", "same")]
    when = find_when(text, language, today)
    return when.is_given and bool(words) and words[0] not in when.rest.split()
