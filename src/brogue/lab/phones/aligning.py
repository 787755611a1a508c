"""The times of the words and phones in a corpus's recordings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from brogue.audio.mfcc import HOP_SECONDS
from brogue.audio.telephone import Line
from brogue.corpus.manifest import Recording
from brogue.lab.phones.utterances import Fault, Utterance, misfit, pronounceable, read_utterances
from brogue.lab.workers import Workers
from brogue.phones.alignment import align
from brogue.phones.estimation import Lesson
from brogue.phones.lexicon import Lexicon
from brogue.phones.stored import Acoustics
from brogue.phones.wordgraph import NO_WORD


@dataclass(frozen=True)
class Timed:
    """Seconds from the start of the file. A word has its phones as `parts`."""

    label: str
    start: float
    end: float
    parts: tuple[Timed, ...] = ()


@dataclass(frozen=True)
class Aligned:
    recording: Recording
    model: str
    misfit: float
    words: tuple[Timed, ...]


def align_corpus(
    recordings: Sequence[Recording],
    acoustics: Acoustics,
    lexicon: Lexicon,
    line: Line | None,
    workers: Workers,
) -> Iterator[Aligned | Fault]:
    """One result for each recording, in order."""
    utterances, unheard = read_utterances(recordings, line, workers)
    usable, unknown = pronounceable(utterances, lexicon)
    faults = {fault.recording: fault for fault in (*unheard, *unknown)}
    ready = {each.recording: each for each in usable}
    for recording in recordings:
        yield faults.get(recording) or _aligned(ready[recording], acoustics, lexicon)


def _aligned(utterance: Utterance, acoustics: Acoustics, lexicon: Lexicon) -> Aligned | Fault:
    recording, channel = utterance.recording, acoustics.channel_for(utterance.own_channel)
    speech = utterance.channels.get(channel) or utterance.channels[utterance.own_channel]
    frames = speech.frames(acoustics.normalisers[channel])
    name = acoustics.model_for(channel, recording.accent)
    network = Lesson.of(frames, utterance.words, lexicon, acoustics.phones).network
    alignment = align(acoustics.models[name], network, frames)
    if not (alignment and alignment.fits):
        return misfit(utterance)
    times = speech.times + (recording.span[0] if recording.span else 0)
    starts = times[alignment.bounds[:-1]].round(2).tolist()
    ends = (times[alignment.bounds[1:] - 1] + HOP_SECONDS).round(2).tolist()
    words, phones = [], []
    for phone, word, start, end in zip(
        alignment.phones, alignment.words, starts, ends, strict=True
    ):
        if phone or word != NO_WORD:
            phones.append(Timed(acoustics.phones[phone], start, end))
        if word != NO_WORD:
            words.append(Timed(utterance.words[word], phones[0].start, end, tuple(phones)))
            phones = []
    return Aligned(recording, name, alignment.misfit, tuple(words))
