"""A decision tree as plain arrays, whoever grew it."""

from dataclasses import dataclass

import numpy as np

from brogue.modelfiles.format import check_shapes, expect

LEAF = -1  # in place of a child, as in scikit-learn
PRIOR_COUNT = 0.5  # per class and leaf; a leaf of three frames is not certain


@dataclass(frozen=True)
class Tree:
    features: np.ndarray  # (nodes,)
    thresholds: np.ndarray  # (nodes,); larger values go to the second child
    children: np.ndarray  # (nodes, 2)
    shares: np.ndarray  # (nodes, classes)

    def __post_init__(self) -> None:
        """Children come after their parents, or a damaged file could send `leaves` in circles."""
        check_shapes(*zip(vars(self).values(), ("N", "N", "NK", "NC"), strict=True), K=2)
        (inner,) = np.nonzero(self.children[:, 0] != LEAF)
        below = self.children[inner]
        expect((inner[:, None] < below).all(), (below < len(self.children)).all())

    @classmethod
    def of(
        cls, features: np.ndarray, thresholds: np.ndarray, children: np.ndarray, counts: np.ndarray
    ) -> Tree:
        shares = (counts + PRIOR_COUNT) / (counts + PRIOR_COUNT).sum(axis=1, keepdims=True)
        return cls(
            features.astype(np.int32),
            thresholds.astype(np.float64),
            children.astype(np.int32),
            shares.astype(np.float32),
        )

    def leaves(self, frames: np.ndarray) -> np.ndarray:
        """The node at which each frame ends. All frames descend together, a level at a time."""
        result, rows = np.empty(len(frames), np.intp), np.arange(len(frames))
        nodes, inner, values = np.zeros_like(rows), self.children[:, 0] != LEAF, frames.ravel()
        while len(rows):
            result[rows] = nodes
            going = inner.take(nodes)
            rows, nodes = rows[going], nodes[going]
            tested = values.take(rows * frames.shape[1] + self.features.take(nodes))
            nodes = self.children.take(2 * nodes + (tested > self.thresholds.take(nodes)))
        return result
