"""The outer splits of ROPE, which all learners share."""

from dataclasses import dataclass, replace

import numpy as np

from metamodels.errors import DataError
from metamodels.forms.encoding import Encoding
from metamodels.learners.base import Effort
from metamodels.sample import Sample
from metamodels.study import Study, category_text, group_code

MOST_FACTOR_LEVELS = 7
MOST_LEVEL_TESTS = 6
MIXED_FOLDS = 5
FIRST_AUDITION = 1000
FEWEST_OF_A_CLASS = 25


@dataclass(frozen=True)
class Splits:
    """Numbered in order: every repeat's folds, the level tests, the group tests, the final fit, auditions.

    `numbers` (repeats, runs) is each run's fold. `factors` are the inputs that were set to a few levels by
    design, and `left_out` maps those with inner levels to the runs at the level that is tested. With named
    groups, `mixed` (1, runs) are folds that ignore them, and `held_out` marks one group to test on its own.
    An audition tests on the first fold, after training on just the runs that it marks.
    """

    numbers: np.ndarray
    factors: list[int]
    left_out: dict[int, np.ndarray]
    effort: Effort
    mixed: np.ndarray | None = None
    held_out: np.ndarray | None = None
    held_out_name: str = ""
    auditions: tuple[np.ndarray, ...] = ()

    @classmethod
    def of(cls, study: Study, paper: bool, seed: int, hold_out: object = None) -> Splits:
        sample = replace(study.sample, seed=seed)
        designs = len(study.distinct_rows)
        if designs <= 25:
            folds, repeats = min(5, designs // 2), 3
        else:
            many = 1000 if study.classes else 3000
            folds, repeats = 10 if len(sample) <= many else 5, 2 if len(sample) <= 50 else 1
        folds = 10 if paper and designs > 25 else folds
        if study.classes and study.grouping:
            # Leaving out all of a class's few groups would shift the shares against it.
            fewest = min(len(set(sample.groups[sample.y == code])) for code in range(len(study.classes)))
            folds = min(folds, max(3, fewest))
        numbers = sample.folds(folds, 10 if paper else repeats)
        factors = [] if study.classes else [c for c in _free_inputs(study) if _is_factor(study, c)]
        inner = [column for column in factors if len(study.inputs[column].levels) > 2]
        strongest = sorted(inner, key=lambda column: -_main_effect(study, column))[:MOST_LEVEL_TESTS]
        left_out = {column: _inner_level(study, column) for column in strongest}
        mixed = None
        if sample.group_count < designs:
            mixed = replace(study.ungrouped.sample, seed=seed).folds(min(folds, MIXED_FOLDS))
        return cls(
            numbers,
            factors,
            left_out,
            Effort(10, 3, paper=True) if paper else Effort(),
            mixed,
            None if hold_out is None else _named_group(study, hold_out),
            category_text(hold_out),
            _growing_samples(sample, numbers[0] != 0) if study.classes else (),
        )

    @property
    def repeats(self) -> int:
        return len(self.numbers)

    @property
    def folds(self) -> int:
        return int(self.numbers[0].max()) + 1

    @property
    def all_folds(self) -> range:
        return range(self.folds * self.repeats)

    @property
    def first_folds(self) -> range:
        """The folds on which the learners race."""
        runs = self.numbers.shape[1]
        return range(1 if runs > 3000 else 3 if self.folds > 5 else 2 if runs > 1000 else self.folds)

    @property
    def level_tests(self) -> dict[int, int]:
        """The split number for each factor with an inner level."""
        return {column: split for split, column in enumerate(self.left_out, len(self.all_folds))}

    @property
    def mixed_folds(self) -> range:
        first = len(self.all_folds) + len(self.left_out)
        return range(first, first if self.mixed is None else first + int(self.mixed.max()) + 1)

    @property
    def final(self) -> int:
        return self.mixed_folds.stop + (self.held_out is not None)

    @property
    def audition_numbers(self) -> range:
        return range(self.final + 1, self.final + 1 + len(self.auditions))

    def test(self, split: int) -> np.ndarray:
        """Which runs the split holds back."""
        repeat, fold = divmod(split, self.folds)
        if repeat < self.repeats:
            return np.asarray(self.numbers[repeat] == fold)
        if split >= self.final:
            return self.test(0) & (split > self.final)
        if self.mixed is not None and split in self.mixed_folds:
            return np.asarray(self.mixed[0] == split - self.mixed_folds.start)
        if self.held_out is not None and split == self.final - 1:
            return self.held_out
        return list(self.left_out.values())[split - len(self.all_folds)]

    def training(self, split: int) -> np.ndarray:
        return self.auditions[split - self.final - 1] if split > self.final else ~self.test(split)


def _named_group(study: Study, name: object) -> np.ndarray:
    """Its runs, and those that share a design with them."""
    if study.grouping is None:
        raise DataError(f"To hold out “{name}”, say which column holds the groups.")
    members = study.grouping.codes == group_code(study.grouping.source, name)
    designs = study.ungrouped.groups
    return np.isin(designs, designs[members])


def _growing_samples(sample: Sample, available: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each three times the last, and large enough to hold some runs of the rarest class."""
    draws = np.random.default_rng([sample.seed, 1]).random(len(sample))
    least = max(FIRST_AUDITION / available.sum(), FEWEST_OF_A_CLASS / np.bincount(sample.y.astype(int)).min())
    return tuple(available & (draws < share) for share in least * 3 ** np.arange(4) if share <= 0.4)


def _level_index(study: Study, column: int) -> np.ndarray:
    levels = np.array(study.inputs[column].levels)
    return np.searchsorted((levels[1:] + levels[:-1]) / 2, study.x[:, column])


def _free_inputs(study: Study) -> list[int]:
    """The inputs that the others do not largely determine; only their levels can be tested on their own."""
    encoding = Encoding.one_hot(study.sample, drop_first=True)
    if not 1 < len(encoding) < len(study.distinct_rows):
        return encoding.columns[:1].tolist() if len(encoding) == 1 else []
    correlations = np.corrcoef(encoding.apply(study.x[study.distinct_rows]), rowvar=False)
    inflation = np.linalg.inv(correlations + 1e-9 * np.eye(len(encoding))).diagonal()
    return np.unique(encoding.columns[inflation < 2]).tolist()


def _is_factor(study: Study, column: int) -> bool:
    count = len(study.inputs[column].levels)
    if not 2 <= count <= MOST_FACTOR_LEVELS or np.isnan(study.x[:, column]).any():
        return False
    runs = np.bincount(_level_index(study, column)[study.distinct_rows], minlength=count)
    return bool(runs.min() >= runs.mean() / 4)


def _main_effect(study: Study, column: int) -> float:
    index = _level_index(study, column)
    return float((np.bincount(index, study.y - study.y.mean()) ** 2 / np.bincount(index)).sum())


def _inner_level(study: Study, column: int) -> np.ndarray:
    """The runs at every second inner level, each of which then lies between two that are kept."""
    index = _level_index(study, column)
    count = len(study.inputs[column].levels)
    return np.asarray((index % 2 == 1) & (index < count - 1))
