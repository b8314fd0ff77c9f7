"""How many digits a printed equation needs, so that retyping it gives the metamodel's values."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from metamodels.forms.base import Condition, Factor, Rule
from metamodels.forms.wording import FEWEST_DIGITS, rebased
from metamodels.study import Study

MOST_DIGITS = 17  # which spell any double exactly
MOST_RUNS = 300
SHARE_OF_ERROR = 0.02
LEAST_ERROR = 1e-4  # of the deviation; a formula that was found exactly needs no fifteen digits

type Rounding = Callable[[float], float]


def digits_needed(rules: Sequence[Rule], study: Study, error: float) -> int:
    """The fewest with which no run's value moves by more than a small share of `error`."""
    x = study.x[:: 1 + len(study.x) // MOST_RUNS]
    runs = _Runs(study, np.where(np.isnan(x), np.nanmax(study.x, axis=0), x))
    tolerance = SHARE_OF_ERROR * max(error, LEAST_ERROR * study.y.std())
    exact = runs.values(rules, float)
    for count in range(FEWEST_DIGITS, MOST_DIGITS):
        printed = runs.values(rules, partial(_rounded, count))
        if abs(printed - exact).max() <= tolerance:
            return count
    return MOST_DIGITS


def _rounded(count: int, value: float) -> float:
    return float(f"{value:.{count}g}")


class _Runs:
    def __init__(self, study: Study, x: np.ndarray) -> None:
        self.count = len(x)
        self.columns = {
            each.name: np.array(each.categories)[column.astype(int)] if each.categories else column
            for each, column in zip(study.inputs, x.T, strict=True)
        }

    def values(self, rules: Sequence[Rule], rounded: Rounding) -> np.ndarray:
        values = np.zeros(self.count)
        for rule in reversed(rules):
            rows = np.ones(self.count, bool)
            for condition in rule.conditions:
                rows &= self._holds(condition, rounded)
            if rows.any():
                values[rows] = self._sum(rule, rounded)[rows].clip(rule.low, rule.high) ** rule.power
        return values

    def _holds(self, condition: Condition, rounded: Rounding) -> np.ndarray:
        column = self.columns[condition.input]
        if isinstance(condition.value, tuple):
            return np.isin(column, condition.value)
        return np.asarray((column > rounded(condition.value)) == (condition.operator == ">"))

    def _sum(self, rule: Rule, rounded: Rounding) -> np.ndarray:
        total = np.zeros(self.count)
        for term in rule.terms:
            coefficient, divisors = rebased(term)
            pairs = zip(term.factors, divisors, strict=True)
            total += rounded(coefficient) * np.prod([self._factor(*pair, rounded) for pair in pairs], axis=0)
        return total

    def _factor(self, factor: Factor, divisor: float, rounded: Rounding) -> np.ndarray:
        column = self.columns[factor.input]
        if factor.categories:
            return np.isin(column, factor.categories)
        base = np.maximum(column - rounded(factor.centre), factor.least)
        return np.asarray((base / divisor) ** rounded(factor.power))
