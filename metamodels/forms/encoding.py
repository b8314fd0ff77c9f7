"""From inputs with categories and gaps to complete numeric features, as learnt on training runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metamodels.forms.base import Factor
from metamodels.inputs import Input
from metamodels.sample import Sample
from metamodels.storage import stored


@stored("encoding")
@dataclass(frozen=True, eq=False)
class Encoding:
    """Feature f reads input `columns[f]`, or `fills[f]` (the mean, or the commonest code) if it is missing.

    Where `members[f]` marks any category codes, the feature is 1 for those and 0 for the others; else it is
    the number itself. Features that are constant in the training runs are left out, so none may remain.
    """

    columns: np.ndarray
    fills: np.ndarray
    members: np.ndarray

    @classmethod
    def one_hot(cls, sample: Sample, drop_first: bool = False) -> Encoding:
        """An indicator for each category; of two categories, or with `drop_first`, all but the first."""
        return cls._learn(sample, lambda _, seen: list(seen[int(drop_first or len(seen) == 2) :, None]))

    @classmethod
    def ordered(cls, sample: Sample) -> Encoding:
        """Categories ranked by their mean target, as the indicators "rank above j"."""

        def subsets(codes: np.ndarray, seen: np.ndarray) -> list[np.ndarray]:
            means = np.bincount(codes, sample.y)[seen] / np.bincount(codes)[seen]
            ranked = seen[np.argsort(means, kind="stable")]
            return [ranked[rank:] for rank in range(1, len(ranked))]

        return cls._learn(sample, subsets)

    @classmethod
    def _learn(cls, sample: Sample, subsets: Callable[[np.ndarray, np.ndarray], list]) -> Encoding:
        x = sample.x
        known = ~np.isnan(x)
        means = np.where(known, x, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
        features: list[tuple] = []
        for column in np.flatnonzero(np.fmax.reduce(x) > np.fmin.reduce(x)).tolist():
            if not sample.categories[column]:
                features.append((column, means[column], ()))
                continue
            counts = np.bincount(x[known[:, column], column].astype(int))
            codes = np.where(known[:, column], x[:, column], counts.argmax()).astype(int)
            features += [(column, counts.argmax(), some) for some in subsets(codes, np.flatnonzero(counts))]
        members = np.zeros((len(features), max(sample.categories, default=0)), bool)
        for row, (_, _, some) in zip(members, features, strict=True):
            if len(some):
                row[some] = True
        return cls(
            np.array([f[0] for f in features], int), np.array([f[1] for f in features], float), members
        )

    def __len__(self) -> int:
        return len(self.columns)

    @cached_property
    def is_indicator(self) -> np.ndarray:
        return np.asarray(self.members.any(axis=1))

    @cached_property
    def _indicators(self) -> np.ndarray:
        return np.flatnonzero(self.is_indicator)

    def apply(self, x: np.ndarray) -> np.ndarray:
        """(designs, inputs) → a new C-ordered array (designs, features) without gaps."""
        features = x.take(self.columns, axis=1)
        np.copyto(features, self.fills, where=np.isnan(features))
        if len(which := self._indicators):
            features[:, which] = self.members[which, features[:, which].astype(int)]
        return features

    def select(self, features: np.ndarray) -> Encoding:
        return Encoding(self.columns[features], self.fills[features], self.members[features])

    def factor(self, feature: int, inputs: Sequence[Input]) -> Factor:
        """The feature in the engineer's names."""
        source = inputs[self.columns[feature]]
        codes = np.flatnonzero(self.members[feature])
        return Factor(source.name, categories=tuple(source.categories[code] for code in codes))
