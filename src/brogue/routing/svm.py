"""One-against-the-rest support vector machines with a Gaussian kernel on meaning and wording."""

from dataclasses import dataclass

import numpy as np

from brogue.routing.embedding import unit

NO_CLASS = -1  # the target of a text that every machine should turn down

# These were chosen on spare training rows of BANKING77 and CLINC150.
LAYER_SHARES = np.array([0.2, 0.2, 0.6], np.float32)  # of the likeness in meaning
# Added to the within-class variances, in units of their mean: few examples estimate them poorly.
LAYER_SHRINKAGE = (5.0, 5.0, 10.0)
WORDING_SHARE = 0.05  # of the whole likeness
KERNEL_SHARPNESS = 1.5
RIDGE = 0.05  # 1 / 2C
STEPS = 30  # scores move by less than 0.01 after this many
JITTER = 1e-3  # keeps the kernel of repeated texts invertible in float32


@dataclass(frozen=True)
class Svm:
    centre: np.ndarray  # (layers, width)
    whitening: np.ndarray  # (layers, width, width), symmetric
    support: np.ndarray  # (landmarks, layers * width)
    weights: np.ndarray  # (classes, landmarks)

    def score(self, embedding: np.ndarray, wording: np.ndarray) -> np.ndarray:
        """One text's score per class: about 1 for a member and 0 for anything else.

        Dot products row by row, unlike a matrix product, round alike on any number of threads.
        """
        point = _joined(np.vecdot(self.whitening, (embedding - self.centre)[:, None]))
        return np.vecdot(self.weights, _kernel(np.vecdot(self.support, point), wording))

    def score_many(self, embeddings: np.ndarray, wording: np.ndarray) -> np.ndarray:
        points = _points(embeddings, self.centre, self.whitening)
        return _kernel(points @ self.support.T, wording) @ self.weights.T


def fit_svm(
    embeddings: np.ndarray,
    wording: np.ndarray,
    landmarks: np.ndarray,
    targets: np.ndarray,
    classes: int,
) -> Svm:
    """Minimise the squared hinge loss, with the texts at `landmarks` as the support vectors.

    `embeddings` is (texts, layers, width) and `wording` (texts, landmarks). With every text a
    landmark this is the exact SVM; with fewer it is Nyström's approximation, linear in the texts.
    """
    from scipy.linalg import cholesky, solve_triangular

    members = targets[:, None] == np.arange(classes)
    centre = embeddings.mean(axis=0)
    whitening = _within_class_whitening(embeddings, members)
    points = _points(embeddings, centre, whitening)
    kernel = _kernel(points @ points[landmarks].T, wording)
    identity = np.eye(len(landmarks), dtype=np.float32)

    # Two triangular changes of basis, after which a ridge fit to any goals is basis @ basis.T.
    first = cholesky(kernel[landmarks] + JITTER * identity, lower=True)
    basis = solve_triangular(first, kernel.T, lower=True, overwrite_b=True)
    second = cholesky(basis @ basis.T + RIDGE * identity, lower=True)
    basis = solve_triangular(second, basis, lower=True, overwrite_b=True).T

    weights = basis.T @ _hinge_goals(basis, members)
    for factor in (second, first):
        weights = solve_triangular(factor, weights, lower=True, trans="T")
    return Svm(centre, whitening, points[landmarks], np.ascontiguousarray(weights.T))


def _hinge_goals(basis: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The goals whose ridge fit is the SVM, by accelerated projection.

    The squared hinge is the squared distance to the nearest score outside the margin.
    """
    goals = previous = members.astype(np.float32)
    for step in range(STEPS):
        scores = basis @ (basis.T @ (goals + step / (step + 3) * (goals - previous)))
        previous, goals = goals, np.where(members, np.maximum(scores, 1), np.minimum(scores, 0))
    return goals


def _within_class_whitening(embeddings: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Per layer, a map that damps the directions in which one class's examples differ."""
    known = members.any(axis=1)
    belongs = members[known].astype(np.float32)
    shares = belongs / np.maximum(belongs.sum(axis=0), 1)
    maps = []
    for layer, shrinkage in zip(embeddings[known].swapaxes(0, 1), LAYER_SHRINKAGE, strict=True):
        spread = layer - belongs @ (shares.T @ layer)
        variances, axes = np.linalg.eigh(spread.T @ spread)
        # A covariance from fewer texts than dimensions is mostly noise.
        floor = shrinkage * max(1, len(axes) / len(layer)) * variances.mean() + 1e-6
        maps.append(axes / np.sqrt(1 + variances / floor) @ axes.T)
    return np.array(maps, np.float32)


def _points(embeddings: np.ndarray, centre: np.ndarray, whitening: np.ndarray) -> np.ndarray:
    return _joined(((embeddings - centre).swapaxes(0, 1) @ whitening).swapaxes(0, 1))


def _joined(layers: np.ndarray) -> np.ndarray:
    return (unit(layers) * np.sqrt(LAYER_SHARES)[:, None]).reshape(*layers.shape[:-2], -1)


def _kernel(meaning: np.ndarray, wording: np.ndarray) -> np.ndarray:
    """Overwrites `meaning`, which in training is the largest array of all."""
    meaning *= 1 - WORDING_SHARE
    meaning += WORDING_SHARE * wording
    meaning -= 1
    meaning *= KERNEL_SHARPNESS
    return np.exp(meaning, out=meaning)
