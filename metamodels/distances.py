"""Distances between points."""

import numpy as np

BLOCK = 256  # points at a time, so that their distances stay in the cache


def squared_distances(points: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    squares = np.square(points).sum(axis=1)[:, None] + np.square(anchors).sum(axis=1)
    return np.maximum(squares - 2 * points @ anchors.T, 0)


class Nearest:
    """Called with points, it gives each one's distance from the nearest anchor."""

    def __init__(self, anchors: np.ndarray) -> None:
        self.anchors = anchors
        # The nearest anchor a has the greatest p·a − a·a / 2, which is one product once p has a 1 appended.
        self.planes = np.vstack([anchors.T, -np.square(anchors).sum(axis=1) / 2])

    def __call__(self, points: np.ndarray) -> np.ndarray:
        if len(points) > BLOCK:
            return np.concatenate([self(points[at : at + BLOCK]) for at in range(0, len(points), BLOCK)])
        padded = np.empty((len(points), len(self.planes)), points.dtype)
        padded[:, :-1], padded[:, -1] = points, 1
        nearest = (padded @ self.planes).argmax(axis=1)
        offsets = points - self.anchors.take(nearest, axis=0)
        return np.sqrt(np.vecdot(offsets, offsets))
