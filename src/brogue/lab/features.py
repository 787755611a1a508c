"""Each recording's frames, made once and cached by the audio's content."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from brogue.audio.clip import Audio
from brogue.audio.features import (
    FEATURES_VERSION,
    FRAMES_PER_SECOND,
    extract_features,
    feature_set,
    speech_mask,
)
from brogue.audio.mfcc import log_energy
from brogue.audio.telephone import Line
from brogue.corpus.manifest import Recording
from brogue.corpus.sound import content_key, read_sound, rows_by_file
from brogue.errors import BrogueError
from brogue.lab.workers import Workers
from brogue.methods.registry import ENCODER_FEATURES
from brogue.modelfiles.cache import cache_folder, replacing

if TYPE_CHECKING:
    from brogue.hearing.encoder import Encoder


@dataclass(frozen=True)
class Source:
    """How audio becomes frames: through `line`, cut after `first_seconds` of speech, to `features`.

    `features` names an acoustic set, or is "encoder" for the frames of the Whisper `model`.
    """

    features: str
    line: Line | None = None
    first_seconds: float | None = None
    model: str = "small"


def cached_frames(recording: Recording, source: Source) -> np.ndarray:
    """(frames, features), with no frames if there is no speech."""
    path = _cache_file(recording, source)
    if not path.is_file():
        _extract([(recording, [(source, path)])])
    return load_frames(path)


def frame_files(
    recordings: Sequence[Recording], sources: Sequence[Source], workers: Workers
) -> dict[Source, list[Path]]:
    """For each source, a file per recording that `load_frames` reads. Those missing are made."""
    files = {source: [_cache_file(each, source) for each in recordings] for source in sources}
    lacking = [
        [(source, paths[row]) for source, paths in files.items() if not paths[row].is_file()]
        for row in range(len(recordings))
    ]
    jobs = [
        [(recordings[row], lacking[row]) for row in rows if lacking[row]]
        for rows in rows_by_file(recordings)
    ]
    workers.map("Extracting features", _extract, [job for job in jobs if job])
    return files


def load_frames(path: Path, mapped: bool = False) -> np.ndarray:
    try:
        return np.load(path, mmap_mode="r" if mapped else None)
    except (OSError, ValueError, EOFError) as error:
        raise BrogueError(f"cannot read the cached {path}. Delete it and run again.") from error


def heard_sound(recording: Recording, line: Line | None) -> Audio:
    """Each recording gets noise of its own, and the same every time."""
    audio = read_sound(recording)
    return line.transmit(audio, seed=int(content_key(recording)[:8], 16)) if line else audio


def opening(audio: Audio, speech_seconds: float) -> Audio:
    """The audio up to where it has held that much speech.

    Cutting the audio is dearer than cutting its frames, but those know of what follows: an
    encoder's by attention, and normalised ones by their mean.
    """
    speech = np.flatnonzero(speech_mask(log_energy(audio.samples, audio.rate), audio.rate))
    wanted = round(speech_seconds * FRAMES_PER_SECOND)
    return audio.excerpt(0, speech[wanted] / FRAMES_PER_SECOND) if wanted < len(speech) else audio


def _cache_file(recording: Recording, source: Source) -> Path:
    recipe = content_key(recording), _identity(source.features, source.model)
    key = hashlib.sha256(repr((recipe, source.line, source.first_seconds)).encode()).hexdigest()
    return cache_folder() / "lab" / "frames" / key[:2] / f"{key[2:34]}.npy"


@cache
def _identity(features: str, model: str) -> object:
    if features == ENCODER_FEATURES:
        return _encoder(model).identity
    return FEATURES_VERSION, feature_set(features)


@cache
def _encoder(model: str) -> "Encoder":
    from brogue.hearing.encoder import Encoder

    return Encoder(model, threads=1)


def _extract(job: list[tuple[Recording, list[tuple[Source, Path]]]]) -> None:
    for recording, wanted in job:
        heard = {line: heard_sound(recording, line) for line in {s.line for s, _ in wanted}}
        for source, path in wanted:
            audio = heard[source.line]
            audio = opening(audio, source.first_seconds) if source.first_seconds else audio
            frames = _frames(audio, source)
            with replacing(path) as partial, partial.open("wb") as file:
                np.save(file, frames)


def _frames(audio: Audio, source: Source) -> np.ndarray:
    if source.features != ENCODER_FEATURES:
        return extract_features(audio, source.features)
    from brogue.hearing.windows import speech_windows

    windows = speech_windows([audio.resampled(16_000).samples])
    parts = [_encoder(source.model).encode(window).voiced_states for window in windows]
    return np.concatenate(parts) if parts else np.empty((0, 0), np.float32)
