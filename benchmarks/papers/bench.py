"""Speakers, draws and scored trials: what every experiment is made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from brogue.corpus.folds import Fold
from brogue.corpus.selection import Selection, labels_of, voices_of
from brogue.errors import BrogueError
from brogue.lab.answers import Answers
from brogue.lab.features import Source, frame_files
from brogue.lab.intervals import Interval, balanced_accuracy_difference, balanced_accuracy_interval
from brogue.lab.material import WHOLE, Material
from brogue.lab.preparation import prepare_corpus
from brogue.lab.protocols import Division
from brogue.lab.settings import Settings
from brogue.lab.trials import Trial, outcome_of, run_trials
from brogue.lab.workers import Workers

DRAWN_SPEAKERS = 16  # of each accent, as in the thesis
POOL = 60  # speakers of each accent at most, which bounds the encoder's work
RIVALS = ("american", "mandarin", "russian")  # of Arabic


@dataclass(frozen=True)
class Result:
    """One entry per decision, over all the divisions. Intervals resample speakers."""

    rows: np.ndarray
    truth: np.ndarray
    scores: np.ndarray
    speakers: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "Result":
        return Result(*(array[chosen] for array in vars(self).values()))

    @property
    def accuracy(self) -> Interval:
        return balanced_accuracy_interval(self.truth, self.scores.argmax(axis=1), self.speakers)

    def minus(self, other: "Result") -> Interval:
        """Paired: the same seeds give the same draws."""
        if not np.array_equal(self.rows, other.rows):
            raise ValueError("these results are not of the same draws")
        answers = self.scores.argmax(axis=1), other.scores.argmax(axis=1)
        return balanced_accuracy_difference(self.truth, *answers, self.speakers)


def joined(results: Iterable[Result]) -> Result:
    return Result(*map(np.concatenate, zip(*(vars(one).values() for one in results), strict=True)))


class Bench:
    """Up to `speakers` speakers of each of some accents, from both sides of the corpus's split."""

    def __init__(
        self,
        data: Path,
        workers: Workers,
        accents: Sequence[str] = ("arabic", *RIVALS),
        speakers: int = POOL,
    ) -> None:
        wanted = Settings(Selection(accents=tuple(accents), speakers=speakers))
        self.corpus = prepare_corpus(data / "saa" / "manifest.csv", wanted, workers)
        self.workers = workers

    def materials(self, sources: Sequence[Source], accents: Sequence[str] = ()) -> list[Material]:
        """Asking for several sources at once shares the decoding and the encoder's pass."""
        rows = [
            n for n, r in enumerate(self.corpus.recordings) if r.accent in (accents or [r.accent])
        ]
        corpus = self.corpus.only(rows)
        files = frame_files(corpus.recordings, sources, self.workers)
        labels, voices = labels_of(corpus.recordings), voices_of(corpus.recordings)
        return [Material(s, {WHOLE: files[s]}, labels, voices, corpus.facts) for s in sources]

    def material(self, source: Source, accents: Sequence[str] = ()) -> Material:
        return self.materials([source], accents)[0]

    def scored(self, trials: Sequence[Trial]) -> Result:
        title = f"{trials[0].method} on {trials[0].material.source.features}"
        if fault := next(filter(None, run_trials(title, trials, self.workers)), None):
            raise BrogueError(f"{title}: {fault}")
        return joined(_result(outcome_of(trial).answers, trial.material) for trial in trials)

    def run(self, method: str, material: Material, divisions: Sequence[Division]) -> Result:
        return self.scored([Trial(method, n, material, cut) for n, cut in enumerate(divisions)])

    def halves(self, method: str, source: Source, accents: Sequence[str], repeats: int) -> Result:
        """The thesis's protocol: draw speakers, train on half of them, and test on the rest."""
        material = self.material(source, accents)
        return self.run(method, material, [halved(material, n) for n in range(repeats)])

    def shuffled(self, method: str, source: Source, accents: Sequence[str], repeats: int) -> Result:
        """The same, with the labels dealt to the speakers anew in each repeat."""
        true, trials = self.material(source, accents), []
        for n in range(repeats):
            dealt = np.random.default_rng([1, n]).permutation(true.labels).tolist()
            material = replace(true, labels=dealt)
            trials.append(Trial(method, n, material, halved(material, n)))
        return self.scored(trials)


def drawn(material: Material, seed: int) -> np.ndarray:
    """Rows (accents, DRAWN_SPEAKERS). The Archive has one recording of each speaker."""
    labels, random = np.array(material.labels), np.random.default_rng(seed)
    groups = (np.flatnonzero(labels == label) for label in np.unique(labels))
    return np.array([random.choice(rows, DRAWN_SPEAKERS, replace=False) for rows in groups])


def halved(material: Material, seed: int) -> Division:
    halves = np.split(drawn(material, seed), 2, axis=1)
    return Division(Fold(*(np.sort(half, axis=None) for half in halves)))


def _result(answers: Answers, material: Material) -> Result:
    truth = np.unique(material.labels, return_inverse=True)[1]
    rows = answers.rows
    return Result(rows, truth[rows], answers.scores, np.array(material.voices)[rows])
