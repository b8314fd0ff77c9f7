"""A learnt field, as data that NumPy alone evaluates."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metamodels.domain import Domain
from metamodels.fields.field import Field
from metamodels.forms.base import Form
from metamodels.storage import pack, stored, unpack
from metamodels.study import Study


@stored("reduced basis")
@dataclass(frozen=True, eq=False)
class ReducedBasis(Form):
    """The mean plus `modes` (modes, nodes), each weighted by its own form. Values are (designs, nodes)."""

    mean: np.ndarray
    modes: np.ndarray
    weights: tuple[Form, ...]

    def values(self, x: np.ndarray) -> np.ndarray:
        weights = np.array([form.values(x) for form in self.weights], np.float32).reshape(-1, len(x))
        return self.mean + weights.T @ self.modes


@stored("node network")
@dataclass(frozen=True, eq=False)
class NodeNetwork(Form):
    """A network on a design's inputs and a node's place. Values are (designs, nodes)."""

    network: Form
    places: np.ndarray

    def values(self, x: np.ndarray) -> np.ndarray:
        rows = (np.hstack([np.tile(design, (len(self.places), 1)), self.places]) for design in x)
        return np.array([self.network.values(each) for each in rows]).reshape(len(x), len(self.places))


@stored("field model")
@dataclass(frozen=True, eq=False)
class FieldModel:
    """Predicts on one reference mesh, which `shape` moves to the design's size.

    `errors` is the error map: that mesh, with each node's RMSE on unseen runs as its values. `span` is the
    least and the greatest value of all runs, and `floor` is 0 for a field that was never negative.
    """

    study: Study
    domain: Domain
    form: Form
    shape: ReducedBasis
    errors: Field
    span: tuple[float, float]
    floor: float
    report: dict[str, Any]

    def predict(self, design: Mapping[str, Any]) -> Field:
        x = self.study.bind(_as_columns(design))
        points = self.shape.values(x).reshape(self.errors.points.shape)
        return replace(self.errors, points=points, values=np.maximum(self.form.values(x)[0], self.floor))

    def covers(self, design: Mapping[str, Any]) -> bool:
        """Whether the design lies in the domain of the runs that had a field."""
        columns = _as_columns(design)
        changed = any(differs[0] for _, differs in self.study.changed_constants(columns))
        return not changed and bool(self.domain.locate(self.study.bind(columns))[0][0])

    def to_bytes(self) -> bytes:
        return pack(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> FieldModel:
        return unpack(data, cls)


def _as_columns(design: Mapping[str, Any]) -> dict[str, list[Any]]:
    return {name: [value] for name, value in design.items()}
