"""A sum of regression trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from metamodels.forms.base import Form
from metamodels.forms.transforms import UnitBox
from metamodels.inputs import Input
from metamodels.storage import stored

CACHE_NUMBERS = 32_000


class Tree(NamedTuple):
    """Node arrays, the root first; a leaf's children are negative. Beyond the threshold is to the right."""

    left: np.ndarray
    right: np.ndarray
    features: np.ndarray
    thresholds: np.ndarray
    values: np.ndarray


@stored("forest")
@dataclass(frozen=True, eq=False)
class ForestForm(Form):
    """All trees in one set of arrays, numbered level by level so that a right child follows the left one.

    A leaf is its own `left` child, with an infinite threshold. The first `trees` nodes are the roots.
    `averaged` trees each predict the target, so that their spread is an error bar; boosted ones add up.
    """

    box: UnitBox
    trees: int
    depth: int
    left: np.ndarray
    features: np.ndarray
    thresholds: np.ndarray
    leaves: np.ndarray
    mean: float
    scale: float
    averaged: bool

    @classmethod
    def of(cls, box: UnitBox, trees: list[Tree], mean: float, scale: float, averaged: bool) -> ForestForm:
        sizes = [len(tree.left) for tree in trees]
        roots = np.cumsum(sizes) - sizes
        nodes = Tree(*map(np.concatenate, zip(*trees, strict=True)))
        splits = nodes.left >= 0
        children = np.column_stack([nodes.left, nodes.right]) + np.repeat(roots, sizes)[:, None]
        levels = [roots]
        while len(below := children[levels[-1][splits[levels[-1]]]].ravel()):
            levels.append(below)
        order = np.concatenate(levels)
        splits = splits[order]
        left = np.where(splits, len(trees) + 2 * (np.cumsum(splits) - 1), np.arange(len(order))).astype(
            np.int32
        )
        features = np.where(splits, nodes.features[order], 0).astype(np.int32)
        thresholds = np.where(splits, nodes.thresholds[order], np.inf).astype(np.float32)
        leaves = np.where(splits, 0, nodes.values[order]).astype(np.float32)
        return cls(
            box, len(trees), len(levels) - 1, left, features, thresholds, leaves, mean, scale, averaged
        )

    def values(self, x: np.ndarray) -> np.ndarray:
        return self.values_and_deviations(x)[0]

    def values_and_deviations(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        answers = self.answers(x)
        total = answers.sum(axis=1)
        if not self.averaged:
            return self.mean + self.scale * total, None
        mean = total / self.trees
        variance = np.maximum(np.vecdot(answers, answers) / self.trees - mean * mean, 0)
        return self.mean + self.scale * mean, self.scale * np.sqrt(variance)

    def answers(self, x: np.ndarray) -> np.ndarray:
        return self._answers(self.box.apply(x).clip(-1, 2).astype(np.float32))

    def _answers(self, unit: np.ndarray) -> np.ndarray:
        """(designs, features) → (designs, trees), walking all trees at once."""
        step = max(1, CACHE_NUMBERS // self.trees)
        if len(unit) > step:
            return np.vstack(
                [self._answers(unit[start : start + step]) for start in range(0, len(unit), step)]
            )
        left, features = self._indices
        cells, nodes = unit.ravel(), np.arange(self.trees).repeat(len(unit))
        starts = (np.arange(len(unit)) * unit.shape[1])[None].repeat(self.trees, axis=0).ravel()
        for _ in range(self.depth):
            tested = features.take(nodes)
            if len(unit) > 1:
                tested += starts
            nodes = left.take(nodes) + (cells.take(tested) > self.thresholds.take(nodes))
        return self.leaves.take(nodes).reshape(self.trees, len(unit)).T.astype(float, order="C")

    @cached_property
    def _indices(self) -> tuple[np.ndarray, np.ndarray]:
        return self.left.astype(np.intp), self.features.astype(np.intp)

    def describe(self, inputs: Sequence[Input], target: str) -> str:
        kind = "the mean of {} randomised" if self.averaged else "the sum of {} boosted"
        return f"{target} is {kind.format(self.trees)} regression trees, up to {self.depth} levels deep."
