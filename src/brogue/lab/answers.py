"""A trained method's scores for recordings, reached as the call path reaches them."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np

from brogue.hearing.accent import Evidence
from brogue.lab.material import WHOLE, Material
from brogue.lab.protocols import Part
from brogue.methods.base import SequenceClassifier


@dataclass(frozen=True)
class Answers:
    """One entry for each decision: on a recording, its opening, or one of its frames."""

    rows: np.ndarray  # (n,) the recording
    lengths: np.ndarray  # (n,) WHOLE, or the seconds of speech after which it was cut
    seconds: np.ndarray  # (n,) speech heard
    scores: np.ndarray  # (n, classes)
    costs: np.ndarray  # (n,) seconds of processor time

    def __getitem__(self, chosen: np.ndarray) -> Answers:
        return Answers(*(array[chosen] for array in vars(self).values()))

    @property
    def whole(self) -> Answers:
        return self[self.lengths == WHOLE]

    @staticmethod
    def joined(parts: Sequence[Answers]) -> Answers:
        columns = ([getattr(part, field.name) for part in parts] for field in fields(Answers))
        return Answers(*map(np.concatenate, columns))


def answer(
    method: SequenceClassifier, material: Material, rows: Iterable[int], part: Part
) -> Answers:
    lengths = material.files if part.kind == "all" else [WHOLE]
    score = _score_frames if part.kind == "share" else _score_recording
    parts = []
    for row in rows:
        for length in lengths:
            windows = material.windows(row, part, length)
            started = time.process_time()
            scores, seconds = score(method, windows)
            cost = (time.process_time() - started) / max(len(scores), 1)
            each = np.ones(len(scores), int)
            parts.append(Answers(each * row, each * length, each * seconds, scores, each * cost))
    return Answers.joined(parts)


def _score_recording(
    method: SequenceClassifier, windows: list[tuple[np.ndarray, float]]
) -> tuple[np.ndarray, float]:
    """Without speech, every class scores the same."""
    evidence = Evidence(np.zeros(len(method.classes_)))
    for frames, seconds in windows:
        evidence += Evidence(method.decision_function([frames])[0] * seconds, seconds)
    return np.atleast_2d(evidence.total / (evidence.seconds or 1)), evidence.seconds


def _score_frames(
    method: SequenceClassifier, windows: list[tuple[np.ndarray, float]]
) -> tuple[np.ndarray, float]:
    none = np.empty((0, len(method.classes_)))
    scores = np.concatenate([none, *(method.frame_scores(frames) for frames, _ in windows)])
    return scores, sum(seconds for _, seconds in windows) / max(len(scores), 1)
