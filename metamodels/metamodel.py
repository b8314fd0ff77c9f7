"""The immutable result of learning one target."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from metamodels.classes.bounds import Bounds
from metamodels.digits import digits_needed
from metamodels.domain import Departure, Domain, constant_departure
from metamodels.errors import DataError
from metamodels.forms.base import Form, Rule
from metamodels.forms.wording import digits, rule_text
from metamodels.inputs import Input, join_unit, quantity
from metamodels.intervals import Intervals
from metamodels.storage import pack, stored, unpack
from metamodels.study import Columns, Study, category_codes, find_column

BLOCK = 1024  # designs evaluated at a time: enough to outweigh NumPy's cost for each call


class Prediction(NamedTuple):
    value: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    inside: np.ndarray


@dataclass(frozen=True)
class Neighbour:
    """A run near a design. `value` is None if it failed; in `distance`, each input's range counts as 1."""

    design: dict[str, Any]
    value: float | None
    distance: float


@stored("predictor")
@dataclass(frozen=True, eq=False)
class Predictor:
    """One learner's final form, with its own intervals, report and out-of-fold predictions.

    With named groups, `intervals` are for a new group and `known_intervals` for one that has runs.
    """

    form: Form
    intervals: Intervals | Bounds
    report: dict[str, Any]
    out_of_fold: np.ndarray
    known_intervals: Intervals | Bounds | None = None


