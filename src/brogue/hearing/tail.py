"""Stands in for the silence that Whisper expects after speech, without which it loops."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from brogue.audio.reading import read_audio
from brogue.hearing.encoder import Encoder
from brogue.hearing.windows import FRAME_SAMPLES, speech_windows
from brogue.modelfiles.bundled import BUNDLED_FOLDER
from brogue.modelfiles.cache import built_once
from brogue.modelfiles.format import ModelFile, load_model, save_model

SAMPLES_FOLDER = BUNDLED_FOLDER / "samples"
FULL_FRAMES = 1500  # Whisper's 30 s
SILENCE_STRIDE = 4  # every tenth frame is too few


class Tail(ABC):
    @abstractmethod
    def following(self, frames: int) -> np.ndarray:
        """The vectors that come after a window of so many frames."""

    def after(self, encoded: np.ndarray) -> np.ndarray:
        return np.concatenate([encoded, self.following(len(encoded))])


@dataclass(frozen=True, eq=False)
class LearntTail(Tail):
    """A few vectors, trained through the frozen decoder."""

    vectors: np.ndarray  # (vectors, width)

    def following(self, frames: int) -> np.ndarray:
        return self.vectors


@dataclass(frozen=True, eq=False)
class SilenceTail(Tail):
    """The encoder's mean output for fully padded clips. Slower, but any checkpoint has one."""

    frames: np.ndarray  # (1500, width)

    def following(self, frames: int) -> np.ndarray:
        return self.frames[frames::SILENCE_STRIDE]


def learnt_tail_path(encoder: Encoder) -> Path:
    return BUNDLED_FOLDER / f"tail-{encoder.model.name}.safetensors"


def find_tail(encoder: Encoder) -> Tail:
    for path in BUNDLED_FOLDER.glob("tail-*.safetensors"):
        file = load_model(path, "tail")
        if encoder.matches(file.metadata["encoder"]):
            return LearntTail(file.arrays["vectors"])
    return silence_tail(encoder)


def silence_tail(encoder: Encoder) -> SilenceTail:
    def build(folder: Path) -> None:
        outputs = [_padded_output(encoder, path) for path in sorted(SAMPLES_FOLDER.glob("*.wav"))]
        frames = {"frames": np.mean(outputs, axis=0)}
        save_model(folder / "tail.safetensors", ModelFile("tail", {}, frames))

    folder = built_once(f"models/{encoder.model.folder.name}/silence", build)
    return SilenceTail(load_model(folder / "tail.safetensors", "tail").arrays["frames"])


def _padded_output(encoder: Encoder, path: Path) -> np.ndarray:
    """Only 1.5 s of the clip is used, so that all beyond the shortest window is silence."""
    window = next(speech_windows([read_audio(path).excerpt(0, 1.5).samples]))
    missing = FULL_FRAMES - len(window.voiced)
    samples = np.pad(window.samples, (0, missing * FRAME_SAMPLES))
    padded = replace(window, samples=samples, voiced=np.pad(window.voiced, (0, missing)))
    return encoder.encode(padded).output
