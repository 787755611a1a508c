"""The ways to divide a corpus into training and test. Two of them leak, and say so."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from brogue.corpus.checks import is_training
from brogue.corpus.folds import Fold, leave_one_speaker_out, speaker_folds, speakers_by_label
from brogue.corpus.manifest import Recording
from brogue.corpus.selection import labels_of, listed, voices_of
from brogue.errors import BrogueError

SPEAKER_FOLDS = 5  # as in the thesis
FRAME_FOLDS = 10  # as in Bird et al.
INNER_FOLDS = 3  # each costs a fit per candidate and outer fold


@dataclass(frozen=True)
class Protocol:
    """`leak` is the warning that goes with every figure, or None if test speakers are unseen."""

    name: str
    summary: str
    leak: str | None = None


PROTOCOLS = {
    protocol.name: protocol
    for protocol in (
        Protocol("speaker-folds", "cross-validation on unseen speakers"),
        Protocol("leave-one-speaker-out", "each speaker tested by a model of all the others"),
        Protocol("split", "the corpus's own split, on unseen speakers"),
        Protocol(
            "speaker-dependent",
            "each recording's first half against its second",
            "Leaky: every test speaker is in training too, so knowing the voice is enough. "
            "These figures say nothing about new speakers.",
        ),
        Protocol(
            "frame-folds",
            "cross-validation on single frames",
            "Leaky: each test frame's neighbours are in training, so knowing the voice or the "
            "microphone is enough. These figures count frames, and say nothing about new speakers.",
        ),
    )
}


@dataclass(frozen=True)
class Part:
    """Which of a recording's frames. A `share` is one of `shares` random ones."""

    kind: Literal["all", "first-half", "second-half", "share", "other-shares"] = "all"
    share: int = 0
    shares: int = 1
    seed: int = 0

    def of(self, frames: np.ndarray, row: int) -> np.ndarray:
        if self.kind == "all":
            return frames
        if self.kind in ("first-half", "second-half"):
            return np.array_split(frames, 2)[self.kind == "second-half"]
        shares = np.random.default_rng([self.seed, row]).permutation(len(frames)) % self.shares
        return frames[(shares == self.share) == (self.kind == "share")]


@dataclass(frozen=True)
class Division:
    """One model's training and test material."""

    rows: Fold
    train_part: Part = Part()
    test_part: Part = Part()

    @property
    def scores_frames(self) -> bool:
        return self.test_part.kind == "share"


def divide(
    protocol: str, recordings: Sequence[Recording], folds: int | None, seed: int
) -> list[Division]:
    labels, voices = labels_of(recordings), voices_of(recordings)
    everything = Fold(np.arange(len(recordings)), np.arange(len(recordings)))
    match protocol:
        case "speaker-folds":
            return [
                Division(f) for f in speaker_folds(labels, voices, folds or SPEAKER_FOLDS, seed)
            ]
        case "leave-one-speaker-out":
            return [Division(fold) for fold in leave_one_speaker_out(voices)]
        case "split":
            return [Division(_own_split(recordings))]
        case "speaker-dependent":
            return [Division(everything, Part("first-half"), Part("second-half"))]
        case "frame-folds":
            count = folds or FRAME_FOLDS
            return [
                Division(
                    everything, Part("other-shares", n, count, seed), Part("share", n, count, seed)
                )
                for n in range(count)
            ]
    raise BrogueError(f"there is no protocol '{protocol}'. Choose from {', '.join(PROTOCOLS)}.")


def inner_divisions(
    outer: Division, recordings: Sequence[Recording], seed: int, count: int = INNER_FOLDS
) -> list[Division]:
    """Speaker folds within an outer division's training material, which see none of its test.

    A class's only speaker always trains. If every class has just one, there are no folds.
    """
    rows = outer.rows.train
    labels, voices = (np.array(of(recordings))[rows] for of in (labels_of, voices_of))
    members = speakers_by_label(labels, voices).values()
    spared = np.isin(voices, [group[0] for group in members if len(group) == 1])
    if spared.all():
        return []
    rest = rows[~spared]
    return [
        Division(Fold(np.setdiff1d(rows, rest[f.test]), rest[f.test]), *[outer.train_part] * 2)
        for f in speaker_folds(labels[~spared], voices[~spared], count, seed)
    ]


def _own_split(recordings: Sequence[Recording]) -> Fold:
    train = np.flatnonzero([is_training(each) for each in recordings])
    test = np.flatnonzero([(each.split or "").startswith("test") for each in recordings])
    if not len(train) or not len(test):
        raise BrogueError(
            "the split protocol needs both 'train' and 'test' rows. Add a split column, "
            "or use --protocol speaker-folds."
        )
    labels = np.array(labels_of(recordings))
    if untrained := sorted(set(labels[test]) - set(labels[train])):
        raise BrogueError(
            f"no training row has the label {listed(untrained)}. Choose the others with --accents."
        )
    return Fold(train, test)
