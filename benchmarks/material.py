"""Recordings for the benchmarks, from the rows of a corpus."""

import itertools
from pathlib import Path

import numpy as np
import soundfile

from brogue.audio.clip import Audio
from brogue.audio.reading import read_audio
from brogue.audio.telephone import Line
from brogue.corpus.manifest import Recording, read_manifest

SOURCES = 100  # recordings; every folder has the same mix of them


def rows_of(data: Path, corpus: str, split: str = "test") -> list[Recording]:
    return [row for row in read_manifest(data / corpus / "manifest.csv") if row.split == split]


def written(data: Path, corpus: str, path: Path, first: int, seconds: float = 0) -> Path:
    """A `test` recording as telephone audio, and those after it until it is that long."""
    rows = rows_of(data, corpus)
    with soundfile.SoundFile(path, "w", 8000, 1, "ULAW") as file:
        for row in itertools.islice(itertools.cycle(rows), first, None):
            file.write(Line().transmit(read_audio(row.path)).samples)
            if file.frames >= seconds * file.samplerate:
                break
    return path


def perturbed(data: Path, corpus: str, folder: Path, count: int) -> Path:
    """Copies of `test` recordings, each at a speed and with noise of its own."""
    rows = rows_of(data, corpus)
    sounds = [read_audio(row.path, 8000) for row in rows[:: len(rows) // SOURCES][:SOURCES]]
    random = np.random.default_rng(0)
    folder.mkdir()
    for number, sound in zip(range(count), itertools.cycle(sounds), strict=False):
        paced = Audio(sound.samples, 100 * int(random.integers(76, 85))).resampled(8000).samples
        noisy = paced + random.normal(0, 1e-3, len(paced))
        soundfile.write(folder / f"{number:06}.wav", noisy, 8000, "ULAW")
    return folder
