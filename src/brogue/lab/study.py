"""The results of an experiment, which the terminal, JSON and the report all render."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from brogue.audio.telephone import Line
from brogue.corpus.selection import labels_of, voices_of
from brogue.lab import metrics
from brogue.lab.intervals import (
    Interval,
    balanced_accuracy_interval,
    balanced_accuracy_lead,
    bootstrap,
)
from brogue.lab.material import WHOLE, Material
from brogue.lab.preparation import Corpus
from brogue.lab.protocols import Protocol
from brogue.lab.validation import HeldOut

CALIBRATION_RESAMPLES = 400  # each draw goes over every row, and there may be a million
SHUFFLED_NOTICE = "Control: labels are shuffled between speakers, so scores should be at chance."


@dataclass(frozen=True)
class Decisions:
    """One method's answers about one length of speech, beside the truth."""

    rows: np.ndarray
    voices: np.ndarray
    truth: np.ndarray  # indices into the classes
    probabilities: np.ndarray
    sure: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> Decisions:
        return Decisions(*(array[chosen] for array in vars(self).values()))

    @property
    def predicted(self) -> np.ndarray:
        return self.probabilities.argmax(axis=1)

    @property
    def right(self) -> np.ndarray:
        return self.predicted == self.truth

    @property
    def recording_count(self) -> int:
        return len(np.unique(self.rows))

    @property
    def speaker_count(self) -> int:
        return len(np.unique(self.voices))

    def accuracy(self) -> Interval:
        return balanced_accuracy_interval(self.truth, self.predicted, self.voices)

    def calibration_inputs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Confidence, rightness and weights. Calibration takes every class as equally likely."""
        return self.probabilities.max(axis=1), self.right, metrics.balancing_weights(self.truth)


@dataclass(frozen=True)
class Assessment:
    """`title` tells it from the study's others. Times are the processor's, on one thread."""

    title: str
    method: str
    features: str
    classes: list[str]
    corpus: Corpus
    held_out: HeldOut
    material: Material
    train_seconds: float | None = None  # the folds' median, which leaves out loading libraries
    settings: tuple[str, ...] = ()  # what tuning chose in each fold
    views: Mapping[str, np.ndarray] = field(default_factory=dict)

    def decisions(self, length: float = WHOLE) -> Decisions:
        place = {label: index for index, label in enumerate(self.classes)}
        truth = np.array([place[label] for label in labels_of(self.corpus.recordings)])
        voices = np.unique(voices_of(self.corpus.recordings), return_inverse=True)[1]
        rows, held = self.held_out.answers.rows, self.held_out
        every = Decisions(rows, voices[rows], truth[rows], held.probabilities, held.sure)
        return every[held.answers.lengths == length]

    @cached_property
    def whole(self) -> Decisions:
        return self.decisions()

    @cached_property
    def accuracy(self) -> Interval:
        return self.whole.accuracy()

    @cached_property
    def by_seconds(self) -> dict[float, Interval]:
        """Accuracy on each recording's first so many seconds of speech."""
        lengths = sorted(set(self.held_out.answers.lengths.tolist()) - {WHOLE})
        return {length: self.decisions(length).accuracy() for length in lengths}

    @cached_property
    def calibration_error(self) -> Interval:
        inputs = self.whole.calibration_inputs()
        spread = bootstrap(
            lambda rows: metrics.expected_calibration_error(*(each[rows] for each in inputs)),
            self.whole.voices,
            self.whole.truth,
            resamples=CALIBRATION_RESAMPLES,
        )
        # Resampling adds noise, and noise only raises this error: keep the width, not the shift.
        half = (spread.high - spread.low) / 2
        return Interval(spread.value, max(spread.value - half, 0), spread.value + half)

    @property
    def confusion(self) -> np.ndarray:
        return metrics.confusion(self.whole.truth, self.whole.predicted, range(len(self.classes)))

    @property
    def recall(self) -> dict[str, float]:
        shares = metrics.recall(self.whole.truth, self.whole.predicted)
        return {self.classes[index]: share for index, share in shares.items()}

    @property
    def unsure(self) -> float:
        return float(1 - self.whole.sure.mean())

    @property
    def predict_cost(self) -> float:
        """Seconds of scoring per second of speech, once features are made."""
        whole = self.held_out.answers.whole
        return float(whole.costs.sum() / whole.seconds.sum())

    def lead_over(self, other: Assessment) -> Interval:
        """Paired by speaker."""
        if other is self:
            return Interval(0.0, 0.0, 0.0)
        ours, theirs = ((d.truth, d.predicted, d.voices) for d in (self.whole, other.whole))
        return balanced_accuracy_lead(ours, theirs)


@dataclass(frozen=True)
class Failure:
    title: str
    method: str
    features: str
    error: str


@dataclass(frozen=True)
class Study:
    """`results` are in the order asked for."""

    corpus: Corpus
    protocol: Protocol
    results: list[Assessment | Failure]
    line: Line | None = None
    seed: int = 0
    shuffled: bool = False

    @cached_property
    def ranking(self) -> list[Assessment]:
        assessed = [each for each in self.results if isinstance(each, Assessment)]
        return sorted(assessed, key=lambda each: -each.accuracy.value)

    @property
    def failures(self) -> list[Failure]:
        return [each for each in self.results if isinstance(each, Failure)]

    @property
    def chance(self) -> float:
        return 1 / len(self.ranking[0].classes)

    @property
    def flags(self) -> list[str]:
        """The gravest warnings in a few words, to stand beside every figure."""
        raised = {
            f"leaky: {self.protocol.name}": self.protocol.leak,
            "shuffled labels": self.shuffled,
            "speakers unknown": any(each.speaker is None for each in self.corpus.recordings),
        }
        return [flag for flag, applies in raised.items() if applies]

    @property
    def warnings(self) -> list[str]:
        """What a reader must know before believing the figures."""
        notices = [self.protocol.leak, SHUFFLED_NOTICE if self.shuffled else None]
        return [*filter(None, notices), *self.corpus.cautions]

    @property
    def summary(self) -> str:
        tested = self.ranking[0].whole
        return (
            f"{tested.recording_count} recordings of {tested.speaker_count} speakers tested, "
            f"{len(self.ranking[0].classes)} classes (chance {self.chance:.1%}); "
            f"{self.protocol.name}: {self.protocol.summary}"
        )
