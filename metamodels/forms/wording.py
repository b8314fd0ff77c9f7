"""Rules and equations as text."""

import math
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass

from metamodels.forms.base import Condition, Factor, Rule, Term

SUPERSCRIPTS = {1: "", 2: "²", 3: "³"}
FEWEST_DIGITS = 6
PLAIN_COEFFICIENTS = (1e-9, 1e9)

# A metamodel raises this while it is printed, if its equations need more.
digits = ContextVar("digits", default=FEWEST_DIGITS)


@dataclass(frozen=True)
class Scaled(Factor):
    """A factor that knows the usual size of its base."""

    usual: float = 1.0


def rebased(term: Term) -> tuple[float, list[float]]:
    """The coefficient to print, and what to divide each base by: 2 · (x / 1000)⁶ rather than 2e−18 · x⁶."""
    usual = [factor.usual if isinstance(factor, Scaled) else 1.0 for factor in term.factors]
    low, high = PLAIN_COEFFICIENTS
    if low <= abs(term.coefficient) < high:
        return term.coefficient, [1.0] * len(usual)
    return term.coefficient * math.prod(u**f.power for u, f in zip(usual, term.factors, strict=True)), usual


def number(value: float) -> str:
    return f"{value:.{digits.get()}g}".replace("-", "−")


def condition_text(condition: Condition) -> str:
    if isinstance(condition.value, tuple):
        return f"{condition.input} is {' or '.join(condition.value)}"
    return f"{condition.input} {'≤' if condition.operator == '<=' else '>'} {number(condition.value)}"


def factor_text(factor: Factor, divisor: float = 1.0) -> str:
    if factor.categories:
        return f"[{condition_text(Condition(factor.input, 'in', factor.categories))}]"
    base = factor.input
    if factor.centre:
        base = f"({base} {'−' if factor.centre > 0 else '+'} {number(abs(factor.centre))})"
    if divisor != 1:
        base = f"({base} / {number(divisor)})"
    whole = factor.power in SUPERSCRIPTS
    return base + (SUPERSCRIPTS[int(factor.power)] if whole else f"^{number(factor.power)}")


def equation_text(target: str, terms: Sequence[Term]) -> str:
    text = ""
    for term in terms:
        coefficient, divisors = rebased(term)
        product = " · ".join(
            [number(abs(coefficient)), *map(factor_text, term.factors, divisors, strict=True)]
        )
        signs = (" + ", " − ") if text else ("", "−")
        text += signs[bool(term.coefficient < 0)] + product
    return f"{target} = {text or 0}"


def rule_text(target: str, rule: Rule) -> str:
    equation = equation_text(target, rule.terms)
    if rule.power != 1:
        equation = f"{target} = ({equation.removeprefix(f'{target} = ')})^{number(rule.power)}"
    if math.isfinite(rule.low) or math.isfinite(rule.high):
        low, high = sorted((rule.low**rule.power, rule.high**rule.power))
        equation += f", held within {number(low)} to {number(high)}"
    if not rule.conditions:
        return equation
    return f"if {' and '.join(map(condition_text, rule.conditions))}:\n    {equation}"
