"""One method trained on a whole corpus, and calibrated on speakers held out in turn."""

import hashlib
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from brogue.corpus.checks import is_training
from brogue.corpus.folds import Fold
from brogue.errors import BrogueError
from brogue.hearing.accent import AccentModel
from brogue.lab.material import gather_material
from brogue.lab.preparation import Corpus, Training, prepare_corpus
from brogue.lab.protocols import PROTOCOLS, SPEAKER_FOLDS, Division
from brogue.lab.settings import Settings
from brogue.lab.study import Assessment, Study
from brogue.lab.trials import method_of
from brogue.lab.validation import Plan, calibrated, carry_out, cross_calibrated
from brogue.lab.workers import Workers
from brogue.methods.registry import default_features, make_method

MARK_DIGITS = 12  # hexadecimal: a chance match among a million recordings is one in 10^8
TUNED_CAUTION = (
    "The settings were chosen on these same folds, so the figure is somewhat high. "
    "`brogue compare --tune` or `brogue evaluate` gives an unbiased one."
)


@dataclass(frozen=True)
class Trained:
    """`study` scores the folds that calibrated the model."""

    model: AccentModel
    study: Study


def train(
    path: Path,
    method: str,
    settings: Settings,
    workers: Workers,
    *,
    features: str | None = None,
    folds: int | None = None,
    tune: bool = False,
    ignore_split: bool = False,
) -> Trained:
    """If the corpus has a split, only its training side is used, unless `ignore_split`."""
    make_method(method)
    source, seed = settings.source(features or default_features(method)), settings.seed
    training: Training = "all" if ignore_split else "split"
    corpus = prepare_corpus(path, settings, workers, training)
    rows = [row for row, each in enumerate(corpus.recordings) if ignore_split or is_training(each)]
    corpus, (material,) = gather_material(
        corpus.only(rows), [source], workers, "all", settings.skip_bad
    )
    everything = Division(Fold(np.arange(len(corpus.recordings)), np.arange(0)))
    plan = Plan(method, material, everything, seed).nested(tune, True, folds or SPEAKER_FOLDS)
    carry_out([plan], workers)
    if plan.fault or not plan.inner_answers:
        raise BrogueError(f"{method}: {plan.fault or 'too few speakers to calibrate. Add more.'}")
    classifier = method_of(plan.trial)
    corpus = corpus.cautioned(*[TUNED_CAUTION] * (len(plan.inner) > 1))
    held_out = cross_calibrated(plan.inner_answers, material, seed)
    classes = classifier.classes_.tolist()
    assessment = Assessment(
        plan.chosen, plan.chosen, source.features, classes, corpus, held_out, material
    )
    model = AccentModel(
        classifier,
        source.features,
        calibrated(plan.inner_answers, material),
        source.encoder.identity if source.encoder else None,
        _card(assessment, settings),
    )
    return Trained(
        model, Study(corpus, PROTOCOLS["speaker-folds"], [assessment], settings.line, seed)
    )


def mark(fact: str) -> str:
    return hashlib.sha256(fact.encode()).hexdigest()[:MARK_DIGITS]


def marks_of(corpus: Corpus) -> list[set[str]]:
    """For each recording, digests of its audio and its speaker's name, to know them again."""
    return [
        {mark(fact) for fact in (probe.digest, recording.speaker) if fact}
        for recording, probe in zip(corpus.recordings, corpus.probes, strict=True)
    ]


def _card(assessment: Assessment, settings: Settings) -> dict[str, object]:
    corpus = assessment.corpus
    return {
        "method": assessment.method,
        "label": settings.selection.label,
        "line": settings.line and asdict(settings.line),
        "seed": settings.seed,
        "recordings": len(corpus.recordings),
        "speakers": len({each.voice for each in corpus.recordings}),
        "balanced_accuracy": asdict(assessment.accuracy),
        # So that `evaluate` can tell when it is given what the model was trained on.
        "trained_on": sorted(set().union(*marks_of(corpus))),
    }
