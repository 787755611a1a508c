"""The thesis's sweeps, its stages one at a time, and its speaker-dependent protocol."""

from collections.abc import Iterable
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.papers.bench import Bench, Result, drawn, halved, trials_of
from benchmarks.papers.page import Claim, Section, beats, percent, points, prose, table
from benchmarks.papers.pairs import FEWER, OURS, PAIRS, THEIRS, Run
from brogue.corpus.folds import Fold
from brogue.lab.features import Source, load_frames
from brogue.lab.intervals import bootstrap
from brogue.lab.material import WHOLE, Material
from brogue.lab.protocols import Division, Part
from brogue.lab.workers import Workers
from brogue.methods.arrays import sample_rows
from brogue.methods.genetic_kmeans import genetic_kmeans
from brogue.methods.gmm import SEARCH_FRAMES
from brogue.methods.kmeans import kmeans
from brogue.methods.lloyd import Lloyd
from brogue.methods.nses import NsesOptions, nses_front

PAIR = PAIRS[0]
FEATURES = ("mfcc12", "mfcc13", "mfcc25", THEIRS, "mfcc39-pitch", "bird26", OURS)
# Tables 5.1 to 5.4, on two dialects of TIMIT.
SIZES = {
    **{f"gmm:components={n}": s for n, s in {4: 65, 8: 65, 16: 60, 32: 60, 64: 55}.items()},
    **{f"hmm:components={n}": s for n, s in {2: 67.5, 4: 65, 6: 65, 8: 57.5}.items()},
    "hmm:states=4:components=6": 55,
    **{f"vq:codewords={n}": s for n, s in {32: 47.5, 64: 60, 128: 57.5, 256: 52.5}.items()},
    **{f"rbf:units={n}": s for n, s in {30: 60, 60: 52.5, 90: 47.5, 100: 65}.items()},
}
# Table 5.12, on three dialects of TIMIT.
SPEAKER_DEPENDENT = {"fcca": 89.32, "gmm": 85.76, "hmm": 84.79, "vq": 70.0, "rbf": 65.0}
DEPENDENT_REPEATS = 4
ON_PAIR = f"Arabic against American, {FEWER} repeats."


def on_pair(
    bench: Bench, methods: Iterable[str], features: Iterable[str] = (THEIRS, OURS)
) -> dict[Run, Result]:
    runs = list(product(methods, features))
    results = bench.halves([(method, Source(name)) for method, name in runs], PAIR, FEWER)
    return dict(zip(runs, results, strict=True))


def features_and_sizes(data: Path, workers: Workers) -> Section:
    bench = Bench(data, workers)
    by_features = {name: result for (_, name), result in on_pair(bench, ["gmm"], FEATURES).items()}
    by_size = on_pair(bench, SIZES)
    sizes = [
        [f"`{method}`", published, *(percent(by_size[method, f].accuracy) for f in (THEIRS, OURS))]
        for method, published in SIZES.items()
    ]
    parts = [
        prose(f"{ON_PAIR} The thesis's four sets also hold energy and three formants."),
        table(
            ["Features", "`gmm`"], ([f"`{n}`", percent(r.accuracy)] for n, r in by_features.items())
        ),
        prose("The published column is for two dialects of TIMIT, so only its shape compares."),
        table(["Method", "Published", f"`{THEIRS}`", f"`{OURS}`"], sizes),
    ]
    gap = by_features[THEIRS].minus(by_features["mfcc12"])
    return Section("Features and sizes", parts, [beats("39 MFCCs beat 12", gap)])


def variations(job: tuple[Material, int]) -> list[float]:
    """Total squared distance by plain, genetic and NSES k-means, at NSES's largest K."""
    material, seed = job
    random = np.random.default_rng(seed)
    files = [material.files[WHOLE][row] for row in drawn(material, seed)[0]]
    frames = sample_rows([load_frames(file) for file in files], SEARCH_FRAMES, random)
    found = nses_front(frames, NsesOptions(), random)[-1].centroids
    count = len(found)
    starts = kmeans(frames, count, random), genetic_kmeans(frames, count, 10, 30, random), found
    return [Lloyd(frames)(start, 0)[1] for start in starts]


def stages(data: Path, workers: Workers) -> Section:
    bench = Bench(data, workers)
    methods = ("gmm", "genetic", "nses", "dml", "dml:rank=1", "lda", "fcm")
    results = on_pair(bench, methods)
    rows = ([f"`{m}`", *(percent(results[m, f].accuracy) for f in (THEIRS, OURS))] for m in methods)
    claims = [
        beats(f"{statement} (on `{THEIRS}`)", results[one, THEIRS].minus(results[other, THEIRS]))
        for statement, one, other in (
            ("NSES classifies better than plain k-means", "nses", "gmm"),
            ("NSES classifies better than genetic k-means", "nses", "genetic"),
            ("The learnt metric beats LDA", "dml", "lda"),
        )
    ]
    jobs = [(bench.material(Source(OURS), PAIR), seed) for seed in range(FEWER)]
    spread = np.array(workers.map("Clustering", variations, jobs))
    for column, rival in enumerate(("plain", "genetic")):
        savings = 1 - spread[:, 2] / spread[:, column]
        saved = bootstrap(lambda draws, savings=savings: savings[draws].mean(), range(FEWER))
        statement = f"NSES finds tighter clusters than {rival} k-means"
        claims.append(Claim(statement, f"{points(saved)}% tighter", beats("", saved).verdict))
    text = f"""{ON_PAIR} `gmm`, `genetic`, `nses` and `fcm` differ only in how the mixtures start.
        `dml`, at rank 1 too, and `lda` project the frames first. `{OURS}` standardises each
        recording, which removes the mean shift that LDA looks for. Tightness, in the claims above,
        is within-cluster variation on {SEARCH_FRAMES:,} frames at an equal number of clusters."""
    header = ["Method", f"`{THEIRS}`", f"`{OURS}`"]
    return Section("Each stage alone", [prose(text), table(header, rows)], claims)


def speaker_dependent(data: Path, workers: Workers) -> Section:
    bench = Bench(data, workers)
    material = bench.material(Source(THEIRS), PAIR)
    strangers = [halved(material, seed) for seed in range(DEPENDENT_REPEATS)]
    everyone = [np.union1d(cut.rows.train, cut.rows.test) for cut in strangers]
    known = [Division(Fold(r, r), Part("first-half"), Part("second-half")) for r in everyone]
    results = {
        method: bench.scored(method, [trials_of(method, material, c) for c in (known, strangers)])
        for method in SPEAKER_DEPENDENT
    }
    rows = (
        [f"`{method}`", published, *(percent(result.accuracy) for result in results[method])]
        for method, published in SPEAKER_DEPENDENT.items()
    )
    text = f"""**Leaky:** each recording's first half trains and its second half tests, so knowing
        the voice is enough. Arabic against American on `{THEIRS}`, {DEPENDENT_REPEATS} repeats,
        with about as much training speech in both columns."""
    header = ["Method", "Published, TIMIT", "Speaker-dependent", "Unseen speakers"]
    gap = results["fcca"][0].minus(results["gmm"][0])
    claims = [beats("`fcca` beats `gmm`, speaker-dependent", gap)]
    return Section("Speaker-dependent", [prose(text), table(header, rows)], claims)