@stored("metamodel")
@dataclass(frozen=True, eq=False, repr=False)
class Metamodel:
    """Of classes, its value is the probability of the class in `focus`; only `predict` gives labels."""

    study: Study
    domain: Domain
    predictor: Predictor
    readable_predictor: Predictor | None
    chosen_class: int | None = None

    def __repr__(self) -> str:
        return f"<Metamodel of {self.target}: {self.report['winner']}, RMSE {self.report['rmse']:.4g}>"

    @property
    def target(self) -> str:
        return self.study.target

    @property
    def unit(self) -> str:
        return "" if self.classes else self.study.unit

    @property
    def classes(self) -> tuple[str, ...]:
        """Empty if the target is a number."""
        return self.study.classes

    @property
    def focus(self) -> str | None:
        return self.classes[self._code] if self.classes else None

    def of_class(self, name: object) -> Metamodel:
        """The same metamodel, whose value is the probability of that class."""
        if not self.classes:
            raise DataError(f"{self.target} is a number, and has no class “{name}”.")
        code = category_codes([name], Input(self.target, categories=self.classes))[0]
        if np.isnan(code):
            raise DataError(f"{self.target} has no class “{name}”. Known: {', '.join(self.classes)}.")
        return replace(self, chosen_class=int(code))

    def class_label(self, name: str) -> str:
        """The class in words that stand alone: a cut's “above” becomes “above 1300 kN”."""
        return name if self.study.cut is None else f"{name} {quantity(self.study.cut, self.study.unit, 7)}"

    @property
    def group(self) -> Input | None:
        """The group column, whose categories are the known groups. A query may name it."""
        return self.study.grouping.source if self.study.grouping else None

    @property
    def inputs(self) -> list[Input]:
        return self.study.inputs

    @property
    def constants(self) -> dict[str, float | str]:
        return {each.name: each.typical for each in self.study.fixed}

    @property
    def constant_units(self) -> dict[str, str]:
        return {each.name: each.unit for each in self.study.fixed}

    @property
    def floor(self) -> float:
        """Values and bounds are raised to this: 0 for a target that was never negative, else −inf."""
        return self.study.floor

    @property
    def form(self) -> Form:
        return self.predictor.form

    @property
    def report(self) -> dict[str, Any]:
        return self.predictor.report

    @property
    def out_of_fold(self) -> tuple[np.ndarray, np.ndarray]:
        actual = 1.0 * (self.study.y == self._code) if self.classes else self.study.y
        return actual, self._value(self.predictor.out_of_fold)

    @cached_property
    def readable(self) -> Metamodel:
        """The best readable metamodel; this one if it is readable, or if no readable learner took part."""
        if self.readable_predictor is None:
            return self
        return replace(self, predictor=self.readable_predictor, readable_predictor=None)

    def predict(self, designs: Any) -> Any:
        """A DataFrame of designs → a DataFrame with value, lower, upper and inside.

        For classes: the likeliest one as value, inside, and each one's probability as p_CLASS.
        """
        import pandas as pd

        table = pd.DataFrame(designs)
        if not table.columns.is_unique:
            raise DataError(
                f"The designs have two columns called {table.columns[table.columns.duplicated()][0]}."
            )
        columns = dict(table.items())
        if not self.classes:
            return pd.DataFrame(self.evaluate(columns)._asdict(), index=table.index)
        probabilities = self.probabilities(columns)
        inside = np.concatenate([self.domain.locate(x)[0] for x in blocks(self.study.bind(columns))])
        answers = {
            "value": np.array(self.classes)[probabilities.argmax(axis=1)],
            "inside": self._as_held(inside, columns),
            **{f"p_{name}": each for name, each in zip(self.classes, probabilities.T, strict=True)},
        }
        return pd.DataFrame(answers, index=table.index)

    def probabilities(self, columns: Columns) -> np.ndarray:
        """(designs, classes)."""
        if not self.classes:
            raise DataError(f"{self.target} is a number, and has no classes.")
        return np.concatenate([self.form.values(x) for x in blocks(self.study.bind(columns))])

    def evaluate(self, columns: Columns, *, intervals: bool = True, threads: int = 1) -> Prediction:
        """Without `intervals`, both bounds are the value. The answer is the same for any `threads`."""
        x = self.study.bind(columns)
        known = self.study.in_known_group(columns, len(x))
        work = self._evaluate if intervals else self._without_intervals
        if len(x) <= BLOCK:
            prediction = work(x, known)
        else:
            with ThreadPoolExecutor(threads, initializer=partial(np.seterr, **np.geterr())) as pool:
                parts = pool.map(work, blocks(x), blocks(known))
                prediction = Prediction(*map(np.concatenate, zip(*parts, strict=True)))
        self._as_held(prediction.inside, columns)
        return prediction

    def _as_held(self, inside: np.ndarray, columns: Columns) -> np.ndarray:
        for _, changed in self.study.changed_constants(columns):
            inside[changed] = False
        return inside

    def _evaluate(self, x: np.ndarray, known: np.ndarray) -> Prediction:
        outputs, deviations = self.form.values_and_deviations(x)
        values = np.maximum(self._value(outputs), self.floor)
        inside, distance = self.domain.locate(x)

        def ends(intervals: Intervals | Bounds) -> tuple[np.ndarray, np.ndarray]:
            if isinstance(intervals, Bounds):
                return intervals.around(values, self._code)
            half = intervals.half_widths(x, values, deviations, distance)
            return np.maximum(values - half, self.floor), values + half

        lower, upper = ends(self.predictor.intervals)
        if self.predictor.known_intervals:
            low, high = ends(self.predictor.known_intervals)
            lower = np.where(known, low, np.minimum(low, lower))
            upper = np.where(known, high, np.maximum(high, upper))
        return Prediction(values, lower, upper, inside)

    def _without_intervals(self, x: np.ndarray, known: np.ndarray) -> Prediction:
        values = self._values(x)
        return Prediction(values, values, values, self.domain.locate(x)[0])

    def values(self, columns: Columns) -> np.ndarray:
        return np.concatenate([self._values(x) for x in blocks(self.study.bind(columns))])

    def _values(self, x: np.ndarray) -> np.ndarray:
        return np.maximum(self._value(self.form.values(x)), self.floor)

    def departures(self, design: Mapping[str, Any]) -> list[Departure]:
        """Why one design lies outside the studied domain; empty if it is inside."""
        changed = [each for each, differs in self.study.changed_constants(_as_columns(design)) if differs[0]]
        constants = [constant_departure(each, find_column(design, each)) for each in changed]
        return constants + self.domain.departures(self._row(design))

    def nearest(self, design: Mapping[str, Any], count: int = 3) -> list[Neighbour]:
        x, points = self._all_runs
        distances = np.linalg.norm(points - self.domain.points(self._row(design)[None]), axis=1)
        y = self.out_of_fold[0]
        return [
            Neighbour(
                self.study.design(x[run]), float(y[run]) if run < len(y) else None, float(distances[run])
            )
            for run in np.argsort(distances, kind="stable")[:count]
        ]

    def describe(self) -> str:
        with digits.set(self._digits):
            return self.form.describe(self.inputs, join_unit(self.target, self.unit))

    def rules(self) -> list[Rule]:
        """The value is that of the first rule that matches, raised to `floor`. Empty for a black box."""
        return self._rules

    def equation_at(self, design: Mapping[str, Any]) -> str | None:
        """The rule that applies. None for a black box, or where a missing value leaves it open."""
        values = self.study.design(self._row(design))
        for rule in self._rules:
            if any(values[condition.input] is None for condition in rule.conditions):
                break
            if all(condition.holds(values) for condition in rule.conditions):
                with digits.set(self._digits):
                    return rule_text(join_unit(self.target, self.unit), rule)
        return None

    def to_bytes(self) -> bytes:
        return pack(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Metamodel:
        return unpack(data, cls)

    def save(self, path: str | os.PathLike) -> None:
        Path(path).write_bytes(self.to_bytes())

    @property
    def _code(self) -> int:
        return self.study.focus if self.chosen_class is None else self.chosen_class

    def _value(self, outputs: np.ndarray) -> np.ndarray:
        return outputs[:, self._code] if self.classes else outputs

    @cached_property
    def _rules(self) -> list[Rule]:
        return self.form.rules(self.inputs) or []

    @cached_property
    def _digits(self) -> int:
        return digits_needed(self._rules, self.study, self.report["rmse"])

    @cached_property
    def _all_runs(self) -> tuple[np.ndarray, np.ndarray]:
        x = np.vstack([self.study.x, self.study.failed])
        return x, self.domain.points(x)

    def _row(self, design: Mapping[str, Any]) -> np.ndarray:
        return self.study.bind(_as_columns(design))[0]


def load(path: str | os.PathLike) -> Metamodel:
    return Metamodel.from_bytes(Path(path).read_bytes())


def _as_columns(design: Mapping[str, Any]) -> Columns:
    return {name: [value] for name, value in design.items()}


def blocks(x: np.ndarray) -> list[np.ndarray]:
    return [x[start : start + BLOCK] for start in range(0, max(len(x), 1), BLOCK)]
