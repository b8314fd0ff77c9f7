"""The studied domain: inside every range, on every relation between inputs, and near some run."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metamodels.distances import Nearest, squared_distances
from metamodels.forms.encoding import Encoding
from metamodels.inputs import Input, quantity
from metamodels.relations import Relations
from metamodels.sample import ROUNDING
from metamodels.storage import stored
from metamodels.study import Study

MOST_ANCHORS = 1000
LEAST_REACH = 0.1
REACH_OVER_SPACING = 1.5


@dataclass(frozen=True)
class Departure:
    """One reason why a design lies outside the studied domain."""

    parameter: str | None
    message: str


@stored("domain")
@dataclass(frozen=True, eq=False)
class Domain:
    """Distances are taken with each range scaled to 1; another category is also 1 away.

    A design is near if it, or the grid point closest to it, is within `reach` of an anchor. The anchors are
    the runs (`anchor_rows`; a covering subset of a large study) and the failed runs that lie among them.
    """

    inputs: list[Input]
    may_be_missing: np.ndarray
    encoding: Encoding
    scales: np.ndarray
    relations: Relations
    anchor_rows: np.ndarray
    anchors: np.ndarray
    reach: float

    @classmethod
    def of(cls, study: Study) -> Domain:
        encoding = Encoding.one_hot(study.sample)
        features = encoding.apply(study.x[study.distinct_rows])
        several = np.bincount(encoding.columns)[encoding.columns] > 1
        scales = np.where(several, np.sqrt(0.5), 1 / np.ptp(features, axis=0))
        points = _place(features, encoding, scales)
        chosen, reach = _choose_anchors(points)
        failed = _place(encoding.apply(study.failed[:MOST_ANCHORS]), encoding, scales)
        among = failed[Nearest(points[chosen])(failed) <= reach]
        gaps = np.isnan(study.x).any(axis=0)
        anchors = np.vstack([points[chosen], among])
        rows = study.distinct_rows[chosen]
        return cls(study.inputs, gaps, encoding, scales, Relations.of(study), rows, anchors, reach)

    def points(self, x: np.ndarray) -> np.ndarray:
        return _place(self.encoding.apply(x), self.encoding, self.scales)

    def locate(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Whether each design is inside, and its distance from the nearest anchor."""
        distance = self._nearest(self.points(x))
        inside = np.logical_and.reduce(self._in_range(x), 1)
        if len(self.relations):
            inside &= self.relations.hold(x).all(axis=1)
        if np.count_nonzero(doubtful := inside & (distance > self.reach)):
            inside[doubtful] = self._nearest(self.points(self._snapped(x[doubtful]))) <= self.reach
        return inside, distance

    def departures(self, row: np.ndarray) -> list[Departure]:
        x = row[None]
        if len(beyond := np.flatnonzero(~self._in_range(x)[0])):
            return [_range_departure(self.inputs[column], row[column]) for column in beyond]
        if broken := self.relations.explain(row, self.inputs):
            return [Departure(None, message) for message in broken]
        if self.locate(x)[0][0]:
            return []
        offsets = np.square(self.anchors - self.points(x))
        by_input = np.bincount(self.encoding.columns, offsets[offsets.sum(axis=1).argmin()])
        names = [self.inputs[i].name for i in np.argsort(-by_input)[:3] if by_input[i] >= by_input.max() / 4]
        message = (
            "Every parameter is within its range, but this combination is far from all runs. "
            f"The nearest run differs most in {' and '.join(names)}."
        )
        return [Departure(None, message)]

    @cached_property
    def _nearest(self) -> Nearest:
        return Nearest(self.anchors)

    @cached_property
    def _grids(self) -> list[tuple[int, np.ndarray, np.ndarray]]:
        """Each input that has levels: its column, the levels, and the midpoints between them."""
        levels = {column: np.array(each.levels) for column, each in enumerate(self.inputs) if each.levels}
        return [(column, each, (each[1:] + each[:-1]) / 2) for column, each in levels.items()]

    @cached_property
    def _limits(self) -> tuple[np.ndarray, np.ndarray]:
        low, high = np.array([(each.low, each.high) for each in self.inputs]).T
        slack = ROUNDING * (high - low) + 1e-14 * abs(high)
        return low - slack, high + slack

    def _in_range(self, x: np.ndarray) -> np.ndarray:
        low, high = self._limits
        return (x >= low) & (x <= high) | np.isnan(x) & self.may_be_missing

    def _snapped(self, x: np.ndarray) -> np.ndarray:
        snapped = x.copy()
        for column, levels, midpoints in self._grids:
            snapped[:, column] = levels[midpoints.searchsorted(x[:, column])]
        return np.where(np.isnan(x), x, snapped)


def _place(features: np.ndarray, encoding: Encoding, scales: np.ndarray) -> np.ndarray:
    return np.minimum(np.maximum((features - encoding.fills) * scales, -1e9), 1e9).astype(np.float32)


def _choose_anchors(points: np.ndarray) -> tuple[np.ndarray, float]:
    """Anchors that cover every run, and the reach: somewhat more than the usual gap between runs."""
    chosen = np.sort(np.random.default_rng(0).permutation(len(points))[:MOST_ANCHORS])
    between = squared_distances(points[chosen], points[chosen])
    np.fill_diagonal(between, np.inf)
    spacing = np.sqrt(np.quantile(between.min(axis=1), 0.95, method="lower"))
    reach = max(LEAST_REACH, REACH_OVER_SPACING * float(spacing))
    uncovered = np.arange(len(points))
    added = chosen
    while len(uncovered := uncovered[Nearest(points[added])(points[uncovered]) > reach]):
        added = uncovered[:: 1 + len(uncovered) // 100]
        chosen = np.concatenate([chosen, added])
    return chosen, reach


def _range_departure(source: Input, value: float) -> Departure:
    if np.isnan(value):
        return Departure(source.name, f"{source.name} has no value, and every run had one.")
    side, edge = ("below", source.low) if value < source.low else ("above", source.high)
    given, excess, low, high = (
        quantity(number, source.unit, digits=6)
        for number in (value, abs(value - edge), source.low, source.high)
    )
    return Departure(
        source.name, f"{source.name} is {given}: {excess} {side} the studied range, {low} to {high}."
    )


def constant_departure(source: Input, value: object) -> Departure:
    given, held = (
        each if isinstance(source.typical, str) else quantity(float(str(each)), source.unit, digits=10)
        for each in (value, source.typical)
    )
    return Departure(source.name, f"{source.name} is {given}, but it was {held} in every run.")
