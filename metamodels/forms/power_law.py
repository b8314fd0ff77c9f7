"""A sum of products of powers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from metamodels.forms.base import Condition, Form, Rule, Term
from metamodels.forms.encoding import Encoding
from metamodels.forms.wording import Scaled, rule_text
from metamodels.inputs import Input
from metamodels.storage import stored

LEAST_BASE = 1e-12


def is_short(exponents: np.ndarray) -> np.ndarray:
    """Which are thirds, or decimals of up to three digits."""
    steps = np.multiply.outer(exponents, (1000, 3))
    return np.asarray(abs(steps - steps.round()).min(axis=-1) < 2e-3)


@stored("power base")
@dataclass(frozen=True, eq=False)
class PowerBase:
    """The logarithms of `(feature − origin) / scale`. An indicator stands for its own logarithm."""

    encoding: Encoding
    origins: np.ndarray
    scales: np.ndarray

    def logs(self, x: np.ndarray) -> np.ndarray:
        features = self.encoding.apply(x)
        logs = np.log(np.maximum((features - self.origins) / self.scales, LEAST_BASE))
        return np.where(self.encoding.is_indicator, features, logs)


@stored("power law")
@dataclass(frozen=True, eq=False)
class PowerLawForm(Form):
    """Term t is `coefficients[t]` · Π base ** `exponents[t]`. The sum is clipped and raised to `power`."""

    base: PowerBase
    exponents: np.ndarray
    coefficients: np.ndarray
    low: float
    high: float
    power: float

    def values(self, x: np.ndarray) -> np.ndarray:
        total = np.exp(np.minimum(self.base.logs(x) @ self.exponents.T, 300)) @ self.coefficients
        return np.minimum(np.maximum(total, self.low), self.high) ** self.power

    def pins_down(self, column: int, levels: int) -> bool:
        """Whether so many levels of an input, fitted exactly, leave no doubt about its powers.

        As many terms as levels that differ in this input alone fit any curve. So do odd exponents.
        Two levels prove nothing: from 2 to 4, log x doubles just as x does.
        """
        own = self.base.encoding.columns == column
        _, alike = np.unique(self.exponents[:, ~own].round(4), axis=0, return_counts=True)
        varying = self.exponents[self.exponents[:, own].any(axis=1)]
        natural = own.any() and not self.base.origins[own].any()
        return bool(levels > 2 and natural and alike.max() < levels and is_short(varying).all())

    def rules(self, inputs: Sequence[Input]) -> list[Rule]:
        """One rule for each combination of the categories that matter."""
        encoding = self.base.encoding
        used = self.exponents.any(axis=0)
        columns = np.unique(encoding.columns[used & encoding.is_indicator]).tolist()
        rules = []
        for codes in product(*(range(len(inputs[column].categories)) for column in columns)):
            active = np.zeros(len(encoding), bool)
            conditions = []
            for column, code in zip(columns, codes, strict=True):
                active |= (encoding.columns == column) & encoding.members[:, code]
                conditions.append(Condition(inputs[column].name, "in", (inputs[column].categories[code],)))
            terms = tuple(self._term(term, active, inputs) for term in range(len(self.coefficients)))
            rules.append(Rule(tuple(conditions), terms, self.low, self.high, self.power))
        return rules

    def _term(self, term: int, active: np.ndarray, inputs: Sequence[Input]) -> Term:
        base, exponents = self.base, self.exponents[term]
        numeric = np.flatnonzero((exponents != 0) & ~base.encoding.is_indicator)
        size = np.exp(exponents[active].sum() - exponents[numeric] @ np.log(base.scales[numeric]))
        factors = [
            Scaled(
                inputs[base.encoding.columns[f]].name,
                float(exponents[f]),
                float(base.origins[f]),
                least=LEAST_BASE * float(base.scales[f]),
                usual=float(f"{base.scales[f]:.2g}"),
            )
            for f in numeric
        ]
        return Term(float(self.coefficients[term] * size), tuple(factors))

    def describe(self, inputs: Sequence[Input], target: str) -> str:
        return "\n".join(rule_text(target, rule) for rule in self.rules(inputs))
