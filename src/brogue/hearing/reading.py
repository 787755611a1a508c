"""What the decoder makes of one window. Each answer is worked out at most once."""

import numpy as np

from brogue.hearing.decoder import Decoded, Decoder, Glance, Search
from brogue.hearing.segments import Segment, timed_segments
from brogue.hearing.windows import Window

NO_SPEECH_THRESHOLD = 0.7  # single words on a noisy line reach 0.6; hold music starts near 0.8
INVENTED_LOG_PROBABILITY = -0.75  # per token; phrases made up for a breath or a knock fall below
MOST_WORDS_PER_SECOND = 6  # of voiced sound, in the quickest real speech


class Reading:
    def __init__(self, decoder: Decoder, window: Window, speech: np.ndarray) -> None:
        """`speech` is the encoder's output, adapted or not, with its tail."""
        self.decoder, self.frames = decoder, len(speech)
        self._window, self._speech = window, speech
        self._glance: Glance | None = None
        self._decodings: dict[str, Decoded] = {}

    def glance(self, likeliest_language: str) -> Glance:
        self._glance = self._glance or self.decoder.glance(self._speech, likeliest_language)
        return self._glance

    def holds_speech(self, language: str) -> bool:
        """A second opinion, for a window that the voice detector was not certain of."""
        if self.glance(language).no_speech > NO_SPEECH_THRESHOLD:
            return False
        decoded = self.decoder.alone(self._decoded(language))
        if decoded.mean_log_probability > INVENTED_LOG_PROBABILITY:
            return True
        room = max(1, MOST_WORDS_PER_SECOND * self._window.speech_seconds)
        return len(self.text(language).split()) <= room

    def text(self, language: str) -> str:
        decoded = self.decoder.alone(self._decoded(language))
        return self.decoder.tokenizer.decode(decoded.tokens).strip()

    def segments(self, language: str) -> Search[list[Segment]]:
        decoded = yield from self._decoded(language)
        return [*timed_segments(self._window, decoded, self._speech, self.decoder)]

    def log_likelihood(self, text: str, language: str) -> float:
        return self.decoder.log_likelihood(self._speech, text, language)

    def _decoded(self, language: str) -> Search[Decoded]:
        if language not in self._decodings:
            seconds = self._window.end - self._window.start
            search = self.decoder.search(self._speech, language, seconds, self._glance)
            self._decodings[language] = yield from search
        return self._decodings[language]
