"""One decision tree, and a forest of them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import sklearn
from sklearn.tree import DecisionTreeClassifier

from metamodels.classes.scores import smoothed_shares
from metamodels.errors import CannotFit
from metamodels.forms.encoding import Encoding
from metamodels.forms.forest import ForestForm
from metamodels.forms.model_tree import ModelTree
from metamodels.forms.odds import Ballot, Sorting
from metamodels.forms.transforms import UnitBox
from metamodels.learners.base import Effort
from metamodels.learners.classifiers.base import Candidate, Classifier, inner_tests
from metamodels.learners.ensembles import sklearn_tree
from metamodels.sample import Sample


def grow(features: np.ndarray, sample: Sample, weights: np.ndarray, **settings: Any) -> Any:
    """A scikit-learn tree. Runs of no weight take no part; `votes` adds the classes that are absent."""
    with sklearn.config_context(skip_parameter_validation=True):
        estimator = DecisionTreeClassifier(criterion="entropy", **settings)
        return estimator.fit(features, sample.y.astype(int), weights, check_input=False).tree_


def votes(tree: Any, sample: Sample) -> np.ndarray:
    """(nodes, classes)."""
    shares = np.zeros((tree.node_count, len(sample.classes)))
    shares[:, np.unique(sample.y).astype(int)] = tree.value[:, 0]
    return shares


def boxed(sample: Sample) -> tuple[UnitBox, np.ndarray]:
    box = UnitBox.of(sample)
    if not len(box):
        raise CannotFit("No input varies within a fold.")
    return box, np.ascontiguousarray(box.apply(sample.x), np.float32)


def ballot(box: UnitBox, trees: list[Any], scores: list[np.ndarray]) -> Ballot:
    """`scores` holds what each node of each tree adds."""
    nodes = np.concatenate(scores).astype(np.float32)
    is_leaf = np.concatenate([tree.children_left < 0 for tree in trees])
    table, entries = np.unique(nodes[is_leaf].view(f"V{nodes[0].nbytes}").ravel(), return_inverse=True)
    numbers = np.zeros(len(nodes))
    numbers[is_leaf] = entries
    by_tree = np.split(numbers, np.cumsum([tree.node_count for tree in trees[:-1]], dtype=int))
    forest = ForestForm.of(
        box, list(map(sklearn_tree, trees, by_tree, strict=True)), 0.0, 1.0, averaged=False
    )
    return Ballot(forest, table.view(np.float32).reshape(-1, nodes.shape[1]))


class DecisionTree(Classifier):
    """Grown best split first, so that each smaller tree is the start of the largest."""

    LEAVES = (2, 4, 7, 12, 20, 32)
    ENOUGH_RUNS = 3000  # to choose among so few leaves

    def tuning_seconds(self, runs: int, features: int) -> float:
        return 0.015 + (runs + min(3 * runs, 4 * self.ENOUGH_RUNS)) * (3e-6 + 5e-7 * features)

    def candidates(self, sample: Sample, effort: Effort) -> Iterator[Candidate]:
        tests = inner_tests(sample, 4)
        trainings = (np.flatnonzero(~test) for test in tests)
        growers = [
            self._grower(sample.take(rows[:: 1 + len(rows) // self.ENOUGH_RUNS])) for rows in trainings
        ]
        for leaves in self.LEAVES:
            held_out = np.empty((len(sample), len(sample.classes)))
            for test, grower in zip(tests, growers, strict=True):
                held_out[test] = grower(leaves).values(sample.x[test])
            yield Candidate(held_out, partial(self._refit, sample, leaves), {"leaves": leaves}, 1e-6)

    def _refit(self, sample: Sample, leaves: int) -> Sorting:
        return self._grower(sample)(leaves)

    def _grower(self, sample: Sample) -> partial[Sorting]:
        """Categories are ordinal here: ranked by their mean class."""
        encoding = Encoding.ordered(sample)
        encoded = encoding.apply(sample.x)
        box = UnitBox(encoding, encoded.min(axis=0), np.ptp(encoded, axis=0), np.empty(0, int))
        # A constant feature lets a tree of one leaf grow where no input differs.
        features = np.c_[box.apply(sample.x), np.zeros(len(sample))].astype(np.float32)
        settings = {"max_leaf_nodes": max(self.LEAVES), "min_samples_leaf": 3, "random_state": sample.seed}
        return partial(_first_leaves, grow(features, sample, np.ones(len(sample)), **settings), box, sample)


def _first_leaves(tree: Any, box: UnitBox, sample: Sample, count: int) -> Sorting:
    size = min(2 * count - 1, tree.node_count)
    branches = np.column_stack([tree.children_left, tree.children_right])[:size]
    is_leaf = (branches[:, 0] < 0) | (branches[:, 0] >= size)
    places = np.where(is_leaf, -is_leaf.cumsum(dtype=int), np.cumsum(~is_leaf) - 1)
    features, runs = tree.feature[:size][~is_leaf], tree.n_node_samples[:size][is_leaf]
    thresholds = tree.threshold[:size][~is_leaf] * box.span[features] + box.low[features]
    numbers = np.arange(len(runs), dtype=float)
    sorter = ModelTree(
        encoding=box.encoding,
        roots=places[:1],
        features=features,
        thresholds=thresholds,
        children=places[branches[~is_leaf]],
        slopes=np.zeros((len(runs), len(box.encoding))),
        intercepts=numbers,
        bounds=np.c_[numbers, numbers],
        runs=runs,
        as_rules=False,
    )
    counts = votes(tree, sample)[:size][is_leaf] * runs[:, None]
    return Sorting(sorter, (counts + smoothed_shares(sample.y, len(sample.classes))) / (runs[:, None] + 1))


class RandomForest(Classifier):
    """Each tree is grown without a third of the groups, which it then predicts."""

    takes_gaps = True
    MOST_RUNS = 3000  # for one tree

    def tuning_seconds(self, runs: int, features: int) -> float:
        return 0.1 + 1.2e-4 * min(runs, self.MOST_RUNS) * features**0.5

    def candidates(self, sample: Sample, effort: Effort) -> Iterator[Candidate]:
        box, features = boxed(sample)
        rng = np.random.RandomState(sample.seed)
        tried = min(int(1.5 * features.shape[1] ** 0.5) + 1, features.shape[1])
        repeats = 50 if len(sample) < 1000 else 30 if len(sample) < 5000 else 20
        held_out = np.zeros((len(sample), len(sample.classes)))
        trees, leaves = [], []
        for folds in sample.folds(3, repeats):
            for fold in range(folds.max() + 1):
                test = folds == fold
                drawn = ~test & (rng.random(len(sample)) * (~test).sum() < self.MOST_RUNS)
                least = 1 + len(sample) // 4000
                trees.append(
                    grow(
                        features,
                        sample,
                        1.0 * drawn,
                        max_features=tried,
                        min_samples_leaf=least,
                        random_state=rng,
                    )
                )
                leaves.append(votes(trees[-1], sample))
                held_out[test] += leaves[-1][trees[-1].apply(features[test])] / repeats
        refit = partial(ballot, box, trees, [each / len(trees) for each in leaves])
        for cushion in (0.003, 0.05):
            yield Candidate(held_out, refit, {"trees": len(trees)}, cushion)
