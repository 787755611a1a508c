"""Speakers, draws and scored trials: what every experiment is made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from brogue.corpus.folds import Fold
from brogue.corpus.selection import Selection, labels_of, voices_of
from brogue.errors import BrogueError
from brogue.lab.features import Source, frame_files
from brogue.lab.intervals import Interval, balanced_accuracy_difference, balanced_accuracy_interval
from brogue.lab.material import WHOLE, Material
from brogue.lab.preparation import prepare_corpus
from brogue.lab.protocols import Division
from brogue.lab.settings import Settings
from brogue.lab.trials import Trial, outcome_of, run_trials
from brogue.lab.workers import Workers

DRAWN_SPEAKERS = 16  # of each accent, as in the thesis
TRAINED = DRAWN_SPEAKERS // 2
POOL = 60  # speakers of each accent at most, which bounds the encoder's work
RIVALS = ("american", "mandarin", "russian")  # of Arabic


@dataclass(frozen=True)
class Result:
    """One entry per decision, over all the divisions. Intervals resample speakers."""

    rows: np.ndarray
    truth: np.ndarray
    scores: np.ndarray
    speakers: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> Result:
        return Result(*(array[chosen] for array in vars(self).values()))

    @property
    def accuracy(self) -> Interval:
        return balanced_accuracy_interval(self.truth, self.scores.argmax(axis=1), self.speakers)

    def minus(self, other: Result) -> Interval:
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

    def scored(self, title: str, groups: Sequence[Sequence[Trial]]) -> list[Result]:
        """A result for each group. Running many together keeps every worker busy."""
        trials = [trial for group in groups for trial in group]
        for trial, fault in zip(trials, run_trials(title, trials, self.workers), strict=True):
            if fault:
                raise BrogueError(f"{trial.method}: {fault}")
        return [joined(map(_result, group)) for group in groups]

    def halves(
        self, runs: Sequence[tuple[str, Source]], accents: Sequence[str], repeats: int
    ) -> list[Result]:
        """The thesis's protocol: draw speakers, train on half of them, and test on the rest."""
        sources = list(dict.fromkeys(source for _, source in runs))
        materials = dict(zip(sources, self.materials(sources, accents), strict=True))
        divisions = [halved(materials[sources[0]], seed) for seed in range(repeats)]
        groups = [trials_of(method, materials[source], divisions) for method, source in runs]
        return self.scored(" against ".join(accents).capitalize(), groups)


def trials_of(method: str, material: Material, divisions: Sequence[Division]) -> list[Trial]:
    return [Trial(method, seed, material, cut) for seed, cut in enumerate(divisions)]


def drawn(material: Material, seed: int, count: int = DRAWN_SPEAKERS) -> np.ndarray:
    """Rows (accents, count). The Archive has one recording of each speaker."""
    labels, random = np.array(material.labels), np.random.default_rng(seed)
    groups = (np.flatnonzero(labels == label) for label in np.unique(labels))
    return np.array([random.choice(rows, count, replace=False) for rows in groups])


def halved(material: Material, seed: int, tested: int = TRAINED) -> Division:
    sides = np.split(drawn(material, seed, TRAINED + tested), [TRAINED], axis=1)
    return Division(Fold(*(np.sort(side, axis=None) for side in sides)))


def _result(trial: Trial) -> Result:
    answers, material = outcome_of(trial).answers, trial.material
    truth = np.unique(material.labels, return_inverse=True)[1]
    rows = answers.rows
    return Result(rows, truth[rows], answers.scores, np.array(material.voices)[rows])
