"""The encoder's pooled activity for views of recordings, cached so that a build can resume."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from brogue.audio.reading import read_audio
from brogue.corpus.manifest import Recording
from brogue.hearing.encoder import Encoder
from brogue.hearing.whisper.converted import converted_model
from brogue.lab.bundled.views import view_windows
from brogue.lab.workers import Workers
from brogue.modelfiles.cache import cache_folder
from brogue.modelfiles.format import ModelFile, load_model, save_model

PIECES_VERSION = 1  # raise with any change to the views or windows


@dataclass(frozen=True)
class Take:
    """One view of one recording."""

    corpus: str
    recording: Recording
    view: str


@dataclass(frozen=True, eq=False)
class Piece:
    """One window of a take."""

    take: Take
    pools: np.ndarray  # (about one a second, features), float16
    seconds: float
    early: bool  # whether it lies wholly in the first half of the recording


def encoded_pieces(takes: Sequence[Take], model: str, workers: Workers) -> list[Piece]:
    folder = cache_folder() / "pieces" / f"{converted_model(model).folder.name}-{PIECES_VERSION}"
    paths = [folder / f"{_seed(take):016x}.safetensors" for take in takes]
    missing = [(take, model, path) for take, path in zip(takes, paths, strict=True)]
    workers.map(f"Encoding with {model}", _encode, [job for job in missing if not job[2].exists()])
    pieces = []
    for take, path in zip(takes, paths, strict=True):
        file = load_model(path, "pieces")
        for index, (seconds, early) in enumerate(file.metadata["windows"]):
            pieces.append(Piece(take, file.arrays[str(index)], seconds, early))
    return pieces


def _seed(take: Take) -> int:
    content = take.recording.path.read_bytes() + take.view.encode()
    return int(hashlib.sha256(content).hexdigest()[:16], 16)


_encoder = cache(Encoder)


def _encode(job: tuple[Take, str, Path]) -> None:
    take, model, path = job
    windows = list(view_windows(read_audio(take.recording.path), take.view, _seed(take)))
    facts = {"windows": [(window.speech_seconds, early) for early, window in windows]}
    arrays = {
        str(index): _encoder(model).encode(window).pooled.astype(np.float16)
        for index, (_, window) in enumerate(windows)
    }
    save_model(path, ModelFile("pieces", facts, arrays))
