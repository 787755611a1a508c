"""Speed and word errors of the whole of `route`, beside faster-whisper's transcription alone.

Both get the same 16 kHz arrays, one clip after the other, on one thread each.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from brogue import Audio, Router
from brogue.audio.clip import WIDEBAND_RATE
from brogue.audio.reading import read_audio
from brogue.audio.telephone import NOISY_LINE, Line
from brogue.corpus.manifest import read_manifest
from brogue.hearing.whisper.checkpoint import NAMED_MODELS
from brogue.lab.adapting.report import percent
from brogue.lab.adapting.word_errors import Alignment, WordErrors
from brogue.lab.intervals import bootstrap
from brogue.modelfiles.cache import built_once

CLIPS = {"speechocean762": 120, "librispeech": 40, "fsdd": 30}
CONTINUOUS_SECONDS, CONTINUOUS_RECORDINGS = 180, 3
LINES = {"plain": Line(), "noisy": NOISY_LINE}


@dataclass(frozen=True)
class Clip:
    audio: Audio
    text: str
    speaker: str


def clips_of(data: Path, corpus: str, count: int, split: str = "test") -> list[Clip]:
    rows = [row for row in read_manifest(data / corpus / "manifest.csv") if row.split == split]
    chosen = sorted(np.random.default_rng(0).permutation(len(rows))[:count])
    return [Clip(read_audio(rows[n].path), rows[n].text or "", rows[n].voice) for n in chosen]


def continuous(clips: list[Clip]) -> Iterator[Clip]:
    """Recordings of three minutes, each of other clips joined with no gap."""
    parts: list[Clip] = []
    for clip in clips:
        parts.append(clip)
        if sum(part.audio.seconds for part in parts) >= CONTINUOUS_SECONDS:
            audio = Audio(np.concatenate([part.audio.samples for part in parts]), WIDEBAND_RATE)
            yield Clip(audio, " ".join(part.text for part in parts), clip.text)
            parts = []


def peer(model: str) -> Callable[[Audio], str]:
    from faster_whisper import WhisperModel

    def convert(folder: Path) -> None:
        from ctranslate2.converters import TransformersConverter

        converter = TransformersConverter(NAMED_MODELS[model], copy_files=["tokenizer.json"])
        converter.convert(str(folder), quantization="int8", force=True)

    folder = built_once(f"peers/faster-whisper-{model}", convert)
    whisper = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=1)

    def transcribe(audio: Audio) -> str:
        # It is fastest without timestamps, but needs them to step through a long recording.
        segments, _ = whisper.transcribe(
            audio.samples, "en", beam_size=1, temperature=0, without_timestamps=audio.seconds <= 30
        )
        return "".join(segment.text for segment in segments)

    return transcribe


def compare(name: str, clips: list[Clip], line: Line, systems: list[Callable[[Audio], str]]) -> str:
    """A row of the table."""
    seconds, alignments = np.zeros((2, len(clips))), ([], [])
    for n, clip in enumerate(clips):
        audio = line.transmit(clip.audio, seed=n).resampled(WIDEBAND_RATE)
        for side, system in enumerate(systems):
            start = time.perf_counter()
            heard = system(audio)
            seconds[side, n] = time.perf_counter() - start
            alignments[side].append(Alignment.of(clip.text, heard))
    ours, theirs = (WordErrors(side, [clip.speaker for clip in clips]) for side in alignments)
    speed = bootstrap(lambda rows: seconds[1, rows].sum() / seconds[0, rows].sum(), range(n + 1))
    cells = [
        f"{name}, {len(clips)} of {np.mean([clip.audio.seconds for clip in clips]):.1f} s",
        " / ".join(f"{1000 * side.mean():.0f}" for side in seconds),
        f"{speed:.1f}",
        " / ".join(f"{100 * side.rate().value:.1f}" for side in (ours, theirs)),
        " / ".join(f"{100 * side.rate(insertions=False).value:.1f}" for side in (ours, theirs)),
        percent(ours.minus(theirs), "+"),
        f"{ours.relative_to(theirs):+.0%}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--model", default="small", choices=NAMED_MODELS)
    parser.add_argument("--lines", nargs="+", default=["plain"], choices=LINES)
    parser.add_argument("--sets", nargs="+", default=[*CLIPS, "continuous"])
    args = parser.parse_args()
    router = Router(model=args.model, threads=1)
    systems = [lambda audio: router.route(audio).text, peer(args.model)]
    for system in systems:
        system(clips_of(args.data, "librispeech", 1, "train")[0].audio)
    for line in args.lines:
        print(f"\n{line} line; each pair is brogue / faster-whisper\n")
        print("| Clips | ms each | Times faster | WER | Less insertions | Gap | Relative |")
        print("|---|---|---|---|---|---|---|")
        for name in args.sets:
            if name in CLIPS:
                clips = clips_of(args.data, name, CLIPS[name])
            else:
                joined = continuous(clips_of(args.data, "librispeech", 10_000))
                clips = list(joined)[:CONTINUOUS_RECORDINGS]
            print(compare(name, clips, LINES[line], systems), flush=True)


if __name__ == "__main__":
    main()
