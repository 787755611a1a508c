"""Held-out answers for each method, with tuning and calibration that never see the test."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from brogue.corpus.folds import speaker_folds
from brogue.errors import BrogueError
from brogue.lab.answers import Answers
from brogue.lab.material import Material
from brogue.lab.metrics import balanced_accuracy, balancing_weights
from brogue.lab.protocols import INNER_FOLDS, SPEAKER_FOLDS, Division, inner_divisions
from brogue.lab.trials import Outcome, Trial, outcome_of, run_trials
from brogue.lab.workers import Workers
from brogue.methods.arrays import floored_log
from brogue.methods.calibration import Calibration, fit_calibration
from brogue.methods.registry import tuning_candidates


@dataclass
class Plan:
    """One outer division's work: `inner` trials by candidate, then the trial of the one chosen."""

    method: str
    material: Material
    division: Division
    seed: int
    inner: dict[str, list[Trial]] = field(default_factory=dict)
    chosen: str = ""
    inner_answers: Answers | None = None
    fault: str | None = None

    def nested(self, tune: bool, calibrate: bool, folds: int = INNER_FOLDS) -> Plan:
        """With inner folds, if there is something to tune or they are wanted to calibrate."""
        candidates = tuning_candidates(self.method) if tune else [self.method]
        self.chosen = candidates[0] if len(candidates) == 1 else self.method
        material, seed = self.material, self.seed
        if len(candidates) > 1 or calibrate:
            cuts = inner_divisions(self.division, material.labels, material.voices, folds, seed)
            self.inner = {
                c: [Trial(c, seed, material, d) for d in cuts] for c in candidates if cuts
            }
        return self

    @property
    def trial(self) -> Trial:
        return Trial(self.chosen or self.method, self.seed, self.material, self.division)


@dataclass(frozen=True)
class HeldOut:
    """Calibrated answers about material that no part of the method was fitted to."""

    answers: Answers
    probabilities: np.ndarray  # (n, classes)
    sure: np.ndarray  # (n,)

    @classmethod
    def of(cls, parts: Sequence[tuple[Answers, Calibration]]) -> HeldOut:
        shares = [fitted.probabilities(part.scores, part.seconds) for part, fitted in parts]
        sure = [fitted.sure(part.scores, part.seconds) for part, fitted in parts]
        answers = Answers.joined([part for part, _ in parts])
        # One order for every method, so that their answers pair up.
        order = np.lexsort((answers.lengths, answers.rows))
        return cls(answers[order], np.concatenate(shares)[order], np.concatenate(sure)[order])


def carry_out(plans: Sequence[Plan], workers: Workers) -> None:
    """Choose each plan's candidate on its inner folds, then train it. Refusals go in `fault`."""
    inner = [trial for plan in plans for trials in plan.inner.values() for trial in trials]
    # A trial that awaits no choice can run beside its inner folds, and keep every worker busy.
    early = [plan.trial for plan in plans if len(plan.inner) == 1] + inner
    faults = dict(zip(map(id, early), run_trials("Inner folds", early, workers), strict=True))
    for plan in plans:
        refusals = {c: [faults[id(t)] for t in ts if faults[id(t)]] for c, ts in plan.inner.items()}
        tried = {
            candidate: Answers.joined([outcome_of(trial).answers for trial in trials])
            for candidate, trials in plan.inner.items()
            if not refusals[candidate]
        }
        if tried:
            merits = {name: _merit(answers, plan.material) for name, answers in tried.items()}
            plan.chosen = max(merits, key=merits.__getitem__)
            plan.inner_answers = tried[plan.chosen]
        elif refusals:
            plan.fault = next(iter(refusals.values()))[0]
    sound = [plan for plan in plans if not plan.fault]
    outer = run_trials("Training", [plan.trial for plan in sound], workers)
    for plan, fault in zip(sound, outer, strict=True):
        plan.fault = fault


def held_out(plans: Sequence[Plan], leaky: bool) -> tuple[HeldOut, list[Outcome]]:
    """One method's answers over all its divisions."""
    if fault := next((plan.fault for plan in plans if plan.fault), None):
        raise BrogueError(fault)
    outcomes = [outcome_of(plan.trial) for plan in plans]
    material, inner = plans[0].material, [p.inner_answers for p in plans if p.inner_answers]
    # Inner folds hold speakers out, so their scores would not suit a protocol that does not.
    if len(inner) == len(plans) and not leaky:
        pairs = zip(outcomes, inner, strict=True)
        return HeldOut.of([(o.answers, calibrated(i, material)) for o, i in pairs]), outcomes
    answers = Answers.joined([outcome.answers for outcome in outcomes])
    return cross_calibrated(answers, material, plans[0].seed), outcomes


def cross_calibrated(answers: Answers, material: Material, seed: int) -> HeldOut:
    """Calibrate each speaker's answers on those of other speakers. It changes no decision."""
    labels, voices = (np.array(c)[answers.rows] for c in (material.labels, material.voices))
    folds = speaker_folds(labels, voices, SPEAKER_FOLDS, seed)
    return HeldOut.of([(answers[f.test], calibrated(answers[f.train], material)) for f in folds])


def calibrated(answers: Answers, material: Material) -> Calibration:
    return fit_calibration(answers.scores, _truth(answers, material), answers.seconds)


def _truth(answers: Answers, material: Material) -> np.ndarray:
    return np.unique(material.labels, return_inverse=True)[1][answers.rows]


def _merit(answers: Answers, material: Material) -> tuple[float, float]:
    """Balanced accuracy. On few speakers it often ties, and the likelihood then decides."""
    whole = answers.whole
    truth = _truth(whole, material)
    shares = calibrated(answers, material).probabilities(whole.scores, whole.seconds)
    likelihood = balancing_weights(truth) @ floored_log(shares[np.arange(len(truth)), truth])
    return round(balanced_accuracy(truth, whole.scores.argmax(axis=1)), 9), float(likelihood)
