"""Bird's linear classifiers: trained by scikit-learn, and kept as one matrix."""

import warnings
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from brogue.methods.arrays import log_softmax
from brogue.methods.base import FrameClassifier
from brogue.methods.options import at_least
from brogue.methods.training_set import TrainingSet

ITERATIONS = 200  # of L-BFGS; a model stopped here is close enough to its optimum to use


def fit_logistic(
    inputs: np.ndarray, targets: np.ndarray, cost: float
) -> tuple[np.ndarray, np.ndarray]:
    """Weights (features, classes) and biases (classes,) of a multinomial regression."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LogisticRegression(alpha=1 / cost, max_iter=ITERATIONS).fit(inputs, targets)
    implicit = len(model.classes_) - len(model.coef_)  # with two classes, the first scores zero
    return np.pad(model.coef_.T, ((0, 0), (implicit, 0))), np.pad(model.intercept_, (implicit, 0))


@dataclass(kw_only=True, eq=False)
class Logistic(FrameClassifier):
    tuning_grid: ClassVar = {"cost": (0.0001, 0.01, 1.0)}
    features: ClassVar = "mfcc39-pitch"  # normalising a recording removes the mean that this needs

    cost: float = at_least(1e-9, default=1.0)  # scikit-learn's C: lower regularises more
    frames: int = 30_000
    dimensions: int = 256
    weights_: np.ndarray = field(init=False, repr=False)
    biases_: np.ndarray = field(init=False, repr=False)

    def _learn(self, data: TrainingSet, rng: np.random.Generator) -> None:
        sample = data.labelled_frames(self.frames, rng)
        self.weights_, self.biases_ = fit_logistic(*sample, self.cost)

    def _judge(self, frames: np.ndarray) -> np.ndarray:
        return log_softmax(frames @ self.weights_ + self.biases_)


@dataclass(kw_only=True, eq=False)
class Svm(Logistic):
    """Linear support vector machines, whose margins a regression turns into probabilities."""

    def _learn(self, data: TrainingSet, rng: np.random.Generator) -> None:
        from sklearn.svm import LinearSVC

        frames, targets = data.labelled_frames(self.frames, rng)
        machine = LinearSVC(C=self.cost, dual=False).fit(frames, targets)
        slopes, biases = fit_logistic(frames @ machine.coef_.T + machine.intercept_, targets, 1.0)
        self.weights_, self.biases_ = machine.coef_.T @ slopes, machine.intercept_ @ slopes + biases
