"""The dialogue that asks how it can help, and puts the caller through."""

from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Literal

from brogue.dialogue import answers
from brogue.dialogue.actions import (
    Action,
    Ask,
    Dialogue,
    Event,
    Expect,
    Note,
    NoteKeys,
    Outcome,
    Pressed,
    Said,
    Say,
    TakeMessage,
    Transfer,
)
from brogue.dialogue.reading import Reading, is_clear, read
from brogue.dialogue.script import key_prompt, name_prompt, phrases
from brogue.dialogue.settings import DialogueSettings
from brogue.routing.classifier import RouteClassifier
from brogue.routing.routes_file import Destination
from brogue.speech.prompts import Prompt

MOST_TRIES = 3  # at any one step, so that chatter or a stuck key cannot keep a call going round
LONGEST_MENU = 10  # keys read out to a caller who cannot be heard
NEXT_KEY_SECONDS = 2.0  # to wait when one route's key is the start of another's
UPSET = ("angry", "disgusted", "fearful")  # such a caller gets a person in place of a question

type Step[Returned] = Generator[Action, Event, Returned]
Failed = Literal["route", "fallback"]  # which kind of transfer a call has come back from


@dataclass(frozen=True)
class Choice:
    """No destination means a person. A key is never misheard, so it is not open to objection."""

    destination: Destination | None
    by_key: bool = False


