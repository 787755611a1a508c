"""Bird et al.'s classifiers, size sweeps and votes, under frame folds and under speaker folds."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.papers.bench import Bench, Result, trials_of
from benchmarks.papers.page import Section, beats, percent, prose, reaches, table
from brogue.lab.features import Source
from brogue.lab.protocols import FRAME_FOLDS, Part, divide
from brogue.lab.workers import Workers
from brogue.methods.arrays import softmax
from brogue.methods.voting import Rule, vote

# Two native and two Iberian-language groups, for Bird's two English and two Mexican places.
ACCENTS = ("american", "british", "portuguese", "spanish")
SPEAKERS, SECONDS = 15, 5.0  # about Bird's 30,000 frames, all of the same few words
SPEAKER_FOLDS = 3
TESTED_FOLDS = 1  # of the ten frame folds; 3,000 frames leave the speakers as the main uncertainty
FOREST, DENSE, LSTM = "forest:bag=30000", "dense:epochs=40:noise=0", "lstm:epochs=40:noise=0"
PUBLISHED = {
    **dict.fromkeys(["naive-bayes", "bayes-net", "logistic", "svm", "random-tree", "j48"], ""),
    **{FOREST: "89.72", "knn": "90.76", DENSE: "91.55"},
    **{f"hmm-bird:states={states}": "" for states in (25, 50, 100, 150)},
    "hmm-bird": "89.65",
    **{f"{LSTM}:units={units}": "" for units in (25, 50, 100)},
    LSTM: "92.01",
}
VOTES = {"forest+lstm": (FOREST, LSTM), "forest+knn+lstm": (FOREST, "knn", LSTM)}
RULES: tuple[Rule, ...] = ("mean", "product", "majority", "minimum", "maximum", "confidence")
PUBLISHED_VOTES = {"forest+lstm@mean": "94.74", "forest+lstm@product": "94.73"}


def voted(members: list[Result], rule: Rule) -> Result:
    """Votes are taken from the members' saved scores, so that nothing is trained twice."""
    probabilities = softmax(np.array([member.scores for member in members]))
    return replace(members[0], scores=vote(probabilities, rule, np.ones(len(members))))


def classifiers(data: Path, workers: Workers) -> Section:
    bench = Bench(data, workers, ACCENTS, SPEAKERS)
    material = bench.material(Source("bird26", first_seconds=SECONDS))
    recordings, every_frame = bench.corpus.recordings, Part("share")
    by_frame = divide("frame-folds", recordings, None, 0)[:TESTED_FOLDS]
    by_recording = divide("speaker-folds", recordings, SPEAKER_FOLDS, 0)
    by_speaker = [replace(cut, test_part=every_frame) for cut in by_recording]
    columns = [
        bench.scored(title, [trials_of(method, material, cuts) for method in PUBLISHED])
        for title, cuts in (("Frame folds", by_frame), ("Speaker folds", by_speaker))
    ]
    results = {method: both for method, *both in zip(PUBLISHED, *columns, strict=True)}
    for name, members in VOTES.items():
        for rule in RULES:
            results[f"{name}@{rule}"] = [
                voted([results[m][n] for m in members], rule) for n in (0, 1)
            ]
    published = PUBLISHED | PUBLISHED_VOTES
    rows = (
        [f"`{method}`", published.get(method, ""), *(percent(result.accuracy) for result in both)]
        for method, both in results.items()
    )
    ensemble, claims = results["forest+lstm@mean"], []
    for n, folds in enumerate(("frame folds", "speaker folds")):
        better = max(results[FOREST][n], results[LSTM][n], key=lambda one: one.accuracy.value)
        sizes = results["hmm-bird"][n].minus(results["hmm-bird:states=25"][n])
        claims += [
            reaches(f"`forest+lstm` scores 94.74 ({folds})", [ensemble[n].accuracy], [94.74]),
            beats(f"That vote beats its better member ({folds})", ensemble[n].minus(better)),
            beats(f"200 HMM states beat 25 ({folds})", sizes),
        ]
    text = f"""Bird's recordings are not available. This uses the first {SECONDS:g} s of speech of
        {SPEAKERS} speakers each of {", ".join(a.title() for a in ACCENTS)}, as `bird26`
        ({len(ensemble[1].rows):,} frames). Every figure counts single frames, and chance is 25.
        **Frame folds are leaky:** a test frame's neighbours are in training, and the HMM and LSTM
        also see earlier test frames of the same recording. The figures cover {TESTED_FOLDS} of
        {FRAME_FOLDS} frame folds, and all {SPEAKER_FOLDS} speaker folds. The networks train for 40
        epochs, where Bird's dense one had 1,000. `hmm-bird` has 200 states and `lstm` 75 units
        unless stated. The paper's table has lost its header in our copy, so the forest's figure
        is inferred and six others (58.29 to 86.19) cannot be placed."""
    header = ["Method", "Published", "Frame folds (leaky)", "Speaker folds"]
    return Section("Bird's classifiers and votes", [prose(text), table(header, rows)], claims)
