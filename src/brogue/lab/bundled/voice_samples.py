"""Four seconds of many recordings of many speakers, as voices. Cached, so that a build resumes."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE, Audio
from brogue.audio.reading import read_audio
from brogue.audio.telephone import Line
from brogue.corpus.manifest import Recording, read_manifest
from brogue.hearing.encoder import Encoder
from brogue.hearing.voices import Voice
from brogue.hearing.whisper.converted import converted_model
from brogue.hearing.windows import speech_windows
from brogue.lab.bundled.views import through_random_line
from brogue.lab.workers import Workers
from brogue.modelfiles.cache import cache_folder, replacing

SAMPLES_VERSION = 1
SECONDS = 4.0
PER_SPEAKER = {"speechocean762": 8, "librispeech": 12, "crema-d": 8, "commonvoice": 8}
OTHER_SPEEDS = (0.9, 1.1)  # far enough to make another speaker
PLAIN_LINE_SHARE, WIDEBAND_SHARE = 0.4, 0.15  # of training samples; the rest meet random lines


@dataclass(frozen=True)
class Sample:
    corpus: str
    recording: Recording
    speed: float = 1.0

    @property
    def speaker(self) -> str:
        return f"{self.recording.voice} {self.speed}"


def choose_samples(data: Path, split: str) -> list[Sample]:
    """Training speakers come twice: as they are, and faster or slower."""
    samples, random = [], np.random.default_rng(0)
    for corpus, most in PER_SPEAKER.items():
        spoken = defaultdict(list)
        for row in read_manifest(data / corpus / "manifest.csv"):
            if row.split == split:
                spoken[row.voice].append(row)
        for rows in spoken.values():
            for speed in (1.0, float(random.choice(OTHER_SPEEDS)))[: 1 + (split == "train")]:
                samples += [
                    Sample(corpus, rows[n], speed) for n in random.permutation(len(rows))[:most]
                ]
    return samples


def voices_of(samples: Sequence[Sample], model: str, workers: Workers) -> dict[Sample, Voice]:
    """Samples without speech are left out."""
    folder = cache_folder() / "voices" / f"{converted_model(model).weights}-{SAMPLES_VERSION}"
    jobs = [
        (one, model, folder / f"{one.corpus} {one.recording.path.stem} {one.speed}")
        for one in samples
    ]
    workers.map(f"Hearing voices with {model}", _hear, [job for job in jobs if not job[2].exists()])
    return {one: Voice.from_bytes(stored) for one, _, path in jobs if (stored := path.read_bytes())}


_encoder = cache(Encoder)


def _hear(job: tuple[Sample, str, Path]) -> None:
    sample, model, path = job
    random, audio = (
        np.random.default_rng(zlib.crc32(path.name.encode())),
        read_audio(sample.recording.path),
    )
    audio = Audio(audio.samples, round(audio.rate * sample.speed)).excerpt(0, 2 * SECONDS)
    draw = random.random() if sample.recording.split == "train" else 0
    if draw < 1 - WIDEBAND_SHARE:
        audio = (
            Line().transmit(audio)
            if draw < PLAIN_LINE_SHARE
            else through_random_line(audio, random)
        )
    audio = audio.resampled(WIDEBAND_RATE)
    window = next(speech_windows([audio.samples]), None)
    if window and window.end - window.start > SECONDS:
        window = next(speech_windows([audio.excerpt(0, window.start + SECONDS).samples]), None)
    with replacing(path) as partial:
        partial.write_bytes(Voice.of(_encoder(model).encode(window)).to_bytes() if window else b"")
