"""Encoded windows with the tokens that should follow. They are cached, so that a run resumes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE, Audio
from brogue.audio.telephone import Line
from brogue.corpus.manifest import Recording
from brogue.corpus.sound import content_key, read_sound
from brogue.errors import BrogueError
from brogue.hearing.bandwidth import band_energies, channel_name
from brogue.hearing.encoder import Encoder, Encoding
from brogue.hearing.listener import Listener
from brogue.hearing.transcripts import fits, shared_out
from brogue.hearing.whisper.converted import converted_model
from brogue.lab.bundled.views import SPEEDS, through_random_line
from brogue.lab.workers import Workers
from brogue.modelfiles.cache import cache_folder
from brogue.modelfiles.format import ModelFile, load_array, load_model, save_model

LESSONS_VERSION = 1  # raise with any change to the views or the windows
KEPT_BANDWIDTH_SHARE = 0.25  # of varied views pass through no line


@dataclass(frozen=True)
class Lesson:
    """Its frames stay on disk until a batch needs them."""

    path: Path
    array: str
    frames: int
    tokens: tuple[int, ...]  # from the start of the transcript to its end
    speaker: str = ""
    channel: str = ""

    @property
    def encoded(self) -> np.ndarray:
        return load_array(self.path, self.array)


@dataclass(frozen=True)
class Course:
    """How recordings are heard: once through `line`, then `varied` times at random."""

    model: str = "small"
    language: str = "en"
    line: Line | None = None
    varied: int = 1


def prepare_lessons(
    recordings: Sequence[Recording], course: Course, workers: Workers
) -> tuple[list[Lesson], list[str]]:
    """The lessons, and a message for each recording that gave none."""
    folder = cache_folder() / "lessons" / f"{converted_model(course.model).weights}"
    paths = [folder / f"{_seed(each, course):016x}.safetensors" for each in recordings]
    jobs = [(each, course, path) for each, path in zip(recordings, paths, strict=True)]
    workers.map("Encoding", _prepare, [job for job in jobs if not job[2].exists()])
    lessons, problems = [], []
    for recording, _, path in jobs:
        facts = load_model(path, "lessons").metadata
        if facts["problem"]:
            problems.append(f"{recording.name}: {facts['problem']}")
        lessons += [
            Lesson(path, str(index), frames, tuple(tokens), recording.voice, channel)
            for index, (frames, tokens, channel) in enumerate(facts["lessons"])
        ]
    return lessons, problems


def _seed(recording: Recording, course: Course) -> int:
    identity = f"{LESSONS_VERSION} {content_key(recording)} {recording.text} {course}"
    return int(hashlib.sha256(identity.encode()).hexdigest()[:16], 16)


@cache
def stock_listener(model: str) -> Listener:
    return Listener(Encoder(model))


def _prepare(job: tuple[Recording, Course, Path]) -> None:
    recording, course, path = job
    problem, taught = None, []
    try:
        taught = _taught(recording, course)
    except BrogueError as error:
        problem = str(error).removeprefix(f"{recording.path}: ")
    decoder = stock_listener(course.model).decoder
    facts = [
        (
            len(one.output),
            decoder.spelt(text, course.language),
            channel_name(band_energies(one.power)),
        )
        for one, text in taught
    ]
    arrays = {str(index): one.output.astype(np.float16) for index, (one, _) in enumerate(taught)}
    save_model(path, ModelFile("lessons", {"problem": problem, "lessons": facts}, arrays))


def _taught(recording: Recording, course: Course) -> list[tuple[Encoding, str]]:
    listener = stock_listener(course.model)
    random, sound = np.random.default_rng(_seed(recording, course)), read_sound(recording)

    def encodings(audio: Audio) -> list[Encoding]:
        return [*listener.encoded([audio.resampled(WIDEBAND_RATE).samples])]

    def heard(one: Encoding) -> str:
        return listener.reading(one).text(course.language)

    first = encodings(course.line.transmit(sound) if course.line else sound)
    guesses = [heard(one) for one in first]
    texts = shared_out(recording.text or "", guesses) if fits(recording.text or "", guesses) else []
    if not first:
        raise BrogueError("there is no speech in it.")
    if not texts:
        raise BrogueError(
            f"the transcript does not fit the audio, which sounds like '{guesses[0]}'"
        )
    taught = list(zip(first, texts, strict=True))
    for _ in range(course.varied):
        audio = Audio(sound.samples, round(sound.rate * random.choice(SPEEDS)))
        kept = random.random() < KEPT_BANDWIDTH_SHARE
        if view := encodings(audio if kept else through_random_line(audio, random)):
            whole = " ".join(filter(None, texts))
            parts = shared_out(whole, [*map(heard, view)]) if len(view) > 1 else [whole]
            taught += zip(view, parts, strict=True)
    return [(one, text) for one, text in taught if text]
