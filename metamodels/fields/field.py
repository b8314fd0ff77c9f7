"""One run's field, and its values on another run's mesh."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metamodels.storage import pack, stored, unpack

PIECE_PREFIX = "field:"  # tells the pieces that learn a field from those of its maximum


@stored("field")
@dataclass(frozen=True, eq=False)
class Field:
    """`values` (nodes,) at `points` (nodes, 1 to 3 axes). A curve has one axis, in rising order.

    `triangles` (count, 3) index the nodes of the visible surface; a table of points has none.
    """

    points: np.ndarray
    values: np.ndarray
    triangles: np.ndarray

    @cached_property
    def places(self) -> np.ndarray:
        """The points within the bounding box, from 0 to 1. Meshes of different runs meet there."""
        extent = np.ptp(self.points, axis=0)
        return (self.points - self.points.min(axis=0)) / np.where(extent > 0, extent, 1)

    def shares_mesh(self, other: Field) -> bool:
        """Whether the nodes correspond one to one, as in a morphed mesh."""
        if self.points.shape != other.points.shape:
            return False
        if len(self.triangles):
            return np.array_equal(self.triangles, other.triangles)
        return np.allclose(self.places, other.places, atol=1e-6)

    def points_on(self, other: Field) -> np.ndarray:
        """Where the nodes of `other` lie in this run."""
        if self.shares_mesh(other):
            return self.points
        return self.points.min(axis=0) + other.places * np.ptp(self.points, axis=0)

    def values_on(self, other: Field) -> np.ndarray:
        """This field at the nodes of `other`."""
        if self.shares_mesh(other):
            return self.values
        wanted = self.points_on(other)
        if wanted.shape[1] == 1:
            return np.interp(wanted[:, 0], self.points[:, 0], self.values)
        return _interpolate(self.points.astype(float), self.values, wanted)

    def to_bytes(self) -> bytes:
        return pack(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Field:
        return unpack(data, cls)


def _interpolate(points: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """A weighted plane through the nearest nodes, which needs no cells and works on shells too."""
    from scipy.spatial import KDTree

    axes = points.shape[1]
    distances, near = KDTree(points).query(wanted, range(1, min(3 * axes, len(points)) + 1))
    reach = np.maximum(distances[:, -1:], 1e-300)
    weights = 1 / (np.square(distances / reach) + 1e-4) ** 2
    terms = np.concatenate(
        [np.ones((*near.shape, 1)), (points[near] - wanted[:, None]) / reach[..., None]], 2
    )
    weighted = (terms * weights[..., None]).swapaxes(1, 2)
    # The small ridge settles slopes that the neighbours leave open, as across a shell.
    planes = np.linalg.solve(weighted @ terms + np.diag([0] + [1e-4] * axes), weighted @ values[near, None])
    return planes[:, 0, 0].clip(values[near].min(axis=1), values[near].max(axis=1))
