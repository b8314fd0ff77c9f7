"""The nearest neighbours vote."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from metamodels.classes.scores import indicators
from metamodels.distances import squared_distances
from metamodels.forms.nearness import Neighbours, nearest_first, votes
from metamodels.learners.base import Effort
from metamodels.learners.classifiers.base import Candidate, Classifier
from metamodels.learners.classifiers.features import standardising
from metamodels.sample import Sample


class NearestNeighbours(Classifier):
    """Each run is voted on by the runs of other groups."""

    COUNTS = (5, 15, 45)
    MOST_POINTS = 4000

    def tuning_seconds(self, runs: int, features: int) -> float:
        return 0.02 + 1.5e-8 * runs * min(runs, self.MOST_POINTS)

    def candidates(self, sample: Sample, effort: Effort) -> Iterator[Candidate]:
        scaling = standardising(sample)
        points = scaling.features(sample.x).astype(np.float32)
        kept = np.random.default_rng(sample.seed).permutation(len(sample))[: self.MOST_POINTS]
        classes = indicators(sample.y[kept], len(sample.classes)).astype(np.uint8)
        others = max(len(kept) - int(np.bincount(sample.group_index[kept]).max()), 1)
        counts = sorted({min(count, others) for count in self.COUNTS})

        def nearest(rows: np.ndarray) -> np.ndarray:
            distances = squared_distances(points[rows], points[kept])
            distances[sample.groups[rows, None] == sample.groups[kept]] = np.inf
            return nearest_first(distances, counts[-1])

        blocks = np.array_split(np.arange(len(sample)), 1 + len(sample) // 256)
        ranked = classes[np.concatenate([nearest(rows) for rows in blocks])]
        for count in counts:
            refit = partial(Neighbours, scaling, points[kept], classes, count)
            yield Candidate(votes(ranked[:, :count]), refit, {"neighbours": count}, 0.3 / count)
