"""Where a call should go, from what the caller said."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np

from brogue.errors import BrogueError
from brogue.modelfiles.cache import built_once
from brogue.routing.decision import weigh
from brogue.routing.embedding import Embedder
from brogue.routing.keywords import plain
from brogue.routing.model import RouteModel
from brogue.routing.passages import passages
from brogue.routing.routes_file import Routes
from brogue.routing.training import train
from brogue.verdict import Verdict

MODEL_FILE = "routing.safetensors"
# A change to any of these files makes cached models stale.
RECIPE = (
    "calibration.py",
    "embedding.py",
    "keywords.py",
    "model.py",
    "small_talk.txt",
    "svm.py",
    "training.py",
)
KEYWORD_BONUS = 0.2  # score: brings a request into scope, but does not overrule a clear one
CHUNK = 256  # texts handed to the threads at a time, so that results flow as they are made

Result = TypeVar("Result")


class RouteClassifier:
    """Safe to share between threads. `threads` only spreads separate texts over cores."""

    def __init__(self, routes: Routes, model: RouteModel, embedder: Embedder, threads: int) -> None:
        self.routes, self.model = routes, model
        self._embedder, self._threads = embedder, threads
        self._keywords = [
            (f" {plain(keyword)} ", target)
            for target, destination in enumerate(routes.destinations)
            for keyword in destination.keywords
        ]

    @classmethod
    def for_routes(cls, routes: Routes, threads: int = 1) -> "RouteClassifier":
        """Train on first use; afterwards, routes with the same words load from the cache."""
        embedder = Embedder()

        def build(folder: Path) -> None:
            model = train(routes, lambda texts: np.array([*_each(embedder.embed, texts, threads)]))
            model.save(folder / MODEL_FILE)

        folder = built_once(f"routes/{_fingerprint(routes)}", build)
        try:
            return cls(routes, RouteModel.load(folder / MODEL_FILE), embedder, threads)
        except BrogueError as error:
            raise BrogueError(f"{folder} is damaged. Delete it and run again.") from error

    def decide(self, utterances: Sequence[str]) -> Verdict:
        """For one call, given as its stretches of speech in order, or for one typed request."""
        return self._decide(
            [utterances] if isinstance(utterances, str) else utterances, self._threads
        )

    def decide_each(self, texts: Sequence[str]) -> Iterator[Verdict]:
        """Exactly what `decide([text])` gives for each text, in order."""
        return _each(lambda text: self._decide([text], threads=1), texts, self._threads)

    def _decide(self, utterances: Sequence[str], threads: int) -> Verdict:
        labels = self.routes.labels
        found = passages(utterances)
        if not found:
            return Verdict.of(labels, [1 / len(labels)] * len(labels), sure=False)
        scores = np.array([*_each(self._score, [passage.text for passage in found], threads)])
        return Verdict.of(labels, *weigh(found, scores, self.model.sharpness, self.model.threshold))

    def _score(self, text: str) -> np.ndarray:
        scores = self.model.score(text, self._embedder.embed(text))
        edged = f" {text} "
        scores[[target for keyword, target in self._keywords if keyword in edged]] += KEYWORD_BONUS
        return scores


def _each(work: Callable[[str], Result], texts: Sequence[str], threads: int) -> Iterator[Result]:
    if threads == 1 or len(texts) == 1:
        yield from map(work, texts)
        return
    with ThreadPoolExecutor(threads) as pool:
        for start in range(0, len(texts), CHUNK):
            yield from pool.map(work, texts[start : start + CHUNK])


def _fingerprint(routes: Routes) -> str:
    """Keys and transfer targets are left out: changing them needs no training."""
    words = [(d.label, d.name, sorted(d.examples), sorted(d.keywords)) for d in routes.destinations]
    digest = hashlib.sha256(json.dumps(words).encode())
    for name in RECIPE:
        digest.update(Path(__file__).with_name(name).read_bytes())
    return digest.hexdigest()[:32]
