"""Predictions and limits as people read them."""

import math
from typing import NamedTuple

from products.templatetags.display import number, quantity

Bounds = tuple[float, float]

MOST_DIGITS = 9
UNBOUNDED = -math.inf, math.inf


class Shown(NamedTuple):
    """`value` and `upper` carry the unit."""

    value: str
    lower: str
    upper: str
    decimals: int


class Scale(NamedTuple):
    """How a target's numbers are written: in its unit, or a probability in per cent."""

    unit: str
    factor: float = 1

    @classmethod
    def of(cls, unit: str, probability: bool) -> Scale:
        return cls("%", 100) if probability else cls(unit)

    def exact(self, value: float) -> str:
        return quantity(value * self.factor, self.unit, MOST_DIGITS)

    def rounded(self, value: float, decimals: int) -> str:
        return quantity(_digits(value * self.factor, decimals), self.unit)

    def limit(self, lower: float | None, upper: float | None) -> str:
        sides = {"at least": lower, "at most": upper}
        given = {side: self.exact(bound) for side, bound in sides.items() if bound is not None}
        return " to ".join(given.values()) if len(given) == 2 else " ".join(*given.items())

    def shown(self, value: float, lower: float, upper: float, bounds: Bounds = UNBOUNDED) -> Shown:
        """With the digits that the interval deserves, and more where rounding would hide a crossed bound."""
        low, high = lower * self.factor, upper * self.factor
        size = max(abs(low), abs(high)) or 1
        finest = MOST_DIGITS - 1 - math.floor(math.log10(size))
        width = high - low if 0 < high - low < math.inf else size / 100
        decimals = min(1 - math.floor(math.log10(width)), finest)
        least, most = (bound * self.factor for bound in bounds)

        def hides(end: float) -> bool:
            return (round(end, decimals) < least, round(end, decimals) > most) != (end < least, end > most)

        while decimals < finest and (hides(low) or hides(high)):
            decimals += 1
        return Shown(
            self.rounded(value, decimals), _digits(low, decimals), self.rounded(upper, decimals), decimals
        )


def _digits(value: float, decimals: int) -> str:
    """Trailing zeros stay, so that the numbers stand still while a slider moves."""
    value = round(value, decimals) + 0.0
    if 0 < decimals < 7 and abs(value) < 1e4:
        return f"{value:.{decimals}f}".replace("-", "−")
    return number(value, MOST_DIGITS)
