"""Learning a field, cut into pieces as `metamodels.Problem` is."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances_argmin

from metamodels.domain import Domain
from metamodels.errors import DataError
from metamodels.fields.field import PIECE_PREFIX, Field
from metamodels.fields.learners import learn_basis, learn_network
from metamodels.fields.model import FieldModel, ReducedBasis
from metamodels.forms.base import Form
from metamodels.outcome import Outcome, Trial
from metamodels.preparation import prepare_study
from metamodels.problem import Done
from metamodels.study import Study

BASIS, NETWORK, SHAPE = "reduced basis", "neural network", "shape"
FOLDS = 5


@dataclass(frozen=True)
class FieldProblem:
    """One field for each run. A piece is field:LEARNER/FOLD; the fold after the last holds nothing out."""

    study: Study
    fields: Sequence[Field]
    seed: int = 0

    @classmethod
    def prepare(cls, inputs: Any, fields: Sequence[Field], seed: int = 0) -> FieldProblem:
        if len({field.points.shape[1] for field in fields}) > 1:
            raise DataError("The fields differ in their number of coordinates.")
        inputs = pd.DataFrame(inputs)
        maxima = pd.Series([field.values.max() for field in fields], inputs.index, float, "the field")
        return cls(prepare_study(inputs, maxima), fields, seed)

    @cached_property
    def _reference(self) -> Field:
        return max(self.fields, key=lambda field: len(field.values))

    @cached_property
    def _aligned(self) -> np.ndarray:
        return np.array([field.values_on(self._reference) for field in self.fields], np.float32)

    @cached_property
    def _domain(self) -> Domain:
        return Domain.of(self.study)

    @cached_property
    def _folds(self) -> np.ndarray:
        """Whole runs are held out: nodes of one run would give each other away."""
        return replace(self.study.sample, seed=self.seed).folds(FOLDS)[0]

    @property
    def _final(self) -> int:
        return int(self._folds.max()) + 1

    @cached_property
    def _pieces(self) -> list[str]:
        trials = [_key(name, fold) for name in (NETWORK, BASIS) for fold in range(self._final + 1)]
        return [*trials, _key(SHAPE, self._final)]

    @property
    def estimated_seconds(self) -> float:
        return len(self._pieces) * (0.5 + 1e-7 * len(self.fields) * len(self._reference.values))

    def next_pieces(self, done: Done) -> list[str]:
        return [piece for piece in self._pieces if piece not in done]

    def progress(self, done_keys: Collection[str]) -> float:
        return len(done_keys) / len(self._pieces)

    def run(self, piece: str, done: Done) -> Outcome:
        name, fold = _parse(piece)
        test = self._folds == fold
        try:
            form = self._learn(name, ~test)
        except (ValueError, ArithmeticError) as error:
            return Outcome.failure(str(error))
        if not test.any():
            return Outcome({fold: Trial(np.empty(0), np.empty(0), form=form)})
        predicted = np.maximum(form.values(self.study.x[test]), self._floor).astype(np.float32)
        return Outcome({fold: Trial(predicted, np.empty(0))})

    def _learn(self, name: str, training: np.ndarray) -> Form:
        sample = replace(self.study.sample.take(training), seed=self.seed)
        if name == SHAPE:
            return learn_basis(sample, np.array([f.points_on(self._reference).ravel() for f in self.fields]))
        if name == BASIS:
            return learn_basis(sample, self._aligned[training])
        return learn_network(sample, self._aligned[training], self._reference.places)

    @cached_property
    def _floor(self) -> float:
        return 0.0 if min(field.values.min() for field in self.fields) >= 0 else -math.inf

    def conclude(self, done: Done) -> FieldModel:
        reasons = {_parse(piece)[0]: done[piece].reason for piece in self._pieces if done[piece].reason}
        unseen = {name: self._out_of_fold(name, done) for name in (BASIS, NETWORK) if name not in reasons}
        if SHAPE in reasons or not unseen:
            raise DataError(f"The field could not be learnt. {next(iter(reasons.values()))}")
        errors = {
            name: self._rmse([replace(self._reference, values=values) for values in predicted])
            for name, predicted in unseen.items()
        }
        ranked = sorted(errors, key=errors.__getitem__)
        report = {
            "winner": ranked[0],
            "rmse": errors[ranked[0]],
            "learners": [{"name": name, "rmse": errors[name]} for name in ranked],
            "skipped": [{"name": name, "reason": reason} for name, reason in reasons.items()],
            "nearest_run_rmse": self._rmse(self._nearest_fields()),
            "runs": len(self.fields),
            "nodes": len(self._reference.values),
            "folds": self._final,
        }
        form, shape = (done[_key(name, self._final)].trials[self._final].form for name in (ranked[0], SHAPE))
        assert form is not None
        assert isinstance(shape, ReducedBasis)
        by_node = np.sqrt(np.square(unseen[ranked[0]] - self._aligned, dtype=float).mean(axis=0))
        span = float(self._aligned.min()), float(self._aligned.max())
        error_map = replace(self._reference, values=by_node)
        return FieldModel(self.study, self._domain, form, shape, error_map, span, self._floor, report)

    def _out_of_fold(self, name: str, done: Done) -> np.ndarray:
        predicted = np.empty_like(self._aligned)
        for fold in range(self._final):
            predicted[self._folds == fold] = done[_key(name, fold)].trials[fold].predicted
        return predicted

    def _nearest_fields(self) -> list[Field]:
        """What an engineer without a metamodel would look at: the nearest run of another fold."""
        points = self._domain.points(self.study.x)
        nearest = np.empty(len(points), int)
        for fold in range(self._final):
            test = self._folds == fold
            nearest[test] = np.flatnonzero(~test)[pairwise_distances_argmin(points[test], points[~test])]
        return [self.fields[run] for run in nearest]

    def _rmse(self, guesses: list[Field]) -> float:
        return field_rmse(guesses, self.fields)


def learn_field(inputs: Any, fields: Sequence[Field], seed: int = 0) -> FieldModel:
    """Learn in this process from a DataFrame of inputs, with a field for each row."""
    problem = FieldProblem.prepare(inputs, fields, seed)
    return problem.conclude({piece: problem.run(piece, {}) for piece in problem.next_pieces({})})


def field_rmse(guesses: Sequence[Field], truths: Sequence[Field]) -> float:
    """Measured on each true field's own mesh, so the loss in changing meshes counts. Runs weigh the same."""
    pairs = zip(guesses, truths, strict=True)
    squares = [np.square(guess.values_on(truth) - truth.values, dtype=float).mean() for guess, truth in pairs]
    return math.sqrt(np.mean(squares))


def _key(name: str, fold: int) -> str:
    return f"{PIECE_PREFIX}{name}/{fold}"


def _parse(piece: str) -> tuple[str, int]:
    name, fold = piece.removeprefix(PIECE_PREFIX).split("/")
    return name, int(fold)
