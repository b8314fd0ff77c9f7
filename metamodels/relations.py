"""Linear relations that held between the inputs of all runs, exactly or nearly."""

from dataclasses import dataclass

import numpy as np

from metamodels.forms.encoding import Encoding
from metamodels.inputs import Input
from metamodels.storage import stored
from metamodels.study import Study

EXACT_VARIANCE = 1e-12
MARGIN = 0.3


@stored("relations")
@dataclass(frozen=True, eq=False)
class Relations:
    """In every run, `(features − means) @ directions` lay well between `low` and `high`."""

    encoding: Encoding
    means: np.ndarray
    deviations: np.ndarray
    directions: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, study: Study) -> Relations:
        encoding = Encoding.one_hot(study.sample, drop_first=True)
        features = encoding.apply(study.x[study.distinct_rows])
        means, deviations = features.mean(axis=0), features.std(axis=0)
        standard = (features - means) / deviations
        directions = _thin_directions(standard)
        along = standard @ directions
        margin = MARGIN * np.ptp(along, axis=0) + 1e-4
        limits = along.min(axis=0) - margin, along.max(axis=0) + margin
        return cls(encoding, means, deviations, directions / deviations[:, None], *limits)

    def __len__(self) -> int:
        return len(self.low)

    def hold(self, x: np.ndarray) -> np.ndarray:
        """(designs, relations)."""
        along = (self.encoding.apply(x) - self.means) @ self.directions
        return (along >= self.low) & (along <= self.high)

    def explain(self, row: np.ndarray, inputs: list[Input]) -> list[str]:
        messages = []
        for relation in np.flatnonzero(~self.hold(row[None])[0]):
            weights = abs(self.directions[:, relation] * self.deviations)
            involved = weights >= min(weights.max() / 5, np.sort(weights)[-2])
            *others, last = (inputs[column].name for column in np.unique(self.encoding.columns[involved]))
            names = f"{', '.join(others)} and {last}" if others else f"{last} and the other inputs"
            messages.append(f"{names} varied together in all runs, and this design breaks their relation.")
        return list(dict.fromkeys(messages))


def _thin_directions(standard: np.ndarray) -> np.ndarray:
    """The directions (features, relations) in which the runs spread far less than chance would allow."""
    runs, count = standard.shape
    if count >= runs:
        # So few runs always lie in a subspace, which says nothing about the inputs.
        return np.empty((count, 0))
    variances, vectors = np.linalg.eigh(standard.T @ standard / runs)
    exact = variances < EXACT_VARIANCE
    least_by_chance = (1 - np.sqrt(count / runs)) ** 2  # the Marchenko–Pastur edge
    thin = ~exact & (variances < least_by_chance / 4) & (runs >= 2 * count + 4)
    return np.hstack([_sparse_basis(vectors[:, exact]), vectors[:, thin]])


def _sparse_basis(vectors: np.ndarray) -> np.ndarray:
    """Gauss–Jordan elimination, so that each relation names only its own inputs."""
    rows = vectors.T.copy()
    for index in range(len(rows)):
        pivot = abs(rows[index]).argmax()
        unit = rows[index] / rows[index, pivot]
        rows -= np.outer(rows[:, pivot], unit)
        rows[index] = unit
    return rows.T
