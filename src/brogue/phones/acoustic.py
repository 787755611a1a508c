"""Phones as three-state, left-to-right HMMs with a Gaussian mixture in each state."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from brogue.methods.gaussians import Mixture, coefficients, expand
from brogue.methods.posteriors import normalise

STATES = 3  # of each phone; phone p has the states 3p to 3p + 2, and phone 0 is silence
BLOCK_FRAMES = 96  # their densities under 2,000 Gaussians stay in the CPU's cache


@dataclass(frozen=True)
class AcousticModel:
    weights: np.ndarray  # (S, M)
    means: np.ndarray  # (S, M, D)
    variances: np.ndarray  # (S, M, D)
    stay: np.ndarray  # (S,) the probability of keeping to a state for one more frame
    classes: np.ndarray  # (S,) states of one class are adapted by one matrix

    def mixture(self, state: int) -> Mixture:
        return Mixture(self.weights[state], self.means[state], self.variances[state])

    @cached_property
    def moves(self) -> np.ndarray:
        """Log probabilities of staying and of leaving, (phones, 3, 2)."""
        both = np.column_stack([self.stay, 1 - self.stay])
        return np.log(both).reshape(-1, STATES, 2).astype(np.float32)

    def scored(self, frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each state's log-likelihood (T, S), and its Gaussians' shares of that (M, T, S)."""
        shares = expand(frames) @ self._linear
        return normalise(shares.reshape(len(shares), -1)).reshape(shares.shape[1:]), shares

    def emissions(self, frames: np.ndarray) -> np.ndarray:
        """Each state's log-likelihood of each frame, (T, phones, 3)."""
        result = np.empty((len(frames), len(self.stay)), np.float32)
        for start in range(0, len(frames), BLOCK_FRAMES):
            rows = slice(start, start + BLOCK_FRAMES)
            result[rows] = self.scored(frames[rows])[0]
        return result.reshape(len(frames), len(self.stay) // STATES, STATES)

    @cached_property
    def _linear(self) -> np.ndarray:
        states, size, width = self.means.shape
        flat = (each.reshape(-1, width) for each in (self.means, self.variances))
        linear = coefficients(Mixture(self.weights.ravel(), *flat))
        return np.ascontiguousarray(linear.reshape(states, size, -1).transpose(1, 2, 0))
