"""Everything that the splits showed about one learner."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from metamodels.classes.scores import log_losses
from metamodels.forms.base import Form
from metamodels.forms.power_law import PowerLawForm
from metamodels.outcome import Trial
from metamodels.splits import Splits
from metamodels.study import Study

# Leaving a level out doubles the gap, which at least doubles the error between levels.
GAP_RATIO = 0.5
STEP = 0.36  # of the effect; a step midway is 0.5 off the straight line
MEAN_SQUARED_BUMP = 8 / 15
FOUND = 1e-4  # of the deviation; leaves room for results that were written with five or six digits


@dataclass(frozen=True, eq=False)
class Record:
    """Its error is the RMSE or, for classes, the log loss."""

    name: str
    trials: dict[int, Trial]
    study: Study
    splits: Splits

    @property
    def finished(self) -> bool:
        return self.splits.final in self.trials

    @property
    def form(self) -> Form:
        form = self.trials[self.splits.final].form
        assert form is not None
        return form

    @cached_property
    def folds(self) -> list[int]:
        """The folds that were run: all, unless the learner was stopped early."""
        return [split for split in self.splits.all_folds if split in self.trials]

    def residuals(self, split: int) -> np.ndarray:
        return self.trials[split].predicted - self.study.y[self.splits.test(split)]

    @cached_property
    def fold_errors(self) -> np.ndarray:
        return np.array([self.error_on([split]) for split in self.folds])

    def losses(self, predicted: np.ndarray, y: np.ndarray) -> np.ndarray:
        return log_losses(predicted, y) if self.study.classes else np.square(predicted - y)

    def as_error(self, mean_loss: float) -> float:
        return float(mean_loss if self.study.classes else np.sqrt(mean_loss))

    def error_on(self, splits: Iterable[int]) -> float:
        losses = [self.losses(self.trials[s].predicted, self.study.y[self.splits.test(s)]) for s in splits]
        return self.as_error(np.concatenate(losses).mean())

    @cached_property
    def error(self) -> float:
        return self.error_on(self.folds)

    @cached_property
    def predicted(self) -> np.ndarray:
        """Out of fold, (repeats, runs), or for classes their probabilities (repeats, runs, classes)."""
        predicted = np.full(self.splits.numbers.shape + self.trials[0].predicted.shape[1:], np.nan)
        for split in self.folds:
            predicted[split // self.splits.folds, self.splits.test(split)] = self.trials[split].predicted
        return predicted

    @cached_property
    def for_known_groups(self) -> Record | None:
        """That of the folds that ignore the named groups, so that a tested run's group has been seen."""
        splits = self.splits
        if splits.mixed is None:
            return None
        order = [*splits.mixed_folds, *splits.level_tests.values(), splits.final]
        trials = {number: self.trials[split] for number, split in enumerate(order)}
        mixed = replace(splits, numbers=splits.mixed, mixed=None, held_out=None)
        return Record(self.name, trials, self.study.ungrouped, mixed)

    @cached_property
    def between_levels(self) -> dict[int, tuple[float, float]]:
        """For each factor, two extra errors midway between its levels: one that was seen, one only feared."""
        errors = {}
        for column in self.splits.factors:
            if column in self.proven:
                errors[column] = (0.0, 0.0)
            elif (split := self.splits.level_tests.get(column)) is not None:
                on_level = rms((self.predicted - self.study.y)[:, self.splits.test(split)])
                excess = np.sqrt(max(rms(self.residuals(split)) ** 2 - on_level**2, 0))
                errors[column] = (GAP_RATIO * float(excess), 0.0)
            else:
                errors[column] = self._untested_gap(column)
        return errors

    @cached_property
    def proven(self) -> list[int]:
        """The factors whose bend is known, as an exact formula came out that the levels did not force."""
        form, study = self.form, self.study
        if not isinstance(form, PowerLawForm) or np.median(self.fold_errors) > FOUND * study.y.std():
            return []
        if rms(form.values(study.x) - study.y) > FOUND * study.y.std():
            return []
        return [c for c in self.splits.factors if form.pins_down(c, len(study.inputs[c].levels))]

    def _untested_gap(self, column: int) -> tuple[float, float]:
        """Two levels cannot show a bend. Fear that of a power law; a step in the model is an error."""
        levels = self.study.inputs[column].levels
        low, high = levels[len(levels) // 2 - 1], levels[len(levels) // 2]
        x = self.study.x[:: 1 + len(self.study.x) // 200].copy()
        values = []
        for setting in (low, (low + high) / 2, high):
            x[:, column] = setting
            values.append(self.form.values(x))
        relative_gap = (high - low) / max(abs(low), abs(high))
        effect, bend = rms(values[2] - values[0]), rms(values[1] - (values[0] + values[2]) / 2)
        return bend if bend > STEP * effect else 0.0, float(np.clip(relative_gap / 5, 0.04, 0.15)) * effect

    @cached_property
    def error_anywhere(self) -> float:
        """The RMSE to expect over the whole domain; without factors, the out-of-fold RMSE."""
        between = sum(seen**2 for seen, _ in self.between_levels.values())
        return float(np.sqrt(self.error**2 + MEAN_SQUARED_BUMP * between))

    @cached_property
    def feared_error(self) -> float:
        """The RMSE that unseen bends between two levels may add."""
        return float(
            np.sqrt(MEAN_SQUARED_BUMP * sum(feared**2 for _, feared in self.between_levels.values()))
        )


def rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.square(values).mean()))
