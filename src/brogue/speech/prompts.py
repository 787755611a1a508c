"""Finds the audio of a prompt: the user's recording, else a shipped one, else Piper's."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from brogue.audio.clip import TELEPHONE_RATE
from brogue.audio.reading import read_audio
from brogue.errors import BrogueError
from brogue.modelfiles.bundled import BUNDLED_FOLDER
from brogue.modelfiles.cache import cache_folder
from brogue.speech.synthesis import LJSPEECH, as_prompt, render

SHIPPED_FOLDER = BUNDLED_FOLDER / "prompts"
SHIPPED_VOICE = LJSPEECH
SENTENCE_GAP, WORD_GAP = 0.3, 0.08  # seconds of silence between prompts


@dataclass(frozen=True)
class Prompt:
    """`name` is that of the user's recording which may replace it, without the suffix.

    `samples` (8 kHz) are for audio that the dialogue has made or loaded itself.
    `logged` stands for a private `text` in the call's record.
    """

    text: str
    name: str
    samples: np.ndarray | None = field(default=None, compare=False)
    logged: str | None = None


@dataclass(frozen=True, eq=False)
class Utterance:
    """Prompts joined into one stretch of 8 kHz audio. `starts` are theirs, in seconds."""

    text: str
    logged: str
    samples: np.ndarray
    starts: tuple[float, ...]


class PromptLibrary:
    """`prepare` blocks; after it, nothing waits for a disk or a voice in the middle of a call."""

    def __init__(self, voice: str = SHIPPED_VOICE, recordings: Path | None = None) -> None:
        if recordings and not recordings.is_dir():
            raise BrogueError(f"there is no folder of recordings at {recordings}. Check the path.")
        self._voice, self._recordings = voice, recordings
        self._samples: dict[Prompt, np.ndarray] = {}

    def prepare(self, prompts: Iterable[Prompt]) -> None:
        """Load these. If some cannot be rendered, the others are loaded before the error."""
        recorded = self._recorded()
        paths = {prompt: recorded.get(prompt.name) or self._rendered(prompt) for prompt in prompts}
        try:
            if missing := {path: p.text for p, path in paths.items() if not path.is_file()}:
                render(self._voice, missing)
        finally:
            for prompt, path in paths.items():
                if path.is_file():
                    self._samples[prompt] = as_prompt(read_audio(path, TELEPHONE_RATE))

    def has(self, prompt: Prompt) -> bool:
        return prompt in self._samples

    def join(self, prompts: Sequence[Prompt]) -> Utterance:
        parts: list[np.ndarray] = [np.zeros(0, np.float32)]
        starts, gap = [], 0.0
        for prompt in prompts:
            parts.append(np.zeros(round(gap * TELEPHONE_RATE), np.float32))
            starts.append(sum(map(len, parts)) / TELEPHONE_RATE)
            parts.append(self._samples[prompt] if prompt.samples is None else prompt.samples)
            gap = SENTENCE_GAP if prompt.text.endswith((".", "?", "!")) else WORD_GAP
        text = _sentences(prompt.text for prompt in prompts)
        logged = _sentences(p.text if p.logged is None else p.logged for p in prompts)
        return Utterance(text, logged, np.concatenate(parts), tuple(starts))

    def _recorded(self) -> dict[str, Path]:
        if not (folder := self._recordings):
            return {}
        files = (path for path in sorted(folder.rglob("*.*")) if path.is_file())
        return {path.relative_to(folder).with_suffix("").as_posix(): path for path in files}

    def _rendered(self, prompt: Prompt) -> Path:
        name = file_name(self._voice, prompt.text)
        shipped = SHIPPED_FOLDER / name
        return shipped if shipped.is_file() else cache_folder() / "prompts" / name


def _sentences(texts: Iterable[str]) -> str:
    """A name is rendered with a full stop, which is a comma if the sentence goes on."""
    joined = ""
    for text in texts:
        goes_on = joined.endswith(".") and text[:1].islower()
        joined = f"{joined[:-1]}, {text}" if goes_on else f"{joined} {text}"
    return joined.strip()


def file_name(voice: str, text: str) -> str:
    words = "-".join(re.findall(r"[a-z0-9]+", text.lower())[:4])[:40]
    return f"{words}-{hashlib.sha256(f'{voice} {text}'.encode()).hexdigest()[:12]}.wav"
