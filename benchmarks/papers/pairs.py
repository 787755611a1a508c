"""The thesis's three Arabic pairs (Tables 5.6 to 5.8 and 5.13), by features and by line."""

from pathlib import Path

import numpy as np

from benchmarks.papers.bench import DRAWN_SPEAKERS, RIVALS, Bench, Result, joined
from benchmarks.papers.page import Section, beats, percent, prose, reaches, table
from brogue.audio.features import DEFAULT_FEATURES
from brogue.audio.telephone import NOISY_LINE, Line
from brogue.lab.features import Source
from brogue.lab.intervals import Interval
from brogue.lab.workers import Workers

Run = tuple[str, str]  # a method and its features
Results = dict[Run, list[Result]]  # one for each pair

PAIRS = [("arabic", rival) for rival in RIVALS]
COLUMNS = ["Method", "Features", *(f"Arabic, {rival.title()}" for rival in RIVALS)]
REPEATS, FEWER, FEWEST = 20, 6, 4
NOISY_POOL = 24  # speakers of each accent, whom the encoder has to hear a second time
OURS, THEIRS, FRAMES = DEFAULT_FEATURES, "mfcc39", "encoder"
HEAD = ("encoder", "encoder-pooled")
THESIS = {"dml-nses": (75.0, 68.75, 67.5), "fcca": (81.25,), "gmm": (70.83, 62.25, 61.27)}
PROPOSED = ("dml-nses", "fcca")
USUAL_RUNS = [*((method, OURS) for method in THESIS), HEAD]


def measured(bench: Bench, runs: list[Run], repeats: int, line: Line | None = None) -> Results:
    sources = {name: Source(name, line) for _, name in runs}
    bench.materials(list(sources.values()))
    by_pair = [
        bench.halves([(method, sources[name]) for method, name in runs], pair, repeats)
        for pair in PAIRS
    ]
    return {run: each for run, *each in zip(runs, *by_pair, strict=True)}


def rows_of(results: Results) -> list[list[str]]:
    return [
        [f"`{method}`", f"`{name}`", *(percent(result.accuracy) for result in each)]
        for (method, name), each in results.items()
    ]


def lead(results: Results, first: Run, second: Run) -> Interval:
    """The paired difference over the three pairs together."""
    return joined(results[first]).minus(joined(results[second]))


def clean_line(data: Path, workers: Workers) -> Section:
    bench = Bench(data, workers)
    bench.materials([Source(name) for name in (OURS, THEIRS, FRAMES, HEAD[1])])  # in one pass
    results = measured(bench, USUAL_RUNS, REPEATS)
    results |= measured(bench, [(method, THEIRS) for method in THESIS], FEWER)
    published = [[f"`{m}`", "published", *[*v, "", ""][:3]] for m, v in THESIS.items()]
    labels = [each.accent for each in bench.corpus.recordings]
    pool = ", ".join(f"{labels.count(label)} {label.title()}" for label in sorted(set(labels)))
    untuned = [each.voice for each in bench.corpus.recordings if each.split == "test"]
    unseen = {run: [r[np.isin(r.speakers, untuned)] for r in results[run]] for run in USUAL_RUNS}
    claims = [
        reaches(
            f"`{method}` scores {', '.join(map(str, THESIS[method]))} (on `{name}`)",
            [result.accuracy for result in results[method, name][: len(THESIS[method])]],
            THESIS[method],
        )
        for method in PROPOSED
        for name in (THEIRS, OURS)
    ]
    claims += [
        beats(f"`{method}` beats `gmm` (on `{name}`)", lead(results, (method, name), ("gmm", name)))
        for method in PROPOSED
        for name in (THEIRS, OURS)
    ]
    parts = [
        prose(f"""Each of {REPEATS} repeats draws {DRAWN_SPEAKERS} speakers of each accent from a
            pool of {pool}, trains on half and tests on the other half. `{OURS}` is brogue's default
            for these methods. `{THEIRS}`, the thesis's largest feature set, has {FEWER} repeats.
            The thesis chose its best size on its test speakers; these are brogue's default sizes.
            The next sections draw speakers in the same way."""),
        table(COLUMNS, [*published, *rows_of(results)]),
        prose(f"""Defaults were chosen on the corpus's `train` rows, which make up most of the
            pool. Here are the same runs, counting only the {len(untuned)} speakers of its `test`
            rows."""),
        table(COLUMNS, rows_of(unseen)),
    ]
    return Section("The three Arabic pairs", parts, claims)


def encoder_frames(data: Path, workers: Workers) -> Section:
    runs = [(method, FRAMES) for method in (*THESIS, "hmm", "vq", "rbf", "lda")]
    results = measured(Bench(data, workers), [HEAD, *runs], FEWEST)
    gaps = ["", *(percent(lead(results, run, HEAD), "+") for run in runs)]
    rows = ([*row, gap] for row, gap in zip(rows_of(results), gaps, strict=True))
    claims = [
        beats(
            f"`{method}` on the encoder's frames beats `{rival[0]}`",
            lead(results, (method, FRAMES), rival),
        )
        for method in PROPOSED
        for rival in (("gmm", FRAMES), HEAD)
    ]
    text = f"""The thesis's methods on one middle layer of Whisper-small, cut to its principal
        components, beside brogue's linear head on several layers' means. {FEWEST} repeats."""
    parts = [prose(text), table([*COLUMNS, "Against the head"], rows)]
    return Section("On the encoder's frames", parts, claims)


def noisy_line(data: Path, workers: Workers) -> Section:
    results = measured(Bench(data, workers, speakers=NOISY_POOL), USUAL_RUNS, FEWEST, NOISY_LINE)
    text = f"""The thesis's telephone corpus is not available. It gave 60 for `dml-nses` and 58 for
        `gmm` on Arabic against Farsi. Here training and test go through GSM, mu-law, noise at
        {NOISY_LINE.snr_db:g} dB and {NOISY_LINE.packet_loss:.0%} packet loss. {FEWEST} repeats,
        from a pool of {NOISY_POOL} speakers of each accent."""
    claims = [
        beats(
            f"`{method}` beats `gmm` on a noisy line", lead(results, (method, OURS), ("gmm", OURS))
        )
        for method in PROPOSED
    ]
    return Section("A noisy line", [prose(text), table(COLUMNS, rows_of(results))], claims)
