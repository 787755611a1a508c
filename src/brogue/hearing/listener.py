"""Hears one speaker: every window passes through the encoder once, for accent and words alike."""

import copy
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE, Audio
from brogue.hearing.accent import AccentModel, Evidence
from brogue.hearing.backlog import Backlog
from brogue.hearing.bandwidth import band_energies, channel_name
from brogue.hearing.decoder import Decoder
from brogue.hearing.encoder import Encoder, Encoding
from brogue.hearing.language import LanguageChoice, checked_languages
from brogue.hearing.phrasebook import Phrasebook
from brogue.hearing.reading import Reading
from brogue.hearing.recognizers import Recognizer, Transcriber
from brogue.hearing.segments import Segment
from brogue.hearing.switch import STOCK, Caller, Switch
from brogue.hearing.tail import find_tail
from brogue.hearing.voices import Voice
from brogue.hearing.windows import speech_windows
from brogue.verdict import Verdict


@dataclass(frozen=True)
class Heard:
    speech_seconds: float
    channel: str
    language: str
    accent: Verdict | None
    segments: tuple[Segment, ...]
    recognizer: str  # the one used for the most speech
    evidence: Evidence  # of the accent, earlier turns included
    emotion: Verdict | None = None
    voice: Voice | None = None  # earlier turns included

    @property
    def text(self) -> str:
        return " ".join(segment.text for segment in self.segments)


@dataclass(frozen=True, eq=False)
class Begun:
    """All that is heard but the words, which may still be in the backlog."""

    wordless: Heard
    said: Sequence[Sequence[Segment]]  # by window
    backlog: Backlog | None

    def finish(self) -> Heard:
        if self.backlog:
            self.backlog.clear()
        segments = (segment for window in self.said for segment in window)
        worded = tuple(segment for segment in segments if any(map(str.isalnum, segment.text)))
        return replace(self.wordless, segments=worded)


class Listener:
    """Safe to share between threads."""

    def __init__(
        self, encoder: Encoder, languages: Sequence[str] = ("en",), vocabulary: Sequence[str] = ()
    ) -> None:
        self.encoder, self.languages = encoder, checked_languages(languages, encoder.model)
        self.recognizer: Recognizer = Switch()
        self.emotions: AccentModel | None = None
        self.hears_voices = False
        self.tail = find_tail(encoder)
        self._decoder: Callable[[], Decoder] = cache(
            lambda: Decoder(encoder.model, encoder.threads, vocabulary)
        )
        self._loading = threading.Lock()

    def using(self, recognizer: Recognizer) -> Listener:
        """Another listener on the same loaded models."""
        other = copy.copy(self)
        other.recognizer = recognizer
        return other

    def expecting(self, words: Sequence[str], phrasebook: Phrasebook | None = None) -> Listener:
        """Another listener that favours `words`, such as the answers to a question."""
        other, decoder = copy.copy(self), self.decoder.expecting(words, phrasebook)
        other._decoder = lambda: decoder
        return other

    @property
    def needs_accent(self) -> bool:
        """Whether the words can depend on the accent."""
        return not isinstance(self.recognizer, Switch) or bool(self.recognizer.by_accent)

    @property
    def decoder(self) -> Decoder:
        """Loaded on first use, which for the accent alone is seldom."""
        with self._loading:
            return self._decoder()

    def hear(
        self,
        blocks: Iterable[np.ndarray],
        accents: AccentModel | None = None,
        words: bool = True,
        earlier: Heard | None = None,
    ) -> Heard:
        """`blocks` are one channel at 16 kHz. `earlier` is the same speaker's previous turn."""
        return self.hear_encoded(self.encoded(blocks), accents, words, earlier)

    def encoded(self, blocks: Iterable[np.ndarray]) -> Iterator[Encoding]:
        return map(self.encoder.encode, speech_windows(blocks))

    def hear_encoded(
        self,
        encodings: Iterable[Encoding],
        accents: AccentModel | None = None,
        words: bool = True,
        earlier: Heard | None = None,
    ) -> Heard:
        return self.begin(encodings, accents, Backlog() if words else None, earlier).finish()

    def begin(
        self,
        encodings: Iterable[Encoding],
        accents: AccentModel | None,
        backlog: Backlog | None,
        earlier: Heard | None = None,
    ) -> Begun:
        """Without a `backlog`, no words are heard. Recordings that share one are heard faster."""
        choice = LanguageChoice(self.languages)
        evidence = earlier.evidence if earlier else Evidence()
        voice, feeling = earlier.voice if earlier else None, Evidence()
        seconds, energies = 0.0, np.zeros(2)
        said: list[Sequence[Segment]] = []
        used: Counter[str] = Counter()
        for encoding in encodings:
            window, language, stock = encoding.window, self.languages[0], None
            if not window.certain or len(self.languages) > 1:
                stock = self.reading(encoding)
                if not window.certain and not stock.holds_speech(language):
                    continue
                if len(self.languages) > 1:
                    language = choice.update(
                        stock.glance(language).languages, window.speech_seconds
                    )
            seconds += window.speech_seconds
            energies += band_energies(encoding.power)
            if accents:
                evidence += accents.evidence(encoding)
            if self.emotions:
                feeling += self.emotions.evidence(encoding)
            if self.hears_voices:
                voice = voice + Voice.of(encoding) if voice else Voice.of(encoding)
            if backlog:
                accent = accents.verdict(evidence) if accents else None
                channel = channel_name(energies)
                caller = Caller(channel, language, accent, evidence.seconds, window.speech_seconds)
                name, segments = self._words(encoding, caller, stock, backlog)
                used[name] += len(window.samples)
                said.append(segments)
        wordless = Heard(
            speech_seconds=seconds,
            channel=channel_name(energies),
            language=choice.overall,
            accent=accents.verdict(evidence) if accents else None,
            segments=(),
            recognizer=max(used, key=used.__getitem__, default=STOCK),
            evidence=evidence,
            emotion=self.emotions.verdict(feeling) if self.emotions else None,
            voice=voice,
        )
        return Begun(wordless, said, backlog)

    def reading(self, encoding: Encoding, frames: np.ndarray | None = None) -> Reading:
        """Of the encoder's output, or of `frames` in its place."""
        speech = self.tail.after(encoding.output if frames is None else frames)
        return Reading(self.decoder, encoding.window, speech)

    def _words(
        self, encoding: Encoding, caller: Caller, stock: Reading | None, backlog: Backlog
    ) -> tuple[str, Sequence[Segment]]:
        window, recognizer = encoding.window, self.recognizer
        if isinstance(recognizer, Transcriber):
            audio = Audio(window.samples, WIDEBAND_RATE)
            text, name = recognizer.transcribe(audio, caller.channel, caller.accent)
            return name, [Segment(window.start, window.end, text)]
        blend = recognizer.choose(caller)
        reused = None if blend.parts else stock
        reading = reused or self.reading(encoding, blend.frames(encoding))
        return blend.name, backlog.add(reading, caller.language)
