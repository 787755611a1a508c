"""An ambiguous name, day or time gets a question, never a guess."""

from collections.abc import Callable, Sequence
from datetime import time
from functools import partial, reduce
from typing import Any

from brogue.dialogue.assistant.days import Days
from brogue.dialogue.assistant.names import Directory, Mention
from brogue.dialogue.assistant.records import Contact, Span
from brogue.dialogue.assistant.request import Request
from brogue.dialogue.assistant.talk import Step, Talk
from brogue.dialogue.assistant.times import NOON, Hours
from brogue.dialogue.assistant.when import When, find_when, span_of
from brogue.dialogue.assistant.wording import Phrase

MOST_OPTIONS = 4  # read out; nobody remembers more
_PLACES = ("1st|former|1er|1ere", "2nd|latter|2eme|seconde?", "3rd|3eme", "4th|4eme")


class GaveUp(Exception):
    """A question went unanswered, so the request is dropped."""


def answer_to(talk: Talk, question: str, dictation: bool = False) -> Step[Request]:
    if not (answer := (yield from talk.hear(question, dictation=dictation))):
        raise GaveUp
    return answer


def choose[Option](
    talk: Talk,
    options: Sequence[Option],
    label: Callable[[Option], Any],
    meant: Callable[[Request], Sequence[Option]],
) -> Step[Option]:
    """`meant` gives the options that an answer fits. Keys and "the second" work too."""
    listed = options[:MOST_OPTIONS]
    labels = reduce(lambda a, b: Phrase("either", one=a, other=b), map(label, listed))
    for _ in range(2):
        answer = yield from talk.ask(Phrase("do_you_mean", option=labels))
        if isinstance(answer, str) and answer in [*map(str, range(1, len(listed) + 1))]:
            return listed[int(answer) - 1]
        if not isinstance(answer, Request):
            continue
        if answer.intent in ("no", "stop", "goodbye"):
            break
        if len(fits := [] if answer.has("not|pas") else meant(answer)) == 1:
            return fits[0]
        placed = [each for each, way in zip(listed, _PLACES, strict=False) if answer.has(way)]
        if len(placed) == 1:
            return placed[0]
    raise GaveUp


def contact_of(talk: Talk, mention: Mention) -> Step[Contact | None]:
    """None if nobody was named."""
    contacts = mention.contacts
    if len(contacts) > MOST_OPTIONS:
        answer = yield from talk.hear("which_person")
        contacts = named_among(contacts, answer) if answer else ()
        if not 0 < len(contacts) <= MOST_OPTIONS:
            raise GaveUp
    if len(contacts) > 1:
        return (yield from choose(talk, contacts, lambda c: c.name, partial(named_among, contacts)))
    question = Phrase("do_you_mean", option=contacts[0].name if contacts else "")
    if contacts and not mention.is_sure and not (yield from talk.confirm(question)):
        raise GaveUp
    return contacts[0] if contacts else None


def named_among(contacts: Sequence[Contact], answer: Request) -> tuple[Contact, ...]:
    return Directory(contacts).find(answer.text, answer.language, with_owner=True).contacts


def when_in(talk: Talk, request: Request, past: bool = False) -> When:
    return find_when(request.words, request.language, talk.now.date(), past)


def days_of(talk: Talk, when: When, past: bool = False) -> Step[Days | None]:
    """None if no day was named."""
    readings = when.days
    if readings == []:
        answer = yield from talk.hear("no_such_day", "which_day")
        if not (readings := when_in(talk, answer, past).days if answer else None):
            raise GaveUp
    if not readings or len(readings) == 1:
        return readings[0] if readings else None
    options = readings

    def meant(answer: Request) -> list[Days]:
        named = when_in(talk, answer, past).days or []
        return [o for o in options if any(o.first <= each.first <= o.last for each in named)]

    return (yield from choose(talk, options, lambda days: days, meant))


def hours_of(talk: Talk, when: When) -> Step[Hours | None]:
    """None if no time was named."""
    if len(when.hours) < 2:
        return when.hours[0] if when.hours else None

    def meant(answer: Request) -> list[Hours]:
        named = [hours.start >= NOON for hours in when_in(talk, answer).hours]
        named += [True] * answer.has("pm") + [False] * answer.has("am")
        return [hours for hours in when.hours if (hours.start >= NOON) in named]

    return (yield from choose(talk, when.hours, lambda h: time(*divmod(h.start, 60)), meant))


def span_in(talk: Talk, when: When, minutes: int, past: bool = False) -> Step[Span | None]:
    """A time with no day is today's, and lasts `minutes`."""
    if not when.is_given:
        return None
    days = (yield from days_of(talk, when, past)) or Days(talk.now.date(), talk.now.date())
    hours = yield from hours_of(talk, when)
    return span_of(days, hours, talk.zone, minutes)
