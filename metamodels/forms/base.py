"""What every stored form can do."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from metamodels.inputs import Input

DAMAGED = "The arrays in this metamodel file do not fit together."


class Form:
    """A frozen dataclass marked `@stored`, which predicts from `x` as `Sample` lays it out."""

    def values(self, x: np.ndarray) -> np.ndarray:
        """(designs, inputs) → (designs,), in the target's unit."""
        raise NotImplementedError

    def values_and_deviations(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        """The values and, if the form has them, its own error bars (one standard deviation)."""
        return self.values(x), None

    def describe(self, inputs: Sequence[Input], target: str) -> str:
        raise NotImplementedError

    def rules(self, inputs: Sequence[Input]) -> list[Rule] | None:
        """The form as ordered rules, of which the first that matches applies; None for a black box."""
        return None

    def relevance(self) -> np.ndarray | None:
        """Each input's share of the influence, (inputs,), where the form knows it."""
        return None

    def effects(self, inputs: Sequence[Input]) -> list[dict[str, Any]]:
        """Curves {"inputs": [a], "x", "z"} and surfaces {"inputs": [a, b], "x", "y", "z": z[y][x]}."""
        return []


@dataclass(frozen=True)
class Condition:
    """`input <= value`, `input > value`, or `input in value` for a tuple of categories."""

    input: str
    operator: str
    value: float | tuple[str, ...]

    def holds(self, design: dict[str, Any]) -> bool:
        given = design[self.input]
        if isinstance(self.value, tuple):
            return given in self.value
        return bool(given <= self.value if self.operator == "<=" else given > self.value)


@dataclass(frozen=True)
class Factor:
    """`max(input − centre, least) ** power`, or with `categories`: 1 if the input is one of them, else 0."""

    input: str
    power: float = 1
    centre: float = 0.0
    categories: tuple[str, ...] = ()
    least: float = -math.inf


@dataclass(frozen=True)
class Term:
    """The coefficient times the product of the factors; without factors, a constant."""

    coefficient: float
    factors: tuple[Factor, ...] = ()


@dataclass(frozen=True)
class Rule:
    """Where all conditions hold, the target is `clip(sum of the terms, low, high) ** power`."""

    conditions: tuple[Condition, ...]
    terms: tuple[Term, ...]
    low: float = -math.inf
    high: float = math.inf
    power: float = 1
