"""Gives the assistant's sentences their audio, while the earlier ones are already playing."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, cast

import numpy as np

from brogue.audio.clip import TELEPHONE_RATE
from brogue.audio.reading import read_audio
from brogue.dialogue.actions import Action, Ask, Dialogue, Do, Said, Say, Silence
from brogue.dialogue.assistant.records import Language
from brogue.dialogue.assistant.settings import AssistantSettings
from brogue.dialogue.assistant.talk import Step
from brogue.dialogue.assistant.wording import FIXED, Phrase, Sentence, Wording
from brogue.dialogue.settings import PromptSettings
from brogue.errors import BrogueError
from brogue.speech.prompts import PromptLibrary
from brogue.speech.speaker import Speaker
from brogue.speech.synthesis import as_prompt

AHEAD = 2  # sentences in the making, so that a long answer does not hold up another call's
COUNTED = ("some_messages", "some_appointments", "some_urgent")  # These open most answers.
Voicing = tuple[Sentence, Future[np.ndarray]]


class Mouth:
    """`warnings` say, once it is prepared, which language lacks a voice."""

    def __init__(self, settings: AssistantSettings, prompts: PromptSettings) -> None:
        self._wording, self._recordings = Wording(settings, datetime.now(UTC)), prompts.recordings
        self._names: dict[Language, str] = {"en": prompts.voice, "fr": settings.french_voice}
        self._libraries: dict[Language, PromptLibrary] = {}
        self._reader = ThreadPoolExecutor(1, "recordings")
        self.speakers: dict[Language, Speaker] = {}
        self.warnings: list[str] = []

    def prepare(self, languages: Sequence[Language]) -> None:
        """Blocks. English must have a voice, since it stands in for the others."""
        phrases = [
            *map(Phrase, FIXED),
            *(Phrase(k, count=n) for k in COUNTED for n in range(2, 10)),
        ]
        for language in dict.fromkeys(("en", *languages)):
            sentences = [self._wording.sentence(phrase, language) for phrase in phrases]
            library = PromptLibrary(self._names[language], self._recordings)
            self._libraries[language] = library
            try:
                library.prepare(sentences)
                self.speakers[language] = Speaker(self._names[language])
                self.speakers[language].speak("Ready.").result()
            except BrogueError as error:
                self.speakers.pop(language, None)
                if language == "en":
                    raise
                is_unwanted = self._names[language] == "none"
                cause = "none is set" if is_unwanted else str(error).partition(". ")[0]
                recorded = sum(map(library.has, sentences[: len(FIXED)]))
                self.warnings.append(
                    f"There is no French voice: {cause}. "
                    f"French is understood, and {recorded} of {len(FIXED)} fixed replies are "
                    "recorded; all others will be in English, and notes in French cannot be read "
                    "out. Set `assistant.french_voice`, or add to `prompts.recordings`."
                )

    def close(self) -> None:
        for speaker in self.speakers.values():
            speaker.close()

    def voiced(self, dialogue: Dialogue) -> Dialogue:
        """The same dialogue, with audio in its prompts."""
        resume: Any = dialogue.send
        event: Any = None
        while True:
            try:
                action = resume(event)
            except StopIteration as end:
                return end.value
            try:
                resume, event = dialogue.send, (yield from self._perform(action))
            except Exception as error:
                resume, event = dialogue.throw, error

    def _perform(self, action: Action) -> Step[Any]:
        if not (isinstance(action, Say | Ask) and action.prompts):
            return (yield action)
        sentences, begun, at = cast(Sequence[Sentence], action.prompts), list[Voicing](), 0

        def is_ready(place: int) -> bool:
            begun.extend(map(self._begin, sentences[len(begun) : place + AHEAD]))
            return begun[place][1].done()

        while True:
            if not is_ready(at):
                yield Do(begun[at][1].result)
            end = at + 1
            while end < len(sentences) and is_ready(end):
                end += 1
            ready = [replace(sentence, samples=audio.result()) for sentence, audio in begun[at:end]]
            if end == len(sentences):
                return (yield replace(action, prompts=ready))
            event = (
                yield Say(ready) if isinstance(action, Say) else Ask(ready, action.understand, 0)
            )
            if event is not None and not isinstance(event, Silence):
                return replace(event, cut_at=at) if isinstance(event, Said) else event
            at = end

    def _begin(self, sentence: Sentence) -> Voicing:
        library = self._libraries.get(sentence.language)
        if sentence.recording:
            return sentence, self._reader.submit(_played, sentence.recording)
        if library and library.has(sentence):
            audio = Future[np.ndarray]()
            audio.set_result(library.join([sentence]).samples)
            return sentence, audio
        if sentence.english and sentence.language not in self.speakers:
            return self._begin(sentence.english)
        return sentence, self.speakers[sentence.language].speak(sentence.text)


def _played(recording: Path) -> np.ndarray:
    return as_prompt(read_audio(recording, TELEPHONE_RATE))
