"""Several methods under one protocol, on the same divisions of one corpus."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from brogue.corpus.selection import shuffle_labels
from brogue.errors import BrogueError
from brogue.lab.material import gather_material
from brogue.lab.preparation import Corpus, Training, prepare_corpus
from brogue.lab.protocols import divide, protocol_named
from brogue.lab.settings import Settings
from brogue.lab.study import Assessment, Failure, Study
from brogue.lab.validation import Plan, carry_out, held_out
from brogue.lab.workers import Workers
from brogue.methods.registry import METHODS, default_features, make_method


def compare(
    path: Path,
    methods: Sequence[str],
    settings: Settings,
    workers: Workers,
    *,
    features: Sequence[str] = (),
    protocol: str = "speaker-folds",
    folds: int | None = None,
    tune: bool = False,
    shuffle: bool = False,
) -> Study:
    """Each method on each of `features`, or else on its own default. "all" is every method.

    A method that refuses the data becomes a `Failure`, and the others go on.
    """
    rules, seed = protocol_named(protocol), settings.seed
    entries = _entries(methods, features)
    sources = {name: settings.source(name) for _, name in entries}
    training: Training = "split" if protocol == "split" else "all"
    corpus = prepare_corpus(path, settings, workers, training)
    divide(protocol, corpus.recordings, folds, seed)  # to refuse a bad split before the slow part
    if shuffle:
        corpus = replace(corpus, recordings=tuple(shuffle_labels(corpus.recordings, seed)))
    corpus, gathered = gather_material(
        corpus, list(sources.values()), workers, training, settings.skip_bad, not rules.leak
    )
    materials = dict(zip(sources, gathered, strict=True))
    divisions = divide(protocol, corpus.recordings, folds, seed)
    plans = {
        (method, name): [
            Plan(method, materials[name], division, seed).nested(tune, protocol == "split")
            for division in divisions
        ]
        for method, name in entries
    }
    carry_out([plan for group in plans.values() for plan in group], workers)
    results = [
        _assessed(
            f"{method} on {name}" if len(features) > 1 else method, group, corpus, bool(rules.leak)
        )
        for (method, name), group in plans.items()
    ]
    return Study(corpus, rules, results, settings.line, seed, shuffle)


def _entries(methods: Sequence[str], features: Sequence[str]) -> list[tuple[str, str]]:
    """Each method with each of its features. A misspelt method is refused here, at no cost."""
    named = [each for method in methods for each in (METHODS if method == "all" else [method])]
    if not named:
        raise BrogueError(f"no method is named. Choose from {', '.join(METHODS)}.")
    for method in named:
        make_method(method)
    pairs = ((method, name) for method in named for name in features or [default_features(method)])
    return list(dict.fromkeys(pairs))


def _assessed(title: str, plans: list[Plan], corpus: Corpus, leaky: bool) -> Assessment | Failure:
    method, material = plans[0].method, plans[0].material
    try:
        answers, outcomes = held_out(plans, leaky)
    except BrogueError as error:
        return Failure(title, method, material.source.features, str(error))
    return Assessment(
        title,
        method,
        material.source.features,
        sorted(set(material.labels)),
        corpus,
        answers,
        material,
        train_seconds=float(np.median([outcome.train_seconds for outcome in outcomes])),
        settings=tuple(plan.chosen for plan in plans if len(plan.inner) > 1),
        views=outcomes[0].views,
    )
