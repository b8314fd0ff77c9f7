"""Runs as the learners see them: plain arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

ROUNDING = 1e-9  # values closer than this share of their range count as the same
MOST_CHECKING_RUNS = 4000


@dataclass(frozen=True)
class Sample:
    """`x` (runs, inputs) holds numbers in the engineer's units, category codes, and NaN where missing.

    `categories` counts each input's categories, 0 for a number. Runs with the same entry in `groups`
    must never be split between training and testing. Inside a fold, an input may be constant or wholly
    missing, and a category may be absent. If the target has `classes`, `y` holds their codes.
    """

    x: np.ndarray
    y: np.ndarray
    groups: np.ndarray
    categories: tuple[int, ...]
    seed: int = 0
    classes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: np.ndarray) -> Sample:
        return replace(self, x=self.x[rows], y=self.y[rows], groups=self.groups[rows])

    def only(self, columns: np.ndarray) -> Sample:
        """With all other inputs missing, so that learners ignore them and the rest keep their places."""
        return replace(self, x=np.where(np.isin(np.arange(self.x.shape[1]), columns), self.x, np.nan))

    @cached_property
    def group_index(self) -> np.ndarray:
        """The groups, renumbered from 0 without gaps."""
        return np.unique(self.groups, return_inverse=True)[1]

    @cached_property
    def group_count(self) -> int:
        return int(self.group_index.max()) + 1

    def folds(self, count: int, repeats: int = 1) -> np.ndarray:
        """Each run's fold, (repeats, runs), reshuffled for each repeat. Few groups give fewer folds."""
        dealt = np.tile(np.arange(self.group_count) % count, (repeats, 1))
        rng = np.random.default_rng(self.seed)
        if self.classes:
            # Dealing the groups out class by class gives every fold its share of each.
            places = (self._strata + rng.random(dealt.shape)).argsort(axis=1).argsort(axis=1)
            return (places % count).take(self.group_index, axis=1)
        return rng.permuted(dealt, axis=1).take(self.group_index, axis=1)

    @cached_property
    def _strata(self) -> np.ndarray:
        """Whole numbers that sort the groups by their rarest class, then by how many of it they hold."""
        codes = self.y.astype(int)
        rarity = np.bincount(codes).argsort(kind="stable").argsort()[codes]
        rarest = np.full(self.group_count, len(self.classes))
        np.minimum.at(rarest, self.group_index, rarity)
        return rarest * len(self) - np.bincount(self.group_index, rarity == rarest[self.group_index])

    def checking_runs(self) -> np.ndarray:
        """Whole groups, at most a tenth of the runs, for which all learners give held-out predictions."""
        return np.asarray(self.folds(max(10, len(self) // MOST_CHECKING_RUNS))[0] == 0)


def level_counts(x: np.ndarray) -> np.ndarray:
    """The number of distinct values in each column, not counting NaN or differences in rounding."""
    steps = np.diff(np.sort(x, axis=0), axis=0)
    return 1 + (steps > ROUNDING * (np.fmax.reduce(x) - np.fmin.reduce(x))).sum(axis=0)


def replicate_groups(x: np.ndarray) -> np.ndarray:
    """One number for each distinct row."""
    low = np.fmin.reduce(x)
    span = np.fmax.reduce(x) - low
    steps = np.round((x - low) / np.where(span > 0, span * ROUNDING, 1))
    return np.unique(np.where(np.isnan(steps), -1, steps), axis=0, return_inverse=True)[1].ravel()
