"""One-against-the-rest support vector machines, from a kernel matrix to weights."""

import numpy as np

RIDGE = 0.05  # 1 / 2C; accuracy on spare training rows is flat from 0.03 to 0.3
STEPS = 20  # leave scores within a few hundredths of the optimum's
JITTER = 1e-3  # keeps the kernel of repeated texts invertible in float32


def fit_svm(kernel: np.ndarray, landmarks: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Weights (classes, landmarks) that minimise the squared hinge loss.

    `kernel` is (texts, landmarks), `landmarks` says which texts those are, and `members` is
    (texts, classes). Members should score 1 or more and the rest 0 or less, so that a text unlike
    any other scores about 0. With every text a landmark this is the exact SVM; with fewer it is
    Nyström's approximation, whose cost is linear in the texts.
    """
    from scipy.linalg import cholesky, solve_triangular

    identity = np.eye(len(landmarks), dtype=np.float32)
    # Two triangular changes of basis, after which a ridge fit to any goals is basis @ basis.T.
    first = cholesky(kernel[landmarks] + JITTER * identity, lower=True)
    basis = solve_triangular(first, kernel.T, lower=True)
    second = cholesky(basis @ basis.T + RIDGE * identity, lower=True)
    basis = solve_triangular(second, basis, lower=True, overwrite_b=True).T

    weights = basis.T @ _hinge_goals(basis, members)
    for factor in (second, first):
        weights = solve_triangular(factor, weights, lower=True, trans="T")
    return np.ascontiguousarray(weights.T)


def _hinge_goals(basis: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The goals whose ridge fit is the SVM, by accelerated projection.

    The squared hinge is the squared distance to the nearest score outside the margin.
    """
    goals = previous = members.astype(np.float32)
    for step in range(STEPS):
        scores = basis @ (basis.T @ (goals + step / (step + 3) * (goals - previous)))
        previous, goals = goals, np.where(members, np.maximum(scores, 1), np.minimum(scores, 0))
    return goals
