"""Maximum likelihood linear regression of the means (Leggetter and Woodland 1995).

A transform W has shape (D, D + 1) with the bias last: a mean m becomes W @ [m, 1].
"""

from dataclasses import dataclass, replace

import numpy as np

from brogue.methods.gaussians import Statistics
from brogue.phones.acoustic import AcousticModel


@dataclass(frozen=True)
class Regression:
    """Row i of the likeliest transform solves `gram[i] @ w = moment[i]`."""

    gram: np.ndarray  # (D, D + 1, D + 1)
    moment: np.ndarray  # (D, D + 1)

    @classmethod
    def of(cls, model: AcousticModel, statistics: Statistics) -> "Regression":
        """`model` is the unadapted one, and `statistics` has a row for each of its Gaussians."""
        seen = statistics.counts > 0
        points = extended(model)[seen]
        precisions = 1 / model.variances.reshape(len(seen), -1)[seen]
        shares = statistics.counts[seen, None] * precisions
        gram = np.array([(points.T * share) @ points for share in shares.T])
        return cls(gram, (statistics.sums[seen] * precisions).T @ points)

    def about(self, transform: np.ndarray) -> np.ndarray:
        """The log-likelihood's gradient at `transform`."""
        return self.moment - np.einsum("ijk,ik->ij", self.gram, transform)


def identity(width: int) -> np.ndarray:
    return np.eye(width, width + 1)


def extended(model: AcousticModel) -> np.ndarray:
    """Every mean followed by 1, (Gaussians, D + 1)."""
    means = model.means.reshape(-1, model.means.shape[-1])
    return np.column_stack([means, np.ones(len(means))])


def transformed(model: AcousticModel, transform: np.ndarray) -> AcousticModel:
    return replace(model, means=(extended(model) @ transform.T).reshape(model.means.shape))


def mllr(regression: Regression, ridge: float, centre: np.ndarray | None = None) -> np.ndarray:
    """Drawn towards `centre`, or no change, as if that had been seen in `ridge` frames."""
    width = len(regression.moment)
    centre = identity(width) if centre is None else centre
    gram = regression.gram + ridge * np.eye(width + 1)
    return centre + np.linalg.solve(gram, regression.about(centre)[..., None])[..., 0]
