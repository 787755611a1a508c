"""Training on a routes file, with held-out examples and intents to learn when to be unsure."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from brogue.routing.calibration import fit_sharpness, fit_threshold
from brogue.routing.keywords import KeywordIndex, plain
from brogue.routing.model import RouteModel
from brogue.routing.routes_file import Routes, spoken
from brogue.routing.svm import NO_CLASS, Svm, fit_svm

SMALL_TALK = Path(__file__).with_name("small_talk.txt")
# Cosine in the last layer above which small talk is really a request of these routes.
SAME_REQUEST = 0.6
MAX_LANDMARKS = 3000  # bounds training memory, the model's size and the time per request
FOLDS = 8
ENOUGH_HELD_OUT = 1500  # examples; further folds would barely move a threshold


@dataclass(frozen=True)
class _Examples:
    """`wording` is (texts, landmarks); `written` marks examples, as against names and keywords."""

    embeddings: np.ndarray
    wording: np.ndarray
    landmarks: np.ndarray
    targets: np.ndarray
    written: np.ndarray

    def fit(self, kept: np.ndarray) -> Svm:
        columns = kept[self.landmarks]
        return fit_svm(
            self.embeddings[kept],
            self.wording if kept.all() else self.wording[np.ix_(kept, columns)],
            (np.cumsum(kept) - 1)[self.landmarks[columns]],
            self.targets[kept],
            self.targets.max() + 1,
        )

    def held_out(self, folds: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Scores and targets of each fold's examples, from an SVM trained without that fold."""
        scores = [np.zeros((0, self.targets.max() + 1), np.float32)]
        targets = [self.targets[:0]]
        for fold in folds:
            asked = fold & self.written
            if asked.any() and sum(map(len, targets)) < ENOUGH_HELD_OUT:
                wording = self.wording[np.ix_(asked, ~fold[self.landmarks])]
                scores.append(self.fit(~fold).score_many(self.embeddings[asked], wording))
                targets.append(self.targets[asked])
        return np.concatenate(scores), np.concatenate(targets)


def train(routes: Routes, embed: Callable[[Sequence[str]], np.ndarray]) -> RouteModel:
    """`embed` takes plain texts to (texts, layers, width)."""
    import scipy.linalg  # noqa: F401  (loaded now, so that the limit below covers its BLAS too)
    from threadpoolctl import threadpool_limits

    # One thread, because the rounding of matrix products depends on how they are shared out.
    with threadpool_limits(1):
        examples, index = _gather(routes, embed)
        scores, targets = examples.held_out(_example_folds(examples))
        strangers, _ = examples.held_out(_intent_folds(examples.targets))
        svm = examples.fit(np.ones(len(examples.targets), bool))
    threshold = fit_threshold(scores.max(axis=1), strangers.max(axis=1))
    return RouteModel(index, svm, fit_sharpness(scores, targets), threshold)


def _gather(
    routes: Routes, embed: Callable[[Sequence[str]], np.ndarray]
) -> tuple[_Examples, KeywordIndex]:
    rows = list(_labelled_texts(routes))
    own = len(rows)
    lines = SMALL_TALK.read_text(encoding="utf-8").splitlines()
    rows += [(plain(line), NO_CLASS, False) for line in lines if line and line[0] != "#"]
    embeddings = embed([text for text, _, _ in rows])
    likeness = (embeddings[own:, -1] @ embeddings[:own, -1].T).max(axis=1)
    kept = np.r_[np.arange(own), own + np.flatnonzero(likeness < SAME_REQUEST)]
    texts, targets, written = zip(*(rows[row] for row in kept), strict=True)

    # Taking each class's first texts, then its second and so on, leaves no class without any.
    landmarks = np.sort(np.argsort(_turns(np.array(targets)), kind="stable")[:MAX_LANDMARKS])
    index = KeywordIndex.of([texts[row] for row in landmarks])
    wording = np.empty((len(texts), len(landmarks)), np.float32)
    for row, text in enumerate(texts):
        wording[row] = index.cosines(text)
    examples = _Examples(embeddings[kept], wording, landmarks, np.array(targets), np.array(written))
    return examples, index


def _labelled_texts(routes: Routes) -> Iterator[tuple[str, int, bool]]:
    """Sorted, so that the order of a destination's examples changes nothing."""
    for target, destination in enumerate(routes.destinations):
        examples = set(map(plain, destination.examples))
        names = set(
            map(plain, (spoken(destination.label), destination.name, *destination.keywords))
        )
        for text in sorted((examples | names) - {""}):
            yield text, target, text in examples


def _turns(targets: np.ndarray) -> np.ndarray:
    """Each text's place in a seeded shuffle of its own class."""
    random = np.random.default_rng(0)
    turns = np.zeros(len(targets), int)
    for target in np.unique(targets):
        rows = np.flatnonzero(targets == target)
        turns[rows] = random.permutation(len(rows))
    return turns


def _example_folds(examples: _Examples) -> list[np.ndarray]:
    """A destination's only example stays in: without it, the intent would be held out."""
    written = np.where(examples.written, examples.targets, NO_CLASS)
    _, which, counts = np.unique(written, return_inverse=True, return_counts=True)
    spare = examples.written & (counts[which] > 1)
    return [spare & ((_turns(written) + written) % FOLDS == fold) for fold in range(FOLDS)]


def _intent_folds(targets: np.ndarray) -> list[np.ndarray]:
    return [(targets != NO_CLASS) & (targets % FOLDS == fold) for fold in range(FOLDS)]
