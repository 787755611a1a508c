"""Every method at its defaults, beside the control in which labels are dealt at random."""

from pathlib import Path

from benchmarks.papers.bench import Bench
from benchmarks.papers.page import Claim, Section, beats, percent, prose, table
from benchmarks.papers.sweeps import PAIR
from brogue.lab.features import Source
from brogue.lab.workers import Workers
from brogue.methods.registry import METHODS, default_features

REPEATS = 4
COMBINED = ("forest+lstm", "gmm+vq+hmm@accuracy", "gmm@by=sex", "hmm@evolve")


def every_method(data: Path, workers: Workers) -> Section:
    bench = Bench(data, workers)
    results = {
        method: [
            protocol(method, Source(default_features(method)), PAIR, REPEATS)
            for protocol in (bench.halves, bench.shuffled)
        ]
        for method in (*METHODS, *COMBINED)
    }
    rows = (
        [f"`{method}`", f"`{default_features(method)}`", *(percent(r.accuracy) for r in both)]
        for method, both in results.items()
    )
    chances = [shuffled.accuracy for _, shuffled in results.values()]
    above = sum(interval.low > 0.5 for interval in chances)
    mean = 100 * sum(interval.value for interval in chances) / len(chances)
    claims = [
        beats("Predicting sex first helps", results["gmm@by=sex"][0].minus(results["gmm"][0])),
        beats("Evolving the sizes helps", results["hmm@evolve"][0].minus(results["hmm"][0])),
        Claim(
            "Control: shuffled labels give chance",
            f"mean {mean:.1f}; {above} of {len(chances)} intervals lie above 50",
            "Look into it" if above else "Holds",
        ),
    ]
    text = f"""Arabic against American, {REPEATS} repeats. The last column deals the labels to
        the speakers at random, and should be 50."""
    header = ["Method", "Features", "True labels", "Shuffled labels"]
    return Section("Every method, and the control", [prose(text), table(header, rows)], claims)
