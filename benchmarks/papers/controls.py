"""Every method at its defaults, beside the control in which labels are dealt at random."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.papers.bench import TRAINED, Bench, halved
from benchmarks.papers.page import Claim, Section, beats, percent, prose, table
from benchmarks.papers.sweeps import PAIR
from brogue.lab.features import Source
from brogue.lab.material import Material
from brogue.lab.trials import Trial
from brogue.lab.workers import Workers
from brogue.methods.registry import METHODS, default_features

REPEATS = 2
TESTED = 24  # speakers of each accent; testing more costs less than training again
LUCKY_INTERVALS = 2  # of these 26 may lie above chance; luck gives more 3% of the time
TWO_STAGE, EVOLVED = "gmm@by=sex", "hmm@evolve:generations=1"
EVERY_METHOD = (*METHODS, "gmm+vq+rbf@majority", TWO_STAGE, EVOLVED)


def trials(method: str, true: Material, shuffle: bool) -> list[Trial]:
    found = []
    for seed in range(REPEATS):
        dealt = np.random.default_rng([1, seed]).permutation(true.labels).tolist()
        material = replace(true, labels=dealt) if shuffle else true
        found.append(Trial(method, seed, material, halved(material, seed, TESTED)))
    return found


def every_method(data: Path, workers: Workers) -> Section:
    bench = Bench(data, workers)
    materials = {m: bench.material(Source(default_features(m)), PAIR) for m in EVERY_METHOD}
    columns = [
        bench.scored(title, [trials(*each, shuffle) for each in materials.items()])
        for title, shuffle in (("True labels", False), ("Shuffled labels", True))
    ]
    results = {method: both for method, *both in zip(EVERY_METHOD, *columns, strict=True)}
    rows = (
        [f"`{method}`", f"`{default_features(method)}`", *(percent(r.accuracy) for r in both)]
        for method, both in results.items()
    )
    chances = [shuffled.accuracy for _, shuffled in results.values()]
    above = sum(interval.low > 0.5 for interval in chances)
    mean = 100 * sum(interval.value for interval in chances) / len(chances)
    claims = [
        beats("Predicting sex first helps", results[TWO_STAGE][0].minus(results["gmm"][0])),
        beats("Evolving the sizes helps", results[EVOLVED][0].minus(results["hmm"][0])),
        Claim(
            "Control: shuffled labels give chance",
            f"mean {mean:.1f}; {above} of {len(chances)} intervals lie above 50",
            "Holds" if above <= LUCKY_INTERVALS else "Fails",
        ),
    ]
    text = f"""Arabic against American, in {REPEATS} repeats that train on {TRAINED} speakers of
        each and test on {TESTED} others. The last column deals the labels to the speakers at
        random, and should be 50. By luck alone, one interval in forty lies above it. Predicting sex
        first leaves about four speakers for each model, and `trajectories` hides much of it."""
    header = ["Method", "Features", "True labels", "Shuffled labels"]
    return Section("Every method, and the control", [prose(text), table(header, rows)], claims)
