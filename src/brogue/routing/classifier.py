"""Where a call should go, from what the caller said."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from brogue.errors import BrogueError
from brogue.modelfiles.cache import built_once, damaged
from brogue.routing.decision import weigh
from brogue.routing.embedding import Embedder
from brogue.routing.keywords import Phrases, plain
from brogue.routing.model import RouteModel, Scores
from brogue.routing.passages import find_passages
from brogue.routing.routes_file import Routes
from brogue.routing.training import train, training_texts
from brogue.verdict import Verdict

MODEL_FILE = "routing.safetensors"
KEYWORD_BONUS = 0.2  # score: brings a request into scope, but does not overrule a clear one
CHUNK = 256  # texts handed to the threads at a time, so that results flow as they are made


class RouteClassifier:
    """Safe to share between threads. `threads` only spreads separate texts over cores."""

    def __init__(self, routes: Routes, model: RouteModel, embedder: Embedder, threads: int) -> None:
        self.routes, self.model = routes, model
        self._labels, self._embedder, self._threads = routes.labels, embedder, threads
        self._keywords = Phrases([destination.keywords for destination in routes.destinations])
        self._embedded: dict[str, np.ndarray] = {}  # the training texts, if trained in memory

    @classmethod
    def for_routes(cls, routes: Routes, threads: int = 1) -> RouteClassifier:
        """Train on first use; afterwards, routes with the same words load from the cache."""
        embedder = Embedder()

        def build(folder: Path) -> None:
            model = train(routes, lambda texts: np.array([*_each(embedder.embed, texts, threads)]))
            model.save(folder / MODEL_FILE)

        folder = built_once(f"routes/{_fingerprint(routes)}", build)
        try:
            return cls(routes, RouteModel.load(folder / MODEL_FILE), embedder, threads)
        except BrogueError as error:
            raise damaged(folder) from error

    def retrained(self, routes: Routes) -> RouteClassifier:
        """Another classifier, trained in memory: callers' words must not reach the cache.

        Retraining the result is quicker, as it embeds only the texts that are new to it.
        """
        from brogue.routing.apart import train_apart

        model, embedded = self.model, self._embedded
        if _fingerprint(routes) != _fingerprint(self.routes):
            embedded = {
                text: embedded[text] if text in embedded else self._embedder.embed(text)
                for text in training_texts(routes)
            }
            model = train_apart(routes, embedded)
        successor = RouteClassifier(routes, model, self._embedder, self._threads)
        successor._embedded = embedded
        return successor

    def decide(self, utterances: Sequence[str]) -> Verdict:
        """For one call, given as its stretches of speech in order, or for one typed request."""
        if isinstance(utterances, str):
            utterances = [utterances]
        model, labels = self.model, self._labels
        passages = find_passages(utterances, self._score, model.threshold)
        if not passages:
            return Verdict.of(labels, [1 / len(labels)] * len(labels), sure=False)
        return Verdict.of(labels, *weigh(passages, model.sharpness, model.threshold))

    def decide_each(self, texts: Sequence[str]) -> Iterator[Verdict]:
        """Exactly what `decide([text])` gives for each text, in order."""
        return _each(self.decide, texts, self._threads)

    def small_talk(self, text: str) -> float:
        """From 0 to 1: how much `text` is a greeting, a name or the like, and asks nothing."""
        return self._score(plain(text)).small_talk

    def _score(self, text: str) -> Scores:
        scores = self.model.score(text, self._embedder.embed(text))
        scores.destinations[self._keywords.owners(text)] += KEYWORD_BONUS
        return scores


def _each[Result](
    work: Callable[[str], Result], texts: Sequence[str], threads: int
) -> Iterator[Result]:
    if threads == 1:
        yield from map(work, texts)
        return
    with ThreadPoolExecutor(threads) as pool:
        for start in range(0, len(texts), CHUNK):
            yield from pool.map(work, texts[start : start + CHUNK])


def _fingerprint(routes: Routes) -> str:
    """Of the routes' words and of this package, so that an upgrade leaves no stale model.

    Keys and transfer targets are left out: changing them needs no training.
    """
    words = [(d.label, d.name, sorted(d.examples), sorted(d.keywords)) for d in routes.destinations]
    digest = hashlib.sha256(json.dumps(words).encode())
    for path in sorted(Path(__file__).parent.iterdir()):
        if path.suffix in (".py", ".txt"):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:32]