class RouterDialogue:
    """One for each call. `can_say` tells whether a prompt has audio."""

    def __init__(
        self,
        classifier: RouteClassifier,
        settings: DialogueSettings,
        can_say: Callable[[Prompt], bool],
    ) -> None:
        self._classifier, self._routes, self._can_say = classifier, classifier.routes, can_say
        self._settings, self._phrases = settings, phrases(settings.prompts)
        self._keys: dict[str, Destination | None] = {}
        if settings.fallback.key:
            self._keys[settings.fallback.key] = None
        self._keys |= {each.key: each for each in self._routes.destinations if each.key}
        self._said: list[str] = []
        self._asked = False

    def run(self, now: datetime, failed: Failed | None = None) -> Dialogue:
        if failed:
            return (yield from self._recover(failed))
        if self._settings.prompts.recording_notice:
            yield Say(self._say("recording_notice"))
        if not self._settings.hours.is_open(now):
            yield Expect("closed")
            yield Say(self._say("closed"))
            return (yield from self._last_resort("closed"))
        choice = yield from self._announce((yield from self._request(self._say("greeting"))))
        if not (destination := choice.destination):
            return (yield from self._to_person())
        if (yield Transfer(destination.label, destination.transfer)):
            return "transferred"
        return (yield from self._recover("route"))

    def _request(self, prompts: list[Prompt]) -> Step[Choice]:
        tries: Counter[type] = Counter()
        while max(tries.values(), default=0) < MOST_TRIES:
            event = yield self._ask(prompts)
            tries[type(event)] += 1
            if isinstance(event, Pressed):
                if choice := (yield from self._keyed(event.key, self._keys)):
                    return choice
                prompts = [*self._say("wrong_key", "what_about"), *self._menu(self._keys)]
            elif isinstance(event, Said):
                reading = yield from self._take(event)
                if choice := self._settled(reading):
                    return choice
                if _is_upset(event) and self._settings.fallback.transfer:
                    break
                if not reading.small_talk:
                    return (yield from self._clarify(reading))
                prompts = self._say("what_about")
            else:
                menu = self._menu(self._keys) if tries[type(event)] > 1 else []
                prompts = [*self._say("no_speech", "what_about"), *menu]
        return Choice(None)

    def _clarify(self, reading: Reading) -> Step[Choice]:
        """Ask once between the best two. What is still unclear after that goes to a person."""
        if self._asked:
            return Choice(None)
        for _ in range(MOST_TRIES):
            options = [self._routes[label] for label in list(reading.whole.probabilities)[:2]]
            question = self._question(options)
            yield Note({"asked": True})
            event = yield self._ask(question, options=options)
            if not (isinstance(event, Said) and event.cut_at == 0 and len(question) > 1):
                break
            # They spoke before the first name, so this is more of the request, not an answer.
            yield Note({"asked": False})
            reading = yield from self._take(event)
            if choice := self._settled(reading):
                return choice
        self._asked = True
        return (yield from self._answer(event, options if len(question) > 1 else []))

    def _answer(self, event: Event, options: list[Destination]) -> Step[Choice]:
        keys = self._keys
        if not {"1", "2"} & set(keys):
            keys = keys | dict(zip("12", options, strict=False))
        if not isinstance(event, Said | Pressed):
            offered = {key: each for key, each in keys.items() if each in options}
            event = yield self._ask(
                [*self._question(options), *self._menu(offered)], options=options
            )
        if isinstance(event, Pressed):
            return (yield from self._keyed(event.key, keys)) or Choice(None)
        if not isinstance(event, Said):
            return Choice(None)
        text = event.meaning.text
        if options and answers.is_yes(text):
            return Choice(options[0])
        if answers.is_no(text):
            if len(options) == 2 and event.cut_at in (1, 2):  # They refused the first name alone.
                event = yield self._ask(self._question(options[1:]), options=options[1:])
                return (yield from self._answer(event, options[1:]))
            return Choice(None)
        if options and (at := answers.chosen_option(text, [o.name for o in options])) is not None:
            return Choice(options[at])
        reading = yield from self._take(event)
        return self._settled(_afresh(reading)) or self._settled(reading) or Choice(None)

    def _announce(self, choice: Choice) -> Step[Choice]:
        """State the decision. The caller may talk over it, to add to the request or to object."""
        for tries_left in reversed(range(MOST_TRIES)):
            destination = choice.destination
            yield Note({"route": destination and destination.label})
            if not destination:
                break
            name = name_prompt(destination)
            prompts = self._naming([*self._say("transfer_to"), name], otherwise="transfer")
            if choice.by_key or not tries_left:
                yield Say(prompts)
                break
            event = yield self._ask(prompts, wait=0)
            if isinstance(event, Pressed):
                choice = (yield from self._keyed(event.key, self._keys)) or choice
            elif not isinstance(event, Said):
                break
            elif answers.objects(event.meaning.text):
                yield Note({"route": None})
                self._said.clear()
                reading = yield from self._take(replace(event, meaning=_afresh(event.meaning)))
                other = reading.alone.label != destination.label and self._settled(reading)
                choice = other or (yield from self._request(self._say("rephrase")))
            elif not self._asked:
                reading = yield from self._take(event)
                if reading.whole.best != destination.label and not reading.small_talk:
                    yield Note({"route": None})
                    choice = self._settled(reading) or (yield from self._clarify(reading))
        return choice

    def _keyed(self, keys: str, menu: Mapping[str, Destination | None]) -> Step[Choice | None]:
        while any(key != keys and key.startswith(keys) for key in menu):
            event = yield self._ask([], wait=NEXT_KEY_SECONDS)
            if not isinstance(event, Pressed):
                break
            if event.key == "#" and not any(key.startswith(f"{keys}#") for key in menu):
                break
            keys += event.key
        yield NoteKeys(keys)
        return Choice(menu[keys], by_key=True) if keys in menu else None

    def _take(self, event: Said) -> Step[Reading]:
        self._said += event.sentences
        yield Note({"request": " ".join(self._said), "verdict": event.meaning.whole})
        return event.meaning

    def _settled(self, reading: Reading) -> Choice | None:
        if is_clear(reading.whole, self._settings.confidence):
            return Choice(self._routes[reading.whole.best])
        return Choice(None) if answers.wants_person(reading.text) else None

    def _recover(self, failed: Failed) -> Dialogue:
        yield Say(self._say("transfer_failed"))
        if failed == "route":
            return (yield from self._to_person())
        return (yield from self._last_resort("unresolved"))

    def _to_person(self) -> Dialogue:
        if not (target := self._settings.fallback.transfer):
            return (yield from self._last_resort("unresolved"))
        yield Say(self._say("person"))
        if (yield Transfer(None, target)):
            return "fallback"
        return (yield from self._recover("fallback"))

    def _last_resort(self, outcome: Outcome) -> Dialogue:
        fallback = self._settings.fallback
        yield Expect(outcome)
        if fallback.voicemail:
            yield Say(self._say("voicemail"))
            if (yield TakeMessage(fallback.message_seconds)):
                yield Say(self._say("message_saved", "goodbye"))
                return "voicemail"
        yield Say(self._say("nobody", "goodbye"))
        return outcome

    def _ask(
        self,
        prompts: Sequence[Prompt],
        wait: float | None = None,
        options: Sequence[Destination] = (),
    ) -> Ask:
        understand = partial(read, self._classifier, self._settings.confidence, tuple(self._said))
        expected = ["yes", "no", *(each.name for each in options)] if options else []
        return Ask(prompts, understand, wait, expected)

    def _say(self, *names: str) -> list[Prompt]:
        return [self._phrases[name] for name in names]

    def _naming(self, prompts: list[Prompt], otherwise: str) -> list[Prompt]:
        """Routes' names have no audio unless Piper or the user has spoken them."""
        return prompts if prompts and all(map(self._can_say, prompts)) else self._say(otherwise)

    def _question(self, options: Sequence[Destination]) -> list[Prompt]:
        pairs = zip(self._say("is_it", "or"), map(name_prompt, options), strict=False)
        return self._naming([prompt for pair in pairs for prompt in pair], otherwise="rephrase")

    def _menu(self, keys: Mapping[str, Destination | None]) -> list[Prompt]:
        entries = [
            [*self._say("for"), name_prompt(destination), key_prompt(key)]
            for key, destination in sorted(keys.items(), key=lambda entry: entry[0] == "0")
            if destination
        ]
        sayable = [entry for entry in entries if all(map(self._can_say, entry))]
        return [prompt for entry in sayable[:LONGEST_MENU] for prompt in entry]


def _afresh(reading: Reading) -> Reading:
    """As if nothing had been said before."""
    return replace(reading, whole=reading.alone)


def _is_upset(event: Said) -> bool:
    emotion = event.heard.emotion if event.heard else None
    return emotion is not None and emotion.label in UPSET
