"""Hears one speaker: every window passes through the encoder once, for accent and words alike."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from brogue.hearing.accent import AccentModel, Evidence
from brogue.hearing.bandwidth import band_energies, channel_name
from brogue.hearing.decoder import Decoder, Memory
from brogue.hearing.encoder import Encoder, Encoding
from brogue.hearing.language import LanguageChoice, checked_languages
from brogue.hearing.segments import Segment, timed_segments
from brogue.hearing.tail import find_tail
from brogue.hearing.windows import speech_windows
from brogue.verdict import Verdict

NO_SPEECH_THRESHOLD = 0.7  # single words on a noisy line reach 0.6; hold music starts near 0.8


@dataclass(frozen=True)
class Heard:
    speech_seconds: float
    channel: str
    language: str
    accent: Verdict | None
    segments: tuple[Segment, ...]
    recognizer: str
    evidence: Evidence  # of the accent, `earlier` included


class Listener:
    """Safe to share between threads."""

    def __init__(
        self, encoder: Encoder, languages: Sequence[str] = ("en",), vocabulary: Sequence[str] = ()
    ) -> None:
        self.encoder, self.vocabulary = encoder, tuple(vocabulary)
        self.languages = checked_languages(languages, encoder.model)
        self.tail = find_tail(encoder)
        self._decoder: Decoder | None = None
        self._loading = threading.Lock()

    @property
    def decoder(self) -> Decoder:
        """Loaded on first use, which for the accent alone is seldom."""
        with self._loading:
            if self._decoder is None:
                self._decoder = Decoder(self.encoder.model, self.encoder.threads, self.vocabulary)
            return self._decoder

    def hear(
        self,
        blocks: Iterable[np.ndarray],
        accents: AccentModel | None = None,
        words: bool = True,
        earlier: Heard | None = None,
    ) -> Heard:
        """`blocks` are one channel at 16 kHz. `earlier` is the same speaker's previous turn."""
        choice = LanguageChoice(self.languages)
        evidence = earlier.evidence if earlier else Evidence()
        seconds, energies = 0.0, np.zeros(2)
        segments: list[Segment] = []
        for window in speech_windows(blocks):
            encoding, language = self.encoder.encode(window), self.languages[0]
            memory: Memory = {}
            if not window.certain or len(self.languages) > 1:
                memory = self._remember(encoding)
                no_speech, logits = self.decoder.identify(memory)
                if not window.certain and no_speech > NO_SPEECH_THRESHOLD:
                    continue
                if len(self.languages) > 1:
                    language = choice.update(logits, window.speech_seconds)
            seconds += window.speech_seconds
            energies += band_energies(encoding.power)
            if accents:
                evidence += accents.evidence(encoding)
            if words:
                memory = memory or self._remember(encoding)
                decoded = self.decoder.decode(memory, language, window.end - window.start)
                timed = timed_segments(window, decoded, memory, self.decoder)
                segments += [segment for segment in timed if any(map(str.isalnum, segment.text))]
        accent = accents.verdict(evidence) if accents else None
        channel = channel_name(energies)
        return Heard(seconds, channel, choice.overall, accent, tuple(segments), "stock", evidence)

    def _remember(self, encoding: Encoding) -> Memory:
        return self.decoder.remember(self.tail.after(encoding.output))
