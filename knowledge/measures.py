"""The units of a formula's terms. Numbers are taken as they are, so mm must not meet m unconverted."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import combinations

from products.errors import InputError
from products.units import convert

MOST_READINGS = 256
CLOSE = 1e-3  # 57.3 and 0.03937 are conversions too


@dataclass(frozen=True)
class Measure:
    """A product of units, each to a power.

    Any number that a term is multiplied by may be the author's conversion, or not. `readings` holds the
    logarithm of every factor by which they can thus have converted it.
    """

    powers: dict[str, Fraction] = field(default_factory=dict)
    readings: frozenset[float] = frozenset([0.0])
    cancelled: bool = False  # units have cancelled in it, as in mm/mm

    @property
    def plain(self) -> bool:
        """Whether it takes the unit of what it meets. A bare ratio does not: 0.2 is not 0.2 %."""
        return not self.powers and not (self.cancelled and self.readings == {0})

    @classmethod
    def of_unit(cls, unit: str) -> Measure:
        return cls({} if unit in ("", "-", "–", "1") else {unit: Fraction(1)})

    @classmethod
    def of_number(cls, number: float) -> Measure:
        return cls({}, frozenset([0.0, math.log(number or 1)]))

    def __mul__(self, other: Measure) -> Measure:
        powers = Counter(self.powers)
        powers.update(other.powers)
        readings = sorted({round(a + b, 9) for a in self.readings for b in other.readings}, key=abs)
        left = {unit: Fraction(power) for unit, power in powers.items() if power}
        cancelled = self.cancelled or other.cancelled or len(left) < len(powers)
        return Measure(left, frozenset(readings[:MOST_READINGS]), cancelled)

    def __pow__(self, power: float) -> Measure:
        if not abs(power) <= 100:
            return Measure()
        exact = Fraction(power).limit_denominator(12)
        powers = {unit: each * exact for unit, each in self.powers.items() if exact}
        return Measure(powers, frozenset(each * power for each in self.readings), self.cancelled)

    def __str__(self) -> str:
        above, below = self._sides()
        return (above or "1") + (f"/({below})" if "*" in below else f"/{below}" if below else "")

    def _sides(self) -> tuple[str, str]:
        """What stands above and below the line, as `convert` reads it."""

        def spelt(sign: int) -> str:
            powers = {unit: sign * power for unit, power in self.powers.items() if sign * power > 0}
            if list(powers.values()) == [1]:
                return next(iter(powers))
            named = {u if u.isalpha() or u == "%" else f"({u})": power for u, power in powers.items()}
            return "*".join(unit if power == 1 else f"{unit}^{power}" for unit, power in named.items())

        return spelt(1), spelt(-1)

    def size(self) -> float | None:
        """The number that is left where its units cancel, as 0.001 for mm/m; None where they do not."""
        if not self.powers:
            return 1
        whole = math.lcm(*(power.denominator for power in self.powers.values()))
        above, below = (self**whole)._sides()
        try:
            # °C and K differ by a sum, which the author may have made.
            zero, one = (convert(value, above or "-", below or "-") for value in (0.0, 1.0))
        except InputError:
            return None
        return (one - zero) ** (1 / whole) if one > zero else None


def joined(first: Measure, second: Measure) -> Measure:
    """Of two terms that are added or compared. A plain number takes the other's unit."""
    if first.plain or second.plain:
        return as_number(second if first.plain else first)
    size = (first * second**-1).size()
    if size is None:
        return first if first.powers else second  # a rule of thumb may well add unlike things
    fitting = {a for a in first.readings for b in second.readings if abs(a - b - math.log(size)) < CLOSE}
    if not fitting:
        one, other = (str(each) if each.powers else "" for each in (first, second))
        raise InputError(
            f"The formula mixes {one or 'a ratio'} with {other or 'a ratio'}, and numbers are taken as they "
            f"are. Convert one of them, with a factor of its own: {f'1 {one}'.strip()} is "
            f"{f'{size:.6g} {other}'.strip()}.",
            "formula",
        )
    return replace(first, readings=frozenset(fitting))


def check_zeros(units: Iterable[str]) -> None:
    """Of quantities that are compared with nothing added to them, so that °C cannot have become K."""
    for first, second in combinations(dict.fromkeys(units), 2):
        try:
            zero = convert(0.0, first, second)
        except InputError:
            continue
        if zero:
            raise InputError(
                f"The formula mixes {first} with {second}, and numbers are taken as they are. "
                f"Convert one of them: 0 {first} is {zero:.6g} {second}.",
                "formula",
            )


def as_number(measure: Measure) -> Measure:
    """Of a term that meets a plain number. One in % may, but not a length in mm over one in m."""
    size = measure.size() if all(measure._sides()) else None
    if size and all(abs(each - math.log(size)) >= CLOSE for each in measure.readings):
        raise InputError(
            f"The formula has a ratio in {measure}, and numbers are taken as they are. "
            f"Multiply it by {size:.6g} to make it a plain number.",
            "formula",
        )
    return measure
