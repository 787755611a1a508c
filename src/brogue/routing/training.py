"""Training on a routes file, with held-out examples and intents to learn when to be unsure."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from brogue.routing.calibration import fit_sharpness, fit_threshold
from brogue.routing.embedding import unit
from brogue.routing.keywords import plain
from brogue.routing.likeness import Landmarks
from brogue.routing.model import RouteModel, Scorer
from brogue.routing.routes_file import Routes, spoken
from brogue.routing.svm import fit_svm

# The targets of the bundled texts that belong to no destination, and their files.
SMALL_TALK, OFF_TOPIC = -1, -2
BACKGROUND = {SMALL_TALK: "small_talk.txt", OFF_TOPIC: "off_topic.txt"}
# Cosine in the last layer above which a bundled text may really be a request of these routes.
SAME_REQUEST = 0.7
MAX_LANDMARKS = 3000  # bounds training memory, the model's size and the time per request
FOLDS = 8
ENOUGH_HELD_OUT = 1500  # examples; further folds would barely move a threshold

Embed = Callable[[Sequence[str]], np.ndarray]


@dataclass(frozen=True)
class _Texts:
    embeddings: np.ndarray
    kernel: np.ndarray  # (texts, landmarks)
    landmarks: np.ndarray
    targets: np.ndarray
    written: np.ndarray  # true of examples, but not of names, keywords or bundled texts
    disputed: np.ndarray  # true of bundled texts that resemble an example

    def svm(self, kept: np.ndarray, members: np.ndarray) -> np.ndarray:
        """Weights on every landmark, learnt from the `kept` texts alone."""
        columns = kept[self.landmarks]
        rows = (np.cumsum(kept) - 1)[self.landmarks[columns]]
        weights = np.zeros((members.shape[1], len(columns)), np.float32)
        weights[:, columns] = fit_svm(self.kernel[np.ix_(kept, columns)], rows, members[kept])
        return weights

    def scorer(self, without: np.ndarray) -> Scorer:
        kept = ~(without | self.disputed)
        members = self.targets[:, None] == np.arange(self.targets.max() + 1)
        return Scorer(self.svm(kept, members), unit(members[kept].T @ self.embeddings[kept, -1]))

    def held_out(self, folds: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Scores and targets of each fold's examples, from a scorer trained without that fold."""
        scores: list[np.ndarray] = []
        rows: list[int] = []
        for fold in folds:
            asked = np.flatnonzero(fold & self.written)
            if len(asked) and len(rows) < ENOUGH_HELD_OUT:
                scorer = self.scorer(without=fold)
                scores += [scorer.score(self.kernel[row], self.embeddings[row]) for row in asked]
                rows += list(asked)
        return np.reshape(scores, (len(rows), self.targets.max() + 1)), self.targets[rows]


def train(routes: Routes, embed: Embed) -> RouteModel:
    """`embed` takes plain texts to (texts, layers, width)."""
    import scipy.linalg  # noqa: F401  (loaded now, so that the limit below covers its BLAS too)
    from threadpoolctl import threadpool_limits

    # One thread, because the rounding of matrix products depends on how they are shared out.
    with threadpool_limits(1):
        texts, landmarks = _gather(routes, embed)
        known, targets = texts.held_out(_example_folds(texts))
        strangers, _ = texts.held_out(_intent_folds(texts.targets))
        every = np.ones(len(texts.targets), bool)
        scorer = texts.scorer(without=~every)
        (small_talk,) = texts.svm(every, texts.targets[:, None] == SMALL_TALK)
    examples_each = texts.written.sum() / len(routes.destinations)
    threshold = fit_threshold(known.max(axis=1), strangers.max(axis=1), examples_each)
    return RouteModel(landmarks, scorer, small_talk, fit_sharpness(known, targets), threshold)


def training_texts(routes: Routes) -> list[str]:
    """What `train` will embed."""
    return [text for text, _, _ in _labelled_texts(routes)]


def _gather(routes: Routes, embed: Embed) -> tuple[_Texts, Landmarks]:
    texts, classes, written = zip(*_labelled_texts(routes), strict=True)
    embeddings, targets = embed(texts), np.array(classes)
    bundled = targets < 0
    disputed = bundled.copy()
    likeness = embeddings[bundled, -1] @ embeddings[~bundled, -1].T
    disputed[bundled] = likeness.max(axis=1) > SAME_REQUEST

    # Bundled texts, then each class's first text, its second and so on: no class goes without.
    turns = np.where(bundled, 0, _turns(targets))
    chosen = np.sort(np.argsort(turns, kind="stable")[:MAX_LANDMARKS])
    landmarks = Landmarks.of([texts[row] for row in chosen], embeddings[chosen])
    kernel = landmarks.kernel_matrix(texts, embeddings)
    return _Texts(embeddings, kernel, chosen, targets, np.array(written), disputed), landmarks


def _labelled_texts(routes: Routes) -> Iterator[tuple[str, int, bool]]:
    """Sorted, so that the order of a destination's examples changes nothing."""
    for target, destination in enumerate(routes.destinations):
        examples = set(map(plain, destination.examples))
        names = map(plain, (spoken(destination.label), destination.name, *destination.keywords))
        for text in sorted(examples.union(names) - {""}):
            yield text, target, text in examples
    for target, name in BACKGROUND.items():
        for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                yield plain(line), target, False


def _turns(targets: np.ndarray) -> np.ndarray:
    """Each text's place in a seeded shuffle of its own class."""
    random = np.random.default_rng(0)
    turns = np.zeros(len(targets), int)
    for target in np.unique(targets):
        rows = np.flatnonzero(targets == target)
        turns[rows] = random.permutation(len(rows))
    return turns


def _example_folds(texts: _Texts) -> list[np.ndarray]:
    """A destination's only example stays in: without it, the intent would be held out."""
    written = np.where(texts.written, texts.targets, SMALL_TALK)
    _, which, counts = np.unique(written, return_inverse=True, return_counts=True)
    spare = texts.written & (counts[which] > 1)
    folds = (_turns(written) + written) % FOLDS
    return [spare & (folds == fold) for fold in range(FOLDS)]


def _intent_folds(targets: np.ndarray) -> list[np.ndarray]:
    return [(targets >= 0) & (targets % FOLDS == fold) for fold in range(FOLDS)]
