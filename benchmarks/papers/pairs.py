"""The thesis's three Arabic pairs (Tables 5.6 to 5.8 and 5.13), on a clean and a noisy line."""

import numpy as np

from benchmarks.papers.bench import Bench, Result, joined
from benchmarks.papers.page import Section, beats, percent, prose, reaches, table
from brogue.audio.features import DEFAULT_FEATURES
from brogue.audio.telephone import NOISY_LINE
from brogue.lab.features import Source

RIVALS = ("american", "mandarin", "russian")
PAIRS = [("arabic", rival) for rival in RIVALS]
HEADER = ["Method", "Features", "Repeats", *(f"Arabic, {rival.title()}" for rival in RIVALS)]
REPEATS, FEWER = 20, 8
OURS, THEIRS, FRAMES, POOLED = DEFAULT_FEATURES, "mfcc39", "encoder", "encoder-pooled"
THESIS = {"dml-nses": (75.0, 68.75, 67.5), "gmm": (70.83, 62.25, 61.27), "fcca": (81.25,)}

Results = dict[tuple[str, str], list[Result]]


def measured(bench: Bench, runs: list[tuple[str, str, int]], noisy: bool) -> tuple[Results, list]:
    sources = {name: Source(name, NOISY_LINE if noisy else None) for _, name, _ in runs}
    bench.materials(list(sources.values()))
    results = {
        (method, name): [bench.halves(method, sources[name], pair, repeats) for pair in PAIRS]
        for method, name, repeats in runs
    }
    rows = [
        [f"`{method}`", f"`{name}`", repeats, *(percent(r.accuracy) for r in results[method, name])]
        for method, name, repeats in runs
    ]
    return results, rows


def lead(results: Results, first: tuple[str, str], second: tuple[str, str]):
    """The paired difference over the three pairs together, on the repeats that both have."""
    both = list(zip(results[first], results[second], strict=True))
    shared = [min(len(one.rows), len(other.rows)) for one, other in both]
    sides = ([pair[side][:n] for pair, n in zip(both, shared, strict=True)] for side in (0, 1))
    return Result.minus(*map(joined, sides))


def clean_line(bench: Bench) -> Section:
    runs = [
        *((method, OURS, REPEATS) for method in THESIS),
        ("encoder", POOLED, REPEATS),
        *((method, THEIRS, FEWER) for method in THESIS),
        *((method, FRAMES, FEWER) for method in (*THESIS, "lda")),
    ]
    results, rows = measured(bench, runs, noisy=False)
    published = [[f"`{m}`", "published", "", *[*v, "", ""][:3]] for m, v in THESIS.items()]
    untuned = [each.voice for each in bench.corpus.recordings if each.split == "test"]
    unseen_rows = [
        [f"`{method}`", f"`{name}`", repeats]
        + [percent(r[np.isin(r.speakers, untuned)].accuracy) for r in results[method, name]]
        for method, name, repeats in runs[:4]
    ]
    claims = [
        reaches(
            f"`{method}` scores {', '.join(map(str, goals))} (on `{name}`)",
            [result.accuracy for result in results[method, name][: len(goals)]],
            goals,
        )
        for method in ("dml-nses", "fcca")
        for goals in [THESIS[method]]
        for name in (THEIRS, OURS)
    ]
    claims += [
        beats(f"`{method}` beats `gmm` (on `{name}`)", lead(results, (method, name), ("gmm", name)))
        for method in ("dml-nses", "fcca")
        for name in (THEIRS, OURS, FRAMES)
    ]
    claims += [
        beats(
            f"`{method}` on the encoder's frames beats `encoder`",
            lead(results, (method, FRAMES), ("encoder", POOLED)),
        )
        for method in ("dml-nses", "fcca")
    ]
    parts = [
        prose(f"""`{THEIRS}` is the thesis's largest feature set, and `{OURS}` is brogue's default
            for these methods. `{FRAMES}` as features means Whisper-small's frames. The thesis chose
            its best size on its test speakers; these are brogue's default sizes."""),
        table(HEADER, [*published, *rows]),
        prose("""The same runs, counting only the speakers of the corpus's `test` rows, on whom no
            setting was chosen. They are few, so the intervals are wide."""),
        table(HEADER, unseen_rows),
    ]
    return Section("The three Arabic pairs", parts, claims)


def noisy_line(bench: Bench) -> Section:
    runs = [*((method, OURS, FEWER) for method in THESIS), ("encoder", POOLED, FEWER)]
    results, rows = measured(bench, runs, noisy=True)
    text = f"""The thesis's telephone corpus is not available. It gave 60 for `dml-nses` and 58 for
        `gmm` on Arabic against Farsi. Here training and test go through GSM, mu-law, noise at
        {NOISY_LINE.snr_db} dB and {NOISY_LINE.packet_loss:.0%} packet loss."""
    gap = lead(results, ("dml-nses", OURS), ("gmm", OURS))
    claims = [beats("`dml-nses` beats `gmm` on a noisy line", gap)]
    return Section("A noisy line", [prose(text), table(HEADER, rows)], claims)
