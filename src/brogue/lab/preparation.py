"""From a corpus's path to checked recordings, with every problem named before any training."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from brogue.audio.clip import Audio
from brogue.corpus import checks
from brogue.corpus.checks import Probe, Problem
from brogue.corpus.layouts import read_corpus
from brogue.corpus.manifest import Recording
from brogue.corpus.selection import labels_of, select
from brogue.corpus.sound import content_key, rows_by_file
from brogue.errors import BrogueError
from brogue.hearing.bandwidth import band_energies, channel_name
from brogue.hearing.mel import power_spectrum
from brogue.lab.settings import Settings
from brogue.lab.workers import Workers
from brogue.modelfiles.cache import cache_folder, replacing

# What trains: any row in turn, the rows of the split's training side, or none (an evaluation).
Training = Literal["all", "split", "none"]

PROBLEMS_SHOWN = 30  # a screenful
BANDWIDTH_SECONDS = 30  # of a recording are plenty to tell a telephone by
IDENTIFYING_COLUMNS = {"path", "speaker", "text"}


class CorpusError(BrogueError):
    """Its message sums up `problems`, each of which has a line of its own."""

    def __init__(self, path: Path, problems: Sequence[Problem]) -> None:
        self.problems = tuple(problems)
        lines = [f"  - {problem.message}" for problem in problems[:PROBLEMS_SHOWN]]
        lines += [f"  - and {len(problems) - len(lines)} more"] * (len(problems) > len(lines))
        count = "a problem" if len(problems) == 1 else f"{len(problems)} problems"
        summary = f"{path} has {count}. Mend the corpus, or leave those rows out with --skip-bad."
        super().__init__("\n".join([summary, *lines]))


@dataclass(frozen=True)
class Corpus:
    """Recordings fit for an experiment. `cautions` belong beside any figure measured on them."""

    path: Path
    recordings: tuple[Recording, ...]
    probes: tuple[Probe, ...]
    cautions: tuple[str, ...]

    @property
    def facts(self) -> dict[str, list[str]]:
        """The columns that describe a recording, without those that only identify it."""
        names = {name for each in self.recordings for name in each.columns} - IDENTIFYING_COLUMNS
        return {n: [each.columns.get(n, "") for each in self.recordings] for n in sorted(names)}

    def without(self, problems: Sequence[Problem], skip_bad: bool) -> Corpus:
        """Refuse the problems, or with `skip_bad` leave their rows out and say so."""
        if problems and not skip_bad:
            raise CorpusError(self.path, problems)
        bad = {row for problem in problems for row in problem.rows}
        kept = self.only([row for row in range(len(self.recordings)) if row not in bad])
        return kept.cautioned(*(f"Left out {problem.message}" for problem in problems))

    def only(self, rows: Sequence[int]) -> Corpus:
        recordings, probes = (self.recordings[r] for r in rows), (self.probes[r] for r in rows)
        return Corpus(self.path, tuple(recordings), tuple(probes), self.cautions)

    def cautioned(self, *more: str) -> Corpus:
        return Corpus(self.path, self.recordings, self.probes, (*self.cautions, *more))


def prepare_corpus(
    path: Path,
    settings: Settings,
    workers: Workers,
    training: Training = "all",
    test_side: bool = False,
) -> Corpus:
    """With `test_side`, only a split's test rows are used, unless the selection picks a split."""
    selection, skip_bad, listed = settings.selection, settings.skip_bad, read_corpus(path)
    if test_side and "split" not in dict(selection.where):
        listed = [each for each in listed if checks.is_test(each)] or listed
    recordings = select(listed, selection)
    corpus = Corpus(path, tuple(recordings), tuple(_probes(recordings, workers)), ())
    problems = list(checks.file_problems(recordings, corpus.probes))
    overlap = list(checks.speakers_on_both_sides(recordings))
    if training == "split":
        problems += overlap
    elif training == "all":
        corpus = corpus.cautioned(*(f"The split is not used, but has {p.message}" for p in overlap))
    if not skip_bad:
        problems += _lonely_classes(corpus, training)
    corpus = with_trainable_classes(corpus.without(problems, skip_bad), training, skip_bad)
    if unlabelled := sum(not each.columns.get(selection.label.lower()) for each in listed):
        corpus = corpus.cautioned(f"Rows without a value for {selection.label}: {unlabelled}.")
    if not settings.line:
        corpus = corpus.cautioned(*checks.bandwidth_cautions(corpus.recordings, corpus.probes))
    return corpus.cautioned(*checks.cautions(corpus.recordings))


def with_trainable_classes(corpus: Corpus, training: Training, skip_bad: bool) -> Corpus:
    """To be checked again whenever rows have been left out."""
    corpus = corpus.without(_lonely_classes(corpus, training), skip_bad)
    labels = set(labels_of(corpus.recordings[row] for row in _training_rows(corpus, training)))
    if not corpus.recordings:
        raise BrogueError(f"{corpus.path} has no usable recording. Run without --skip-bad for why.")
    if training != "none" and len(labels) < 2:
        raise BrogueError(
            f"training needs two classes with two speakers each, and {corpus.path} gives "
            f"{'only ' + labels.pop() if labels else 'no training rows'}. Add or choose more; "
            "if the labels are in a table, give that file as the corpus."
        )
    return corpus


def _training_rows(corpus: Corpus, training: Training) -> list[int]:
    rows = enumerate(corpus.recordings if training != "none" else ())
    return [row for row, each in rows if training == "all" or checks.is_training(each)]


def _lonely_classes(corpus: Corpus, training: Training) -> list[Problem]:
    return list(checks.one_speaker_classes(corpus.recordings, _training_rows(corpus, training)))


def _probes(recordings: Sequence[Recording], workers: Workers) -> list[Probe]:
    """Sound recordings are remembered by content, so that a second run decodes none."""
    probes = {row: found for row, each in enumerate(recordings) if (found := _remembered(each))}
    groups = [rows for rows in rows_by_file(recordings) if not all(r in probes for r in rows)]
    jobs = [[recordings[row] for row in rows] for rows in groups]
    for rows, results in zip(groups, workers.map("Checking audio", _probe, jobs), strict=True):
        probes.update(zip(rows, results, strict=True))
    return [probes[row] for row in range(len(recordings))]


def _probe_file(recording: Recording) -> Path:
    key = content_key(recording)
    return cache_folder() / "lab" / "probes" / key[:2] / f"{key[2:34]}.json"


def _remembered(recording: Recording) -> Probe | None:
    if not recording.exists:
        return Probe(fault="missing")
    try:
        return Probe(**json.loads(_probe_file(recording).read_bytes()))
    except BrogueError, OSError, ValueError:
        return None


def _is_telephone(audio: Audio) -> bool:
    power = power_spectrum(audio.excerpt(0, BANDWIDTH_SECONDS).samples)
    return bool(power.any()) and channel_name(band_energies(power)) == "telephone"


def _probe(recordings: list[Recording]) -> list[Probe]:
    probes = [checks.probe(each, _is_telephone) for each in recordings]
    for recording, found in zip(recordings, probes, strict=True):
        if not found.fault:
            with replacing(_probe_file(recording)) as partial:
                partial.write_text(json.dumps(asdict(found)))
    return probes
