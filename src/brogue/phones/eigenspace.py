"""The few directions in which reference speakers' transforms differ (Sahraeian 2010, II)."""

from dataclasses import dataclass

import numpy as np

from brogue.phones.mllr import Regression

SMALLEST_SPREAD = 1e-4  # of an element between speakers; keeps a constant one finite


@dataclass(frozen=True)
class Eigenspace:
    """Coefficients count in standard deviations of the reference speakers."""

    centre: np.ndarray  # (C, D, D + 1)
    voices: np.ndarray  # (E, C, D, D + 1), the most telling first

    @classmethod
    def of(cls, transforms: np.ndarray, count: int) -> Eigenspace:
        """Principal components of the correlation matrix, with the scaling undone."""
        centre = transforms.mean(axis=0)
        spread = np.maximum(transforms.std(axis=0), SMALLEST_SPREAD)
        rows = ((transforms - centre) / spread).reshape(len(transforms), -1)
        _, lengths, directions = np.linalg.svd(rows, full_matrices=False)
        voices = (lengths[:, None] * directions)[: min(count, len(rows) - 1)] / np.sqrt(len(rows))
        return cls(centre, voices.reshape(-1, *centre.shape) * spread)

    def first(self, count: int) -> Eigenspace:
        return Eigenspace(self.centre, self.voices[:count])

    def transform(self, coefficients: np.ndarray) -> np.ndarray:
        return self.centre + np.tensordot(coefficients, self.voices, 1)

    def likeliest(self, regression: Regression, prior: float = 0.0) -> np.ndarray:
        """Equation 4. With a `prior` weight, the coefficients are drawn towards zero."""
        rows = np.moveaxis(self.voices, 0, -2)
        curvature = (rows @ regression.gram @ rows.swapaxes(-1, -2)).sum(axis=(0, 1))
        slope = np.tensordot(self.voices, regression.about(self.centre), 3)
        return np.linalg.lstsq(curvature + prior * np.eye(len(slope)), slope)[0]
