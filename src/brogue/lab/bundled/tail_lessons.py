"""What the tail is trained on: encoded windows, each with the tokens that should follow."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE, Audio
from brogue.audio.reading import read_audio
from brogue.corpus.manifest import Recording, read_manifest
from brogue.hearing.decoder import Decoder
from brogue.hearing.encoder import Encoder
from brogue.hearing.tail import SilenceTail, silence_tail
from brogue.hearing.transcripts import restyled
from brogue.hearing.whisper.converted import converted_model
from brogue.hearing.windows import FRAME_SAMPLES, SPEECH_LEVEL, Window, speech_windows
from brogue.lab.adapting.lessons import Lesson
from brogue.lab.bundled.non_speech import KINDS, non_speech
from brogue.lab.bundled.views import through_random_line
from brogue.lab.workers import Workers
from brogue.modelfiles.cache import cache_folder
from brogue.modelfiles.format import ModelFile, load_model, save_model

LESSONS_VERSION = 1
CLIPS = {"commonvoice": 300, "librispeech": 160, "speechocean762": 260, "commonvoice-fr": 60}
JOINED_CLIPS, JOINED_LESSONS = 3, 50  # long windows of several sentences
NON_SPEECH_LESSONS = 80
WORD_LESSONS = 120
WORDS = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten twelve twenty forty yes no okay yeah "
    "sales billing help please thanks sorry hello goodbye operator Monday Friday March first stop"
).split()
WIDEBAND_SHARE = 0.25


@dataclass(frozen=True)
class Plan:
    """One lesson's source: recordings to join, a word for Piper to say, or else no speech."""

    recordings: tuple[Recording, ...] = ()
    word: str = ""


def tail_lessons(data: Path, model: str, workers: Workers) -> list[Lesson]:
    name = f"{converted_model(model).folder.name}-{LESSONS_VERSION}"
    plans = list(_plans(data))
    paths = [cache_folder() / "lessons" / name / f"{n}.safetensors" for n in range(len(plans))]
    jobs = [(plan, n, model, paths[n]) for n, plan in enumerate(plans) if not paths[n].exists()]
    workers.map(f"Preparing the tail of {model}", _prepare, jobs)
    files = ((path, load_model(path, "lesson")) for path in paths)
    return [
        Lesson(path, "encoded", len(file.arrays["encoded"]), tuple(file.metadata["tokens"]))
        for path, file in files
        if file.arrays
    ]


def _plans(data: Path) -> Iterator[Plan]:
    random = np.random.default_rng(0)
    for corpus, count in CLIPS.items():
        rows = [
            row for row in read_manifest(data / corpus / "manifest.csv") if row.split == "train"
        ]
        yield from (Plan((rows[at],)) for at in random.permutation(len(rows))[:count])
        if corpus == "librispeech":
            for at in random.permutation(len(rows) - JOINED_CLIPS)[:JOINED_LESSONS]:
                yield Plan(tuple(rows[at : at + JOINED_CLIPS]))
    yield from (Plan(word=WORDS[n % len(WORDS)]) for n in range(WORD_LESSONS))
    yield from (Plan() for _ in range(NON_SPEECH_LESSONS))


@cache
def _teacher(model: str) -> tuple[Encoder, Decoder, SilenceTail]:
    encoder = Encoder(model)
    return encoder, Decoder(encoder.model, threads=1), silence_tail(encoder)


def _prepare(job: tuple[Plan, int, str, Path]) -> None:
    plan, seed, model, path = job
    encoder, decoder, tail = _teacher(model)
    special, random = encoder.model.special, np.random.default_rng(seed)
    windows = _windows(plan, random)
    if not windows:
        save_model(path, ModelFile("lesson", {}, {}))
        return
    window = windows[0]
    encoded = encoder.encode(window).output
    if plan.word or plan.recordings:
        language = plan.recordings[0].columns.get("language", "en") if plan.recordings else "en"
        text = f"{plan.word.capitalize()}." if plan.word else _transcript(plan.recordings)
        if len(windows) > 1 or text.isupper():
            decoded = decoder.decode(tail.after(encoded), language, window.end - window.start)
            heard = decoder.tokenizer.decode(decoded.tokens).strip()
            # Where a window ends mid-recording, only the recogniser knows which words it holds.
            text = heard if len(windows) > 1 else restyled(text, heard)
        tokens = decoder.spelt(text, language)
    else:
        tokens = [special["startoftranscript"], special["notimestamps"] - 1]  # no speech
    save_model(path, ModelFile("lesson", {"tokens": tokens}, {"encoded": encoded.astype("f2")}))


def _transcript(recordings: Sequence[Recording]) -> str:
    text = " ".join(row.text or "" for row in recordings)
    return re.sub('["\u201c\u201d]', "", text).replace("\u2019", "'")


def _windows(plan: Plan, random: np.random.Generator) -> list[Window]:
    if plan.recordings:
        clips = [read_audio(row.path).samples for row in plan.recordings]
        audio = Audio(np.concatenate(clips), WIDEBAND_RATE)
    elif plan.word:
        from brogue.lab.bundled.samples import CORI, JOHN, LJSPEECH, speak

        spoken = speak(str(random.choice([CORI, JOHN, LJSPEECH])), f"{plan.word}.")
        audio = Audio(spoken.samples, round(spoken.rate * random.uniform(0.85, 1.1)))
    else:
        audio = non_speech(random.choice(KINDS), random.uniform(2, 4), random)
    if random.random() > WIDEBAND_SHARE:
        audio = through_random_line(audio, random)
    samples = audio.resampled(WIDEBAND_RATE).samples
    windows = list(speech_windows([samples]))
    if windows or plan.word or plan.recordings:
        return windows
    # The voice detector was not fooled, but the decoder should learn from the sound anyway.
    frames = len(samples) // FRAME_SAMPLES
    levelled = samples[: frames * FRAME_SAMPLES] * (SPEECH_LEVEL / (samples.std() + 1e-9))
    return [Window(levelled, np.ones(frames, bool), 0.0, 0.0, audio.seconds, certain=False)]
