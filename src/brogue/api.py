"""The main job as a Python object: it assembles hearing and routing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from brogue.audio.clip import Audio
from brogue.audio.reading import read_audio
from brogue.audio.source import Source
from brogue.errors import BrogueError
from brogue.hearing.accent import NO_ACCENT, AccentModel, find_accent_model, find_emotion_model
from brogue.hearing.backlog import Backlog
from brogue.hearing.encoder import Encoder
from brogue.hearing.listener import Begun, Listener
from brogue.hearing.phrasebook import Phrasebook
from brogue.hearing.profile import Profile
from brogue.hearing.recognizers import find_recognizer
from brogue.modelfiles.loading import loaded_once
from brogue.result import Result
from brogue.verdict import Verdict

if TYPE_CHECKING:
    from brogue.routing.classifier import RouteClassifier

Input = str | PathLike[str] | Audio | Source
# How much of a batch is heard together: enough to keep the decoder full, and results flowing.
GROUP_SECONDS, GROUP_INPUTS = 150.0, 64


class Router:
    """Hears recordings and routes them. Make one and keep it: models load on first use.

    `routes` is a routes file, or None for the default. `model` is small, base, tiny or a folder.
    `accent_model` is default, open, a file, or None for no accent. `recognizer` is auto, pooled,
    stock, a name or a file, and `profile` is a speaker's file. The first of `languages` is the
    usual one. `vocabulary` lists names and product words. Threads may share one Router.
    """

    def __init__(
        self,
        routes: str | PathLike[str] | None = None,
        *,
        model: str | PathLike[str] = "small",
        accent_model: str | PathLike[str] | None = "default",
        recognizer: str | PathLike[str] = "auto",
        profile: str | PathLike[str] | None = None,
        languages: Sequence[str] = ("en",),
        vocabulary: Sequence[str] = (),
        emotion: bool = False,
        threads: int = 1,
    ) -> None:
        if threads < 1:
            raise BrogueError(f"threads is {threads}. Give 1 or more.")
        self._routes = None if routes is None else Path(routes)
        self._model, self._accent_choice, self._threads = str(model), accent_model, threads
        self._recognizer, self._profile = str(recognizer), Path(profile) if profile else None
        self._emotion = emotion
        self._phrasebook: tuple[object, Phrasebook] | None = None  # after the routes that made it
        self._languages, self._vocabulary = _listed(languages), _listed(vocabulary)

    def route(self, audio: Input, *, channel: int | None = None, raw: str | None = None) -> Result:
        """Accent, words and destination, from `channel` or else the first with speech."""
        return self._run("route", audio, channel, raw)

    def accent(self, audio: Input, *, channel: int | None = None, raw: str | None = None) -> Result:
        """The accent alone, from `channel` or else the first with speech."""
        return self._run("accent", audio, channel, raw)

    def transcribe(
        self, audio: Input, *, channel: int | None = None, raw: str | None = None
    ) -> Result:
        """Words and timed segments, from `channel` or else from each channel that differs."""
        return self._run("transcribe", audio, channel, raw)

    def batch(
        self,
        inputs: Iterable[Input],
        job: str = "route",
        *,
        channel: int | None = None,
        raw: str | None = None,
    ) -> Iterator[Result | BrogueError]:
        """What `job` gives for each input, in order, only faster. A bad one gives its error."""
        if isinstance(inputs, str):
            raise BrogueError(f"a batch is a list of recordings. Pass [{inputs!r}].")
        self.prepare(job)
        backlog, group, heard_seconds = Backlog(), list[Callable[[], Result] | BrogueError](), 0.0

        def finished() -> Iterator[Result | BrogueError]:
            return (each if isinstance(each, BrogueError) else each() for each in group)

        for audio in inputs:
            try:
                seconds, finish = self._begin(job, audio, channel, raw, backlog)
                group.append(finish)
                heard_seconds += seconds
            except BrogueError as error:
                group.append(error)
            if heard_seconds >= GROUP_SECONDS or len(group) >= GROUP_INPUTS:
                yield from finished()
                group, heard_seconds = [], 0.0
        yield from finished()

    def route_text(self, text: str) -> Verdict:
        return self.classifier.decide([text])

    def route_texts(self, texts: Sequence[str]) -> Iterator[Verdict]:
        return self.classifier.decide_each(texts)

    def learn_profile(
        self, utterances: Sequence[tuple[str | PathLike[str] | Audio, str | None]]
    ) -> Profile:
        """From a few sentences of one speaker, each with its transcript or None."""
        from brogue.hearing.profiling import estimate_profile

        heard = [
            (audio if isinstance(audio, Audio) else read_audio(Path(audio)), text)
            for audio, text in utterances
        ]
        return estimate_profile(self.listener, self.accents, heard)

    @property
    def accent_labels(self) -> list[str]:
        return self.accents.labels if self.accents else []

    def prepare(self, job: str = "route") -> None:
        """Load now what `job` needs, so that a bad setting fails before any audio is read."""
        needs = {
            "route": lambda: (self.classifier, self.accents, self.expecting_requests()),
            "accent": lambda: (self.accents, self.listener),
            "transcribe": lambda: (self._accents_for_words, self.listener.decoder),
        }
        if job not in needs:
            raise BrogueError(f"there is no job '{job}'. Choose from {', '.join(needs)}.")
        needs[job]()

    def _begin(
        self, job: str, audio: Input, channel: int | None, raw: str | None, backlog: Backlog
    ) -> tuple[float, Callable[[], Result]]:
        """The recording's seconds, and what finishes the job once the decoder has its turn."""
        if isinstance(audio, np.ndarray):
            raise BrogueError("an array has no sample rate. Pass Audio(samples, rate).")
        given = audio if isinstance(audio, Audio | Source) else Path(audio)
        source = given if isinstance(given, Source) else Source(given, raw)
        accents = self._accents_for_words if job == "transcribe" else self.accents
        listener = self.expecting_requests() if job == "route" else self.listener
        heard: dict[int, Begun] = {}
        for number in source.distinct_channels() if channel is None else [channel]:
            encodings = listener.encoded(source.blocks(number))
            last = listener.begin(encodings, accents, None if job == "accent" else backlog)
            if last.wordless.speech_seconds:
                heard[number] = last
                if job != "transcribe":
                    break
        main = next(iter(heard.values()), last).wordless

        def finish() -> Result:
            segments = tuple(
                replace(segment, audio_channel=number)
                for number, one in heard.items()
                for segment in one.finish().segments
            )
            said = [segment.text for segment in segments]
            return Result(
                job=job,
                seconds=source.seconds,
                channel=main.channel,
                language=main.language,
                audio_channels=tuple(heard),
                audio_channel_count=source.channel_count,
                accent=None if job == "transcribe" else main.accent,
                recognizer=main.recognizer,
                segments=segments,
                route=self.classifier.decide(said) if job == "route" and said else None,
                emotion=main.emotion,
                with_emotion=self._emotion,
            )

        return source.seconds, finish

    def _run(self, job: str, audio: Input, channel: int | None, raw: str | None) -> Result:
        return self._begin(job, audio, channel, raw, Backlog())[1]()

    @property
    def _accents_for_words(self) -> AccentModel | None:
        return self.accents if self.listener.needs_accent else None

    # The parts, for the rest of brogue. They are not in the public interface.

    def expecting_requests(self, words: Sequence[str] = ()) -> Listener:
        """The listener, favouring `words` and the wording of the routes as they are now."""
        routes, made = self.classifier.routes, self._phrasebook
        if not made or made[0] is not routes:
            made = routes, Phrasebook(routes.wording, self.listener.decoder.tokenizer)
            self._phrasebook = made
        return self.listener.expecting(words, made[1])

    @loaded_once
    def encoder(self) -> Encoder:
        return Encoder(self._model, self._threads)

    @loaded_once
    def listener(self) -> Listener:
        recognizer = find_recognizer(self._recognizer, self.encoder, self._profile)
        listener = Listener(self.encoder, self._languages, self._vocabulary).using(recognizer)
        listener.emotions = find_emotion_model(self.encoder) if self._emotion else None
        return listener

    @loaded_once
    def accents(self) -> AccentModel | None:
        choice = self._accent_choice
        return None if choice in (None, NO_ACCENT) else find_accent_model(str(choice), self.encoder)

    @loaded_once
    def classifier(self) -> RouteClassifier:
        from brogue.routing.classifier import RouteClassifier
        from brogue.routing.routes_file import load_routes

        return RouteClassifier.for_routes(load_routes(self._routes), self._threads)


def _listed(items: Sequence[str]) -> list[str]:
    """A lone string is a list with commas, not a sequence of letters."""
    parts = items.split(",") if isinstance(items, str) else items
    return [part.strip() for part in parts if part.strip()]
