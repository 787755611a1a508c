"""Bird's tree classifiers: J48, a random tree and a random forest."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from brogue.methods.base import FrameClassifier
from brogue.methods.c45 import grow_c45
from brogue.methods.options import bounded, size
from brogue.methods.training_set import TrainingSet
from brogue.methods.tree import Tree


@dataclass(kw_only=True, eq=False)
class TreeAverage(FrameClassifier):
    frames: int = 30_000  # as many as Bird had
    trees_: list[Tree] = field(init=False, repr=False)

    def _judge(self, frames: np.ndarray) -> np.ndarray:
        total = np.zeros((len(frames), len(self.classes_)))
        for tree in self.trees_:
            total += tree.shares[tree.leaves(frames)]
        return np.log(total / len(self.trees_))


@dataclass(kw_only=True, eq=False)
class J48(TreeAverage):
    """C4.5, with Weka's defaults."""

    tuning_grid: ClassVar = {"leaf": (2, 20, 100)}

    leaf: int = 2  # the fewest frames in a leaf
    confidence: float = bounded(0.001, 0.5, default=0.25)  # lower prunes more

    def _learn(self, data: TrainingSet, rng: np.random.Generator) -> None:
        sample = data.labelled_frames(self.frames, rng)
        self.trees_ = [grow_c45(*sample, len(data.classes), self.leaf, self.confidence)]


@dataclass(kw_only=True, eq=False)
class RandomTree(TreeAverage):
    """One unpruned tree that looks at a few random features for each split."""

    tuning_grid: ClassVar = {"leaf": (1, 10, 50)}

    candidates: int = 5  # Weka's log2(features) + 1, for Bird's 26
    leaf: int = 1

    def _grown(
        self,
        frames: np.ndarray,
        targets: np.ndarray,
        weights: np.ndarray,
        classes: int,
        rng: np.random.Generator,
    ) -> Tree:
        from sklearn.tree import DecisionTreeClassifier

        grower = DecisionTreeClassifier(
            criterion="entropy",
            max_features=min(self.candidates, frames.shape[1]),
            min_samples_leaf=self.leaf,
            random_state=rng.integers(2**31),
        )
        tree = grower.fit(frames, targets, weights).tree_
        children = np.column_stack([tree.children_left, tree.children_right])
        counts = np.zeros((tree.node_count, classes))  # a small bag may miss a class
        counts[:, grower.classes_] = tree.value[:, 0] * tree.weighted_n_node_samples[:, None]
        return Tree.of(tree.feature, tree.threshold, children, counts)

    def _learn(self, data: TrainingSet, rng: np.random.Generator) -> None:
        frames, targets = data.labelled_frames(self.frames, rng)
        self.trees_ = [self._grown(frames, targets, np.ones(len(frames)), len(data.classes), rng)]


@dataclass(kw_only=True, eq=False)
class Forest(RandomTree):
    """Random trees, each on its own bootstrap sample."""

    tuning_grid: ClassVar = {"leaf": (1, 5, 20)}

    trees: int = size(default=100)
    frames: int = 200_000
    bag: int = 8_000  # frames drawn for each tree; neighbouring frames say much the same

    def _learn(self, data: TrainingSet, rng: np.random.Generator) -> None:
        frames, targets = data.labelled_frames(self.frames, rng)
        draws = (rng.choice(len(frames), min(self.bag, len(frames))) for _ in range(self.trees))
        bags = (np.unique(drawn, return_counts=True) for drawn in draws)
        self.trees_ = [
            self._grown(frames[rows], targets[rows], times, len(data.classes), rng)
            for rows, times in bags
        ]
