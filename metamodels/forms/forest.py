"""A sum of regression trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from metamodels.compiling import across, at, loop, stretches, upright
from metamodels.errors import DataError
from metamodels.forms.base import DAMAGED, Form
from metamodels.forms.transforms import UnitBox
from metamodels.inputs import Input
from metamodels.storage import stored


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
        return self._values(self.answers(x))

    def values_and_deviations(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        answers = self.answers(x)
        if not self.averaged:
            return self._values(answers), None
        values = self._values(answers)
        answers -= ((values - self.mean) / self.scale)[:, None]
        return values, self.scale * np.sqrt(np.add.reduce(np.square(answers, out=answers), 1) / self.trees)

    def answers(self, x: np.ndarray) -> np.ndarray:
        """(designs, inputs) → (designs, trees)."""
        unit = np.minimum(np.maximum(self.box.apply(x), -1), 2).astype(np.float32, order="C")
        starts, answers = np.arange(0, unit.size, unit.shape[1]), np.empty((self.trees, len(x)))
        for trees in stretches(*answers.shape):
            _descend(unit.ravel(), starts, self._roots[trees], *self._nodes, self.depth, answers[trees])
        return answers.T

    def _values(self, answers: np.ndarray) -> np.ndarray:
        return self.mean + self.scale / (self.trees if self.averaged else 1) * np.add.reduce(answers, 1)

    @cached_property
    def _roots(self) -> np.ndarray:
        return np.arange(self.trees)

    @cached_property
    def _nodes(self) -> tuple[np.ndarray, ...]:
        """A compiled walk would follow a wrong index out of the arrays, so they are checked once."""
        nodes, count = (self.left, self.features, self.thresholds, self.leaves), len(self.left)
        if not (
            {each.shape for each in nodes} == {(count,)}
            and 0 < self.trees <= count
            and ((self.left >= 0) & (self.left < count - (self.thresholds < np.inf))).all()
            and ((self.features >= 0) & (self.features < len(self.box))).all()
        ):
            raise DataError(DAMAGED)
        return nodes

    def describe(self, inputs: Sequence[Input], target: str) -> str:
        kind = "the mean of {} randomised" if self.averaged else "the sum of {} boosted"
        return f"{target} is {kind.format(self.trees)} regression trees, up to {self.depth} levels deep."


@loop("f4[::1], i8[::1], i8[::1], i4[::1], i4[::1], f4[::1], f4[::1], i8, f8[:, ::1]")
def _descend(
    cells: np.ndarray,
    starts: np.ndarray,
    roots: np.ndarray,
    left: np.ndarray,
    features: np.ndarray,
    thresholds: np.ndarray,
    leaves: np.ndarray,
    depth: int,
    answers: np.ndarray,
) -> None:
    """All designs go down all trees level by level, so that no step waits for the one before."""
    nodes = np.empty(answers.shape, np.int64)
    for tree in across(len(roots)):
        for design in across(len(starts)):
            nodes[tree, design] = upright(roots[tree])
    for _ in range(depth):
        for tree in across(len(roots)):
            for design in across(len(starts)):
                node = nodes[tree, design]
                beyond = at(cells, starts[design] + at(features, node)) > at(thresholds, node)
                nodes[tree, design] = at(left, node) + beyond
    for tree in across(len(roots)):
        for design in across(len(starts)):
            answers[tree, design] = at(leaves, nodes[tree, design])
