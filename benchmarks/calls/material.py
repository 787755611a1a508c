"""BANKING77's test requests, spoken by Piper over the simulated line, and kept in the cache."""

import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.calls.line import RATE, silence
from brogue.audio.telephone import Line
from brogue.modelfiles.cache import cache_folder, replacing
from brogue.speech.prompts import file_name
from brogue.speech.synthesis import CORI, JOHN, LJSPEECH, speak
from brogue.tables import read_table

# The British voice is slow to render, so it speaks only among the first hundred requests.
VOICES = (JOHN, LJSPEECH, JOHN, LJSPEECH, CORI) * 20 + (JOHN, LJSPEECH, JOHN, LJSPEECH, JOHN) * 80
FAINT = 0.03  # of the peak: speech ends where it last reaches this
PAUSE_SECONDS = 0.4


@dataclass(frozen=True)
class Request:
    text: str
    intent: str
    voice: str

    def spoken(self) -> np.ndarray:
        return _spoken(self.voice, self.text)

    def with_pause(self) -> np.ndarray:
        """Each half is spoken by itself, so that the pause falls between two words."""
        words = self.text.split()
        first, second = " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])
        halves = _spoken(self.voice, f"{first.rstrip('.,?!')},"), _spoken(self.voice, second)
        return np.concatenate([halves[0], silence(PAUSE_SECONDS), halves[1]])


def requests(data: Path, count: int) -> list[Request]:
    rows = list(read_table(data / "intents" / "banking77-test.csv", ["text", "intent"]))
    random.Random(0).shuffle(rows)
    return [
        Request(row.cells["text"], row.cells["intent"], VOICES[at % len(VOICES)])
        for at, row in enumerate(rows[:count])
    ]


def trimmed(samples: np.ndarray) -> np.ndarray:
    audible = np.flatnonzero(np.abs(samples) > FAINT * np.abs(samples).max())
    return samples[audible[0] : audible[-1] + 1]


def _spoken(voice: str, text: str) -> np.ndarray:
    path = cache_folder() / "spoken-requests" / file_name(voice, text)
    if not path.is_file():
        with replacing(path) as partial:
            samples = Line().transmit(speak(voice, text)).samples
            soundfile.write(partial, samples, RATE, "ULAW", format="WAV")
    return trimmed(soundfile.read(path, dtype="float32")[0])
