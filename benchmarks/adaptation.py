"""What adapters and speaker profiles gain on `test` speakers through a telephone line."""

import argparse
import time
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.material import rows_of
from brogue import Audio, Router
from brogue.audio.clip import WIDEBAND_RATE
from brogue.audio.reading import read_audio
from brogue.audio.telephone import NOISY_LINE, Line
from brogue.corpus.manifest import Recording
from brogue.corpus.selection import Selection, select
from brogue.hearing.profiling import Misfit
from brogue.hearing.switch import Caller
from brogue.lab.adapting.evaluation import Contest, score
from brogue.lab.adapting.report import percent
from brogue.lab.adapting.word_errors import Alignment, WordErrors
from brogue.lab.workers import Workers

RECOGNIZERS = ("auto", "pooled", "stock")
TIMED_CLIPS = 30
router = cache(Router)


def tested(data: Path, corpus: str, **limits: int) -> list[Recording]:
    rows = rows_of(data, corpus)
    text = (data / "saa" / "paragraph.txt").read_text("utf-8")
    rows = [replace(r, accent=r.accent or "native", text=r.text or text) for r in rows]
    return select(rows, Selection(**limits))


def switching(data: Path, workers: Workers, part: str) -> None:
    paragraph = tested(data, "saa", speakers=4)
    sets = {
        "mandarin": [
            ("speechocean762", tested(data, "speechocean762", recordings=12), Line()),
            ("saa, Mandarin", [r for r in tested(data, "saa") if r.accent == "mandarin"], Line()),
        ],
        "others": [
            ("librispeech", tested(data, "librispeech", recordings=10), Line()),
            ("commonvoice", tested(data, "commonvoice", recordings=2), Line()),
            ("saa, the others", [r for r in paragraph if r.accent != "mandarin"], Line()),
        ],
        "noisy": [
            ("speechocean762, noisy", tested(data, "speechocean762", recordings=3), NOISY_LINE),
            ("librispeech, noisy", tested(data, "librispeech", recordings=4), NOISY_LINE),
        ],
    }
    print(f"| Speech | WER: {' / '.join(RECOGNIZERS)} | Less insertions | auto - stock |", end="")
    print(" Relative | auto - pooled | auto used |\n|---|---|---|---|---|---|---|")
    for name, rows, line in sets[part]:
        scores = score(rows, Contest(RECOGNIZERS, line=line), workers)
        auto, pooled, stock = each = scores.errors.values()
        cells = [
            f"{name}, {stock.words} words",
            *(" / ".join(f"{100 * e.rate(i).value:.1f}" for e in each) for i in (True, False)),
            percent(auto.minus(stock), "+"),
            f"{auto.relative_to(stock):+.0%}",
            percent(auto.minus(pooled), "+"),
            ", ".join(f"{k} {n}" for k, n in Counter(scores.used["auto"]).most_common()),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
        if len(groups := scores.groups("accent")) > 1:
            gaps = {a: auto.of_rows(r).minus(stock.of_rows(r)).value for a, r in groups.items()}
            print(f"|  by accent | {', '.join(f'{a} {100 * g:+.1f}' for a, g in gaps.items())} |")


def on_the_line(row: Recording) -> Audio:
    return Line().transmit(read_audio(row.path)).resampled(WIDEBAND_RATE)


def profiled(rows: list[Recording]) -> tuple[float, list[list[Alignment]]]:
    """The first two recordings make the profiles, and the rest are heard with each."""
    listener, accents = router().listener, router().accents
    router().prepare("transcribe")
    start = time.perf_counter()
    untold = router().learn_profile([(on_the_line(row), None) for row in rows[:2]])
    seconds = time.perf_counter() - start
    try:
        told = router().learn_profile([(on_the_line(row), row.text) for row in rows[:2]])
    except Misfit:
        print(f"{rows[0].voice}: the transcripts were refused, so the profile does without them")
        told = untold
    accent_alone = replace(told, coefficients=[0.0] * len(told.coefficients))
    listeners = [listener] + [
        listener.using(profile.over(listener.recognizer, listener.encoder))
        for profile in (told, untold, accent_alone)
    ]
    heard = []
    for row in rows[2:]:
        encodings = [*listener.encoded([on_the_line(row).samples])]
        heard.append(
            [Alignment.of(row.text, x.hear_encoded(encodings, accents).text) for x in listeners]
        )
    return seconds, heard


def profiles(data: Path, workers: Workers) -> None:
    spoken = defaultdict(list)
    for row in tested(data, "speechocean762", recordings=12):
        spoken[row.voice].append(row)
    seconds, heard = zip(*workers.map("Profiles", profiled, list(spoken.values())), strict=True)
    speakers = [name for name, rows in zip(spoken, heard, strict=True) for _ in rows]
    auto, *others = (WordErrors([r[n] for rows in heard for r in rows], speakers) for n in range(4))
    print(f"\nauto {percent(auto.rate())}; a profile takes {np.median(seconds):.1f} s (median)")
    for name, each in zip(("transcribed", "untranscribed", "accent alone"), others, strict=True):
        print(f"| {name} | {percent(each.rate())} | {each.relative_to(auto):+.1%} |")


def cost(data: Path) -> None:
    """Of choosing and applying adapters, as a share of the whole of `route`."""
    listener, whole, spent = router().listener, 0.0, 0.0
    router().prepare()
    for row in tested(data, "speechocean762", recordings=1)[:TIMED_CLIPS]:
        audio, start = on_the_line(row), time.perf_counter()
        result = router().route(audio)
        whole += time.perf_counter() - start
        for encoding in listener.encoded([audio.samples]):
            caller = Caller(result.channel, "en", result.accent, len(encoding.output) / 50)
            start = time.perf_counter()
            listener.recognizer.choose(caller).frames(encoding)
            spent += time.perf_counter() - start
    print(f"\nSwitching takes {spent / whole:.1%} of the time")


def main() -> None:
    parts = ["mandarin", "others", "noisy", "profiles", "cost"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    with Workers() as workers:
        for part in args.parts:
            if part == "profiles":
                profiles(args.data, workers)
            elif part == "cost":
                cost(args.data)
            else:
                switching(args.data, workers, part)


if __name__ == "__main__":
    main()
