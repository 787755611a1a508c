"""What the decoder makes of one window. Each answer is worked out at most once."""

from collections.abc import Iterator

import numpy as np

from brogue.hearing.decoder import Decoded, Decoder
from brogue.hearing.lazy import lazy
from brogue.hearing.segments import Segment, timed_segments
from brogue.hearing.windows import Window

NO_SPEECH_THRESHOLD = 0.7  # single words on a noisy line reach 0.6; hold music starts near 0.8
INVENTED_LOG_PROBABILITY = -0.75  # per token; phrases made up for a breath or a knock fall below
MOST_WORDS_PER_SECOND = 6  # of voiced sound, in the quickest real speech


class Reading:
    def __init__(self, decoder: Decoder, window: Window, speech: np.ndarray) -> None:
        """`speech` is the encoder's output, adapted or not, with its tail."""
        self._decoder, self._window = decoder, window
        self._memory = decoder.remember(speech)
        self._decodings: dict[str, Decoded] = {}

    @property
    def language_logits(self) -> dict[str, float]:
        return self._identified[1]

    def holds_speech(self, language: str) -> bool:
        """A second opinion, for a window that the voice detector was not certain of."""
        if self._identified[0] > NO_SPEECH_THRESHOLD:
            return False
        if self._decoded(language).mean_log_probability > INVENTED_LOG_PROBABILITY:
            return True
        room = max(1, MOST_WORDS_PER_SECOND * self._window.speech_seconds)
        return len(self.text(language).split()) <= room

    def text(self, language: str) -> str:
        return self._decoder.tokenizer.decode(self._decoded(language).tokens).strip()

    def segments(self, language: str) -> Iterator[Segment]:
        return timed_segments(self._window, self._decoded(language), self._memory, self._decoder)

    def log_likelihood(self, text: str, language: str) -> float:
        return self._decoder.log_likelihood(self._memory, text, language)

    @lazy
    def _identified(self) -> tuple[float, dict[str, float]]:
        return self._decoder.identify(self._memory)

    def _decoded(self, language: str) -> Decoded:
        if language not in self._decodings:
            seconds = self._window.end - self._window.start
            self._decodings[language] = self._decoder.decode(self._memory, language, seconds)
        return self._decodings[language]
