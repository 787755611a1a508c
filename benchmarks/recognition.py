"""Speed and word errors of the whole of `route`, beside faster-whisper's transcription alone.

Both get the same 16 kHz arrays, one clip after the other, on one thread each.
"""

import argparse
import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.material import rows_of
from brogue import Audio, Router
from brogue.audio.clip import WIDEBAND_RATE
from brogue.audio.reading import read_audio
from brogue.audio.telephone import NOISY_LINE, Line
from brogue.hearing.transcripts import shared_out
from brogue.hearing.whisper.checkpoint import NAMED_MODELS
from brogue.lab.adapting.report import percent
from brogue.lab.adapting.word_errors import Alignment, WordErrors
from brogue.lab.intervals import bootstrap
from brogue.modelfiles.cache import built_once

CLIPS = {"speechocean762": 120, "librispeech": 60, "fsdd": 30}
JOINED = {"continuous": (3, 180), "hour": (1, 3600)}  # recordings, and the seconds of each
BATCH = 30
LINES = {"plain": Line(), "noisy": NOISY_LINE}


@dataclass(frozen=True)
class Clip:
    audio: Audio
    text: str
    speaker: str


def clips_of(data: Path, corpus: str, count: int, split: str = "test") -> list[Clip]:
    rows = rows_of(data, corpus, split)
    chosen = sorted(np.random.default_rng(0).permutation(len(rows))[:count])
    return [Clip(read_audio(rows[n].path), rows[n].text or "", rows[n].voice) for n in chosen]


def joined(clips: list[Clip], seconds: float) -> Iterator[list[Clip]]:
    """Recordings of that length, each as the clips that follow one another in it with no gap."""
    parts: list[Clip] = []
    for clip in itertools.cycle(clips):
        parts.append(clip)
        if sum(part.audio.seconds for part in parts) >= seconds:
            yield parts
            parts = []


def peer(model: str) -> Callable[[Audio], str]:
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    def convert(folder: Path) -> None:
        from ctranslate2.converters import TransformersConverter

        converter = TransformersConverter(NAMED_MODELS[model], copy_files=["tokenizer.json"])
        converter.convert(str(folder), quantization="int8", force=True)

    folder = built_once(f"peers/faster-whisper-{model}", convert)
    whisper = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=1)

    def transcribe(audio: Audio) -> str:
        # Its fastest way for each: a clip by itself, and a long recording in batches of eight.
        way = whisper if audio.seconds <= 30 else BatchedInferencePipeline(whisper)
        segments, _ = way.transcribe(
            audio.samples, "en", beam_size=1, temperature=0, without_timestamps=True
        )
        return "".join(segment.text for segment in segments)

    return transcribe


def compare(
    name: str,
    recordings: list[list[Clip]],
    line: Line,
    router: Router,
    other: Callable[[Audio], str],
) -> str:
    """A row of the table. Errors are counted clip by clip, so that speakers can be resampled."""
    sounds = [
        np.concatenate([clip.audio.samples for clip in recording]) for recording in recordings
    ]
    audio = [
        line.transmit(Audio(sound, WIDEBAND_RATE), seed).resampled(WIDEBAND_RATE)
        for seed, sound in enumerate(sounds)
    ]
    seconds, alignments, batch_seconds = np.zeros((2, len(audio))), ([], []), []
    for n, recording in enumerate(recordings):
        for side, system in enumerate((lambda each: router.route(each).text, other)):
            start = time.perf_counter()
            heard = system(audio[n])
            seconds[side, n] = time.perf_counter() - start
            said = [clip.text for clip in recording]
            parts = shared_out(heard, said) if len(said) > 1 else [heard]
            alignments[side].extend(map(Alignment.of, said, parts, strict=True))
        if len(recording) == 1 and (n + 1) % BATCH == 0:  # In turn, as the machine's speed drifts.
            start = time.perf_counter()
            list(router.batch(audio[n + 1 - BATCH : n + 1]))
            batch_seconds.append(time.perf_counter() - start)
    speakers = [clip.speaker for recording in recordings for clip in recording]
    ours, theirs = (WordErrors(side, speakers) for side in alignments)
    speed = bootstrap(lambda rows: seconds[1, rows].sum() / seconds[0, rows].sum(), range(n + 1))
    cells = [
        f"{name}, {len(audio)} of {np.mean([each.seconds for each in audio]):.1f} s",
        " / ".join(f"{1000 * side.mean():.0f}" for side in seconds),
        f"{speed:.1f}",
        _in_batches(seconds[1], batch_seconds) if batch_seconds else "",
        " / ".join(f"{100 * side.rate().value:.1f}" for side in (ours, theirs)),
        " / ".join(f"{100 * side.rate(insertions=False).value:.1f}" for side in (ours, theirs)),
        percent(ours.minus(theirs), "+"),
        f"{ours.relative_to(theirs):+.0%}",
    ]
    return f"| {' | '.join(cells)} |"


def _in_batches(peers_seconds: np.ndarray, batch_seconds: list[float]) -> str:
    ratios = peers_seconds.reshape(-1, BATCH).sum(axis=1) / batch_seconds
    overall = peers_seconds.sum() / sum(batch_seconds)
    return f"{overall:.1f} ({ratios.min():.1f} to {ratios.max():.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--model", default="small", choices=NAMED_MODELS)
    parser.add_argument("--lines", nargs="+", default=["plain"], choices=LINES)
    parser.add_argument("--sets", nargs="+", default=[*CLIPS, *JOINED], choices=[*CLIPS, *JOINED])
    args = parser.parse_args()
    router, other = Router(model=args.model, threads=1), peer(args.model)
    warm_up = [clip.audio for clip in clips_of(args.data, "librispeech", 4, "train")]
    other(warm_up[0]), router.route(warm_up[0]), list(router.batch(warm_up))
    for line in args.lines:
        print(f"\n{line} line; each pair is brogue / faster-whisper\n")
        print("| Clips | ms each | Times faster | In batches | WER | Less insertions |", end="")
        print(" Gap | Relative |\n|---|---|---|---|---|---|---|---|")
        for name in args.sets:
            if name in CLIPS:
                recordings = [[clip] for clip in clips_of(args.data, name, CLIPS[name])]
            else:
                count, seconds = JOINED[name]
                clips = clips_of(args.data, "librispeech", 10_000)
                recordings = list(itertools.islice(joined(clips, seconds), count))
            print(compare(name, recordings, LINES[line], router, other), flush=True)


if __name__ == "__main__":
    main()
