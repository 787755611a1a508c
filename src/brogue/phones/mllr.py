"""Maximum likelihood linear regression of the means (Leggetter and Woodland 1995).

A transform has shape (C, D, D + 1), with the bias last: a mean m of class c becomes W[c] @ [m, 1].
"""

from dataclasses import dataclass, replace

import numpy as np

from brogue.methods.gaussians import Statistics
from brogue.phones.acoustic import AcousticModel


@dataclass(frozen=True)
class Regression:
    """Each row w of the likeliest transform solves `gram[c, i] @ w = moment[c, i]`."""

    gram: np.ndarray  # (C, D, D + 1, D + 1)
    moment: np.ndarray  # (C, D, D + 1)

    @classmethod
    def of(cls, model: AcousticModel, statistics: Statistics) -> Regression:
        """`model` is the unadapted one, and `statistics` has a row for each of its Gaussians."""
        precisions = 1 / model.variances.reshape(len(statistics.counts), -1)
        grams, moments = [], []
        for rows, points in class_points(model):
            shares = statistics.counts[rows, None] * precisions[rows]
            grams.append([(points.T * share) @ points for share in shares.T])
            moments.append((statistics.sums[rows] * precisions[rows]).T @ points)
        return cls(np.array(grams), np.array(moments))

    def about(self, transform: np.ndarray) -> np.ndarray:
        """The log-likelihood's gradient at `transform`."""
        return self.moment - (self.gram @ transform[..., None])[..., 0]


def class_points(model: AcousticModel) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each class, which Gaussians it has, and their means followed by 1."""
    means = model.means.reshape(model.weights.size, -1)
    points = np.column_stack([means, np.ones(len(means))])
    classes = model.classes.repeat(model.weights.shape[1])
    return [(classes == each, points[classes == each]) for each in range(classes.max() + 1)]


def mapped_means(model: AcousticModel, transforms: np.ndarray) -> np.ndarray:
    """Transforms (..., C, D, D + 1) -> means (..., S, M, D)."""
    leading = transforms.shape[:-3]
    means = np.empty((*leading, model.weights.size, model.means.shape[-1]))
    for each, (rows, points) in enumerate(class_points(model)):
        means[..., rows, :] = points @ transforms[..., each, :, :].swapaxes(-1, -2)
    return means.reshape(*leading, *model.means.shape)


def transformed(model: AcousticModel, transform: np.ndarray) -> AcousticModel:
    return replace(model, means=mapped_means(model, transform))


def with_one_class(model: AcousticModel) -> AcousticModel:
    """One matrix then adapts every Gaussian, as in Sahraeian's paper."""
    return replace(model, classes=np.zeros_like(model.classes))


def mllr(regression: Regression, ridge: float, centre: np.ndarray | None = None) -> np.ndarray:
    """Drawn towards `centre`, or else no change, as if that had been seen in `ridge` frames."""
    _, width, columns = regression.moment.shape
    centre = np.eye(width, columns) if centre is None else centre
    gram = regression.gram + ridge * np.eye(columns)
    return centre + np.linalg.solve(gram, regression.about(centre)[..., None])[..., 0]
