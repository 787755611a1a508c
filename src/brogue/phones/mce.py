"""Eigenvoice coefficients by minimum classification error (Sahraeian 2010, III).

A token is one aligned phone, and its rivals are the other phones over the same frames.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from brogue.methods.arrays import blocks, softmax_in_place
from brogue.methods.gaussians import expand
from brogue.phones.acoustic import STATES, AcousticModel
from brogue.phones.alignment import segment_paths
from brogue.phones.eigenspace import Eigenspace
from brogue.phones.mllr import class_points, transformed

ALPHA = ETA = 1.0  # the sigmoid's slope and the rivals' sharpness, on scores per frame
STEPS = 2  # more fit the few tokens better, and the speaker's other sentences worse
FIRST_STEP = 0.5  # in standard deviations of the coefficients; halved until the loss falls
HALVINGS = 4


@dataclass(frozen=True)
class Tokens:
    """Token n is `phones[n]`, and lasts for the next `lengths[n]` of `frames`."""

    frames: np.ndarray
    lengths: np.ndarray
    phones: np.ndarray


def minimum_error(
    model: AcousticModel, space: Eigenspace, tokens: Tokens, start: np.ndarray, steps: int = STEPS
) -> np.ndarray:
    """Equation 9, with the step found by backtracking."""
    coefficients, reach = start, FIRST_STEP
    loss, gradient = loss_and_gradient(model, space, tokens, start)
    failures = 0
    while steps and failures <= HALVINGS and gradient.any():
        trial = coefficients - reach * gradient / np.linalg.norm(gradient)
        trial_loss, trial_gradient = loss_and_gradient(model, space, tokens, trial)
        if trial_loss < loss:
            coefficients, loss, gradient, steps = trial, trial_loss, trial_gradient, steps - 1
        else:
            reach, failures = reach / 2, failures + 1
    return coefficients


def loss_and_gradient(
    model: AcousticModel, space: Eigenspace, tokens: Tokens, coefficients: np.ndarray
) -> tuple[float, np.ndarray]:
    """Equations 5 to 8, and 10 to 16."""
    adapted = transformed(model, space.transform(coefficients))
    losses, pull = _losses(adapted, tokens)
    moments = np.zeros((*model.weights.T.shape, 2 * tokens.frames.shape[1] + 1))
    for rows in blocks(len(pull), model.weights.size):
        _, posteriors = adapted.scored(tokens.frames[rows])
        posteriors *= pull[rows]
        moments += posteriors.transpose(0, 2, 1) @ expand(tokens.frames[rows])
    moments = moments.transpose(1, 0, 2)
    width = model.means.shape[-1]
    by_mean = (moments[..., :width] - moments[..., -1:] * adapted.means) / model.variances
    by_mean = by_mean.reshape(-1, width)
    by_transform = np.array([by_mean[rows].T @ points for rows, points in class_points(model)])
    return float(losses.sum()), np.tensordot(space.voices, by_transform, 3)


def _losses(model: AcousticModel, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Each token's loss, and their sum's derivative by each state's emission, (T, S)."""
    emissions, count = model.emissions(tokens.frames), len(model.moves)
    ends, own = tokens.lengths.cumsum(), (tokens.phones, np.arange(len(tokens.phones)))
    segments = np.tile(ends - tokens.lengths, count), np.tile(ends, count)
    candidates = np.arange(count, dtype=np.int32).repeat(len(ends))
    scores, paths = segment_paths(emissions, model.moves, *segments, candidates)
    scores = scores.reshape(count, -1) / tokens.lengths
    shares = ETA * scores
    shares[own] = -np.inf
    rivals = (softmax_in_place(shares, axis=0) - np.log(count - 1)) / ETA
    losses = expit(ALPHA * (rivals - scores[own]))
    shares[own] = -1
    by_score = shares * ALPHA * losses * (1 - losses) / tokens.lengths
    pull = np.zeros((len(emissions), STATES * count), np.float32)
    pull[np.arange(len(pull)), paths.reshape(count, -1)] = by_score.repeat(tokens.lengths, axis=1)
    return losses, pull
