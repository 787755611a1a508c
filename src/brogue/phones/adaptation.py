"""One speaker's transform from a few aligned utterances, by Sahraeian's estimators and one more."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from brogue.methods.gaussians import log_likelihoods
from brogue.phones.acoustic import STATES, AcousticModel
from brogue.phones.eigenspace import Eigenspace
from brogue.phones.estimation import Labelled, Lesson, align_all, state_statistics
from brogue.phones.genetic import evolve, likelihood_fitness
from brogue.phones.mce import Tokens, minimum_error
from brogue.phones.mllr import Regression, mllr, transformed

EIGENVOICES = 13  # the paper's number, for its own estimators
KEPT_EIGENVOICES = 48  # `map` uses them all
REFERENCE_FRAMES = 1500  # of speech; less leaves a reference speaker's transform mostly ridge
FEWEST_REFERENCES = 4  # speakers
FOLDS = 4  # of a speaker's speech, to see whether adapting helps
# These four were chosen on held-out training speakers, with two utterances each.
REFERENCE_RIDGE, PLAIN_RIDGE, RESIDUAL_RIDGE = 100.0, 200.0, 300.0  # frames
COEFFICIENT_PRIOR = 5.0  # 1 would be right if frames were independent


@dataclass(frozen=True)
class Evidence:
    """A speaker's frames and phones, as aligned by `guide`, for adapting `model`."""

    model: AcousticModel
    guide: AcousticModel
    tokens: Tokens
    states: np.ndarray

    @classmethod
    def of(
        cls, model: AcousticModel, lessons: Sequence[Lesson], guide: AcousticModel | None = None
    ) -> Evidence:
        """At least one of the lessons must align."""
        pairs = zip(lessons, align_all(guide or model, lessons), strict=True)
        parts = ((each.frames, np.diff(a.bounds), a.phones, a.states) for each, a in pairs if a)
        frames, lengths, phones, states = map(np.concatenate, zip(*parts, strict=True))
        return cls(model, guide or model, Tokens(frames, lengths, phones), states)

    @cached_property
    def regression(self) -> Regression:
        labelled = [(self.tokens.frames, self.states)]
        return Regression.of(self.model, state_statistics(self.guide, labelled))

    def only(self, chosen: np.ndarray) -> Evidence:
        """`chosen` is a mask of tokens."""
        tokens, rows = self.tokens, chosen.repeat(self.tokens.lengths)
        kept = Tokens(tokens.frames[rows], tokens.lengths[chosen], tokens.phones[chosen])
        return replace(self, tokens=kept, states=self.states[rows])

    def log_likelihood(self, model: AcousticModel) -> float:
        frames, states = self.tokens.frames, self.states
        each = (log_likelihoods(model.mixture(s), frames[states == s]) for s in np.unique(states))
        return float(sum(scores.sum(dtype=np.float64) for scores in each))


def speaker_space(
    model: AcousticModel, labelled: Labelled, speakers: Sequence[str | None]
) -> Eigenspace | None:
    """The eigenspace of the named speakers who say enough, if there are enough of them."""
    rows = defaultdict(list)
    for pair, speaker in zip(labelled, speakers, strict=True):
        if speaker:
            rows[speaker].append(pair)
    transforms = [
        mllr(Regression.of(model, state_statistics(model, pairs)), REFERENCE_RIDGE)
        for pairs in rows.values()
        if sum(np.count_nonzero(states >= STATES) for _, states in pairs) >= REFERENCE_FRAMES
    ]
    if len(transforms) < FEWEST_REFERENCES:
        return None
    return Eigenspace.of(np.array(transforms), KEPT_EIGENVOICES)


def realigned(
    method: str,
    model: AcousticModel,
    lessons: Sequence[Lesson],
    space: Eigenspace | None,
    voices: int | None = None,
) -> Evidence:
    """The lessons as aligned after a first estimate, for which the slow estimators use `ml`.

    Plain MLLR keeps its first alignment, since it gains nothing but overfitting from a second.
    """
    evidence = Evidence.of(model, lessons)
    if method == "mllr" or space is None:
        return evidence
    transform = estimate_transform("map" if method == "map" else "ml", evidence, space, voices)
    return Evidence.of(model, lessons, guide=transformed(model, transform))


def estimate_transform(
    method: str, evidence: Evidence, space: Eigenspace | None, voices: int | None = None
) -> np.ndarray:
    """`method` is mllr, ml, mce, ga, ga-seeded or map. Only the first and last need no `space`.

    `map` takes the eigenspace as a prior: it places the speaker there, then lets MLLR add
    whatever else the frames insist on.
    """
    model, regression = evidence.model, evidence.regression
    if method == "mllr" or space is None:
        return mllr(regression, PLAIN_RIDGE)
    if method == "map":
        space = space.first(voices or KEPT_EIGENVOICES)
        centre = space.transform(space.likeliest(regression, COEFFICIENT_PRIOR))
        return mllr(regression, RESIDUAL_RIDGE, centre)
    space = space.first(voices or EIGENVOICES)
    coefficients = space.likeliest(regression)
    if method == "mce":
        speech = evidence.only(evidence.tokens.phones > 0)
        coefficients = minimum_error(model, space, speech.tokens, coefficients)
    elif method != "ml":
        seed = {"ga": None, "ga-seeded": coefficients}[method]
        fitness = likelihood_fitness(model, space, evidence.tokens.frames, evidence.states)
        coefficients = evolve(fitness, len(coefficients), np.random.default_rng(0), seed)
    return space.transform(coefficients)


def held_out_gain(
    method: str, evidence: Evidence, space: Eigenspace | None, voices: int | None = None
) -> float:
    """Nats per frame that each part of the speech gains from a transform made of the rest."""
    speech = evidence.tokens.phones > 0
    folds, gain = FOLDS * speech.cumsum() // (speech.sum() + 1), 0.0
    for fold in np.unique(folds[speech]):
        transform = estimate_transform(method, evidence.only(folds != fold), space, voices)
        held_out = evidence.only((folds == fold) & speech)
        gain += held_out.log_likelihood(transformed(evidence.model, transform))
        gain -= held_out.log_likelihood(evidence.model)
    return gain / float(evidence.tokens.lengths[speech].sum())
