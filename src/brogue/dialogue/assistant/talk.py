"""One call's state, and the small exchanges from which every other is made."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import partial
from typing import Any

from brogue.dialogue.actions import Action, Ask, Do, HearWith, Pressed, Said, Say
from brogue.dialogue.assistant.desk import Desk, Ears
from brogue.dialogue.assistant.names import Directory
from brogue.dialogue.assistant.records import Contact, Language, Proof
from brogue.dialogue.assistant.request import SHORT_ANSWERS, Classifiers, Request, understand
from brogue.dialogue.assistant.settings import AssistantSettings
from brogue.dialogue.assistant.wording import Phrase, Sentence, Wording
from brogue.dialogue.settings import DialogueSettings
from brogue.hearing.listener import Heard

MOST_TRIES = 3  # at any one question
type Step[Result] = Generator[Action, Any, Result]
Part = str | Phrase | Sentence  # A string names a phrase that has no slots.


@dataclass(frozen=True)
class Household:
    """What all calls share. `voiced` are the languages in which any text can be spoken."""

    settings: AssistantSettings
    line: DialogueSettings
    desk: Desk
    ears: Ears
    classifiers: Classifiers
    voiced: Sequence[Language]


def do[**Arguments, Result](
    work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Step[Result]:
    return (yield Do(partial(work, *args, **kwargs)))


def _is_okay(answer: Request) -> bool:
    """Thanks alone agree to nothing, and are what a recogniser makes of noise."""
    return answer.intent == "okay" and answer.has("ok|okay|all right|alright|fine|entendu")


class Talk:
    """`now` is the start of the call, in the owner's zone."""

    def __init__(self, household: Household, call_id: str, caller: str, now: datetime) -> None:
        self.household, self.settings, self.desk = household, household.settings, household.desk
        self.call_id, self.caller, self.now = call_id, caller, now
        self.wording, self.directory = Wording(household.settings, now), Directory([])
        self.language = next(iter(household.classifiers))
        self.by_number: list[Contact] = []
        self.contact: Contact | None = None
        self.proof: Proof | None = None
        self.heard: Heard | None = None
        self.pending: Request | None = None  # what was said over a reply, and is yet to be answered
        self.expected: Sequence[str] = ()  # words for the recogniser to favour
        self.was_asked_who = False
        self.cut_in = False  # whether the caller interrupted the last question
        self._queued: list[Part] = []
        self._profile: int | None = None

    @property
    def zone(self) -> tzinfo:
        assert self.now.tzinfo
        return self.now.tzinfo

    @property
    def is_owner(self) -> bool:
        return self.proof == "pin" and self.contact is not None and self.contact.group == "owner"

    def tell(self, *parts: Part) -> None:
        """These go before the next question, so that the caller may talk over them."""
        self._queued += parts

    def tell_of_more(self, found: Sequence[object], listed: int) -> None:
        if len(found) > listed:
            self.tell(Phrase("and_more", count=len(found) - listed))

    def say(self, *parts: Part) -> Step[None]:
        yield Say(self._sentences(parts))

    def ask(
        self, *parts: Part, wait: float | None = None, dictation: bool = False
    ) -> Step[Request | str | None]:
        """What the caller then said, or the key that they pressed. A dictation may have pauses."""
        classifiers = self.household.classifiers
        reader = partial(understand, classifiers, self.directory, self.language, dictation)
        sentences = self._sentences(parts)
        for _ in range(MOST_TRIES):
            event = yield Ask(sentences, reader, wait)
            is_spoken = isinstance(event, Said)
            self.cut_in = event.cut_at is not None if is_spoken else isinstance(event, Pressed)
            if not is_spoken:
                return event.key if isinstance(event, Pressed) else None
            request: Request = event.meaning
            self.heard = event.heard or self.heard
            if request.language != self.language:
                self.language = request.language
                yield from self.tune(self._profile)
            if request.intent != "repeat" or not sentences:
                break
        return request

    def hear(self, *parts: Part, dictation: bool = False) -> Step[Request | None]:
        """Words, asked for once more if none came. None if the caller gives up."""
        for _ in range(2):
            if isinstance(answer := (yield from self.ask(*parts, dictation=dictation)), Request):
                return None if answer.intent in ("stop", "goodbye") else answer
            self.tell("not_heard")
        self._queued.clear()
        return None

    def confirm(
        self, *parts: Part, also: Callable[[Request], bool] = lambda _: False
    ) -> Step[bool]:
        """Only a plain yes counts, or what `also` accepts. A new request is kept for later."""
        question = parts
        for _ in range(2):
            answer = yield from self.ask(*question)
            said = answer.intent if isinstance(answer, Request) else answer
            if said in ("yes", "1"):
                return True
            if isinstance(answer, Request) and (_is_okay(answer) or also(answer)):
                return True
            if said in ("no", "stop", "goodbye", "2"):
                return False
            if isinstance(answer, Request) and answer.has("^no|^non") and not said:
                return False
            if isinstance(answer, Request) and said and said not in SHORT_ANSWERS:
                self.pending = answer
                return False
            question = (*parts, "yes_or_no")
        return False

    def tune(self, contact_id: int | None) -> Step[None]:
        self._profile = contact_id
        tuned = self.household.ears.tuned
        yield HearWith((yield from do(tuned, contact_id, self.language, self.expected)))

    def _sentences(self, parts: Sequence[Part]) -> list[Sentence]:
        said, self._queued = [*self._queued, *parts], []
        phrases = (Phrase(part) if isinstance(part, str) else part for part in said)
        word = partial(self.wording.sentence, language=self.language)
        return [each if isinstance(each, Sentence) else word(each) for each in phrases]
