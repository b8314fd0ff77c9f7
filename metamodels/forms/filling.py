"""KNN imputation: a missing number is the mean of the nearest training runs that have it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metamodels.forms.base import Form, Rule
from metamodels.inputs import Input
from metamodels.sample import Sample
from metamodels.storage import stored

NEIGHBOURS = 5
MOST_DONORS = 1000
BLOCK = 1000


@stored("filler")
@dataclass(frozen=True, eq=False)
class Filler:
    """`donors` holds training runs' numeric inputs (`columns`), standardised and with their own gaps."""

    columns: np.ndarray
    centres: np.ndarray
    scales: np.ndarray
    donors: np.ndarray

    @classmethod
    def learn(cls, sample: Sample) -> Filler | None:
        """None where no number is missing, or where there is no other number to go by."""
        varied = np.fmax.reduce(sample.x) > np.fmin.reduce(sample.x)
        columns = np.flatnonzero(varied & np.equal(sample.categories, 0))
        x = sample.x[:, columns]
        if len(columns) < 2 or not np.isnan(x).any():
            return None
        centres, scales = np.nanmean(x, axis=0), np.nanstd(x, axis=0)
        donors = x[np.random.default_rng(sample.seed).permutation(len(x))[:MOST_DONORS]]
        return cls(columns, centres, scales, (donors - centres) / scales)

    def fill(self, x: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(np.isnan(x[:, self.columns]).any(axis=1))
        x = x.copy()
        for start in range(0, len(rows), BLOCK):
            cells = np.ix_(rows[start : start + BLOCK], self.columns)
            filled = self._filled((x[cells] - self.centres) / self.scales) * self.scales + self.centres
            x[cells] = np.where(np.isnan(x[cells]), filled, x[cells])
        return x

    def _filled(self, points: np.ndarray) -> np.ndarray:
        has, given = 1.0 * ~np.isnan(points), 1.0 * ~np.isnan(self.donors)
        points, donors = np.nan_to_num(points).clip(-1e9, 1e9), np.nan_to_num(self.donors)
        squares = np.square(points) @ given.T + has @ np.square(donors).T - 2 * points @ donors.T
        common = has @ given.T
        distances = np.where(common > 0, squares / np.maximum(common, 1), np.inf)
        for column in np.flatnonzero(~has.all(axis=0) & given.any(axis=0)):
            rows, able = np.flatnonzero(has[:, column] == 0), np.flatnonzero(given[:, column])
            count = min(NEIGHBOURS, len(able))
            near = distances[np.ix_(rows, able)]
            nearest = np.argpartition(near, count - 1, axis=1)[:, :count]
            comparable = np.isfinite(np.take_along_axis(near, nearest, 1))
            total = (donors[able[nearest], column] * comparable).sum(axis=1)
            points[rows, column] = total / np.maximum(comparable.sum(axis=1), 1)
        return points

    def filled(self, sample: Sample) -> Sample:
        return replace(sample, x=self.fill(sample.x))


@stored("filled")
@dataclass(frozen=True, eq=False)
class Filled(Form):
    """A form that was learnt on filled runs, and so fills a design's gaps first."""

    filler: Filler
    form: Form

    def values(self, x: np.ndarray) -> np.ndarray:
        return self.form.values(self.filler.fill(x))

    def values_and_deviations(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        return self.form.values_and_deviations(self.filler.fill(x))

    def describe(self, inputs: Sequence[Input], target: str) -> str:
        return self.form.describe(inputs, target)

    def rules(self, inputs: Sequence[Input]) -> list[Rule] | None:
        return self.form.rules(inputs)

    def relevance(self) -> np.ndarray | None:
        return self.form.relevance()

    def effects(self, inputs: Sequence[Input]) -> list[dict[str, Any]]:
        return self.form.effects(inputs)
