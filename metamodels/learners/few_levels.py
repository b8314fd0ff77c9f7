"""On two or three levels of an input, many sums of monomials may fit the runs exactly.

They differ between the levels. The likeliest is one that an engineer could have written down.
"""

from itertools import chain, cycle, islice

import numpy as np

from metamodels.forms.power_law import is_short
from metamodels.learners.monomials import Monomials, Task

ATTEMPTS = 25
SETTLED = 1e-14  # mean square error, for a target of unit variance
MOST_TERMS = 12
PROBES = 200

type Sum = tuple[float, Monomials]  # the power to which it is raised, and its terms


def is_formula(fit: Monomials) -> bool:
    return fit.error < SETTLED and bool(_is_short(fit).all())


def likeliest(
    fits: dict[float, Monomials], power: float, two_levels: np.ndarray, random: np.random.Generator
) -> Sum:
    """A formula, from `fits` or from random sparse starts; failing that, the most central good sum."""
    best, found = fits[power], []
    powers = cycle([1.0, 1.0, *fits])
    starts = ((each, _random_fit(fits[each].task, random)) for each in islice(powers, ATTEMPTS))
    for each, fit in chain(fits.items(), starts):
        fit = _sparser(fit, random).rounded()
        if is_formula(fit) and len(fit.exponents) <= len(best.exponents) + 1:
            return each, fit.pruned()
        if fit.error <= max(best.error, SETTLED):
            found.append((each, fit))
    found = [(power, best), *found]
    for each, fit in found:
        if is_formula(straight := _straightened(fit, two_levels)):
            return each, straight
    power, fit = _most_central(found, random)
    return power, _straightened(fit, two_levels)


def _most_central(sums: list[Sum], random: np.random.Generator) -> Sum:
    """The one nearest to their median between the levels. Any single one may swing widely there."""
    logs = sums[0][1].task.logs
    probes = random.uniform(logs.min(axis=0), logs.max(axis=0), (PROBES, logs.shape[1]))
    totals = [(power, np.exp(probes @ fit.exponents.T) @ fit.coefficients) for power, fit in sums]
    values = np.array([total if power == 1 else total.clip(1e-9) ** power for power, total in totals])
    return sums[np.square(values - np.median(values, axis=0)).sum(axis=1).argmin()]


def _straightened(fit: Monomials, two_levels: np.ndarray) -> Monomials:
    """An exact but odd, weak power such as x^0.1489… is most often a factor (a + b·x) in disguise.

    Such a factor gives the same power to every term that has it. Levels a decade apart suggest a logarithm.
    """
    if fit.error >= SETTLED:
        return fit
    exponents = fit.exponents
    strongest = exponents[abs(exponents).argmax(axis=0), np.arange(len(two_levels))]
    shared = ((exponents == 0) | (abs(exponents - strongest) < 1e-5)).all(axis=0)
    close = two_levels & (np.ptp(fit.task.logs, axis=0) < np.log(10))
    odd = ~_is_short(fit) & close & shared & (exponents > -0.15) & (exponents < 1)
    for feature in np.flatnonzero(odd.any(axis=0)):
        rows = odd[:, feature]
        exponents, odd = np.vstack([exponents, exponents[rows]]), np.vstack([odd, odd[rows]])
        exponents[odd[:, feature], feature] = np.repeat([0, 1], rows.sum())
    exponents = exponents[np.sort(np.unique(exponents.round(6), axis=0, return_index=True)[1])]
    straight = Monomials(fit.task, exponents, exponents % 0.5 != 0)
    return straight if len(exponents) <= MOST_TERMS and straight.error < 100 * SETTLED else fit


def _is_short(fit: Monomials) -> np.ndarray:
    return is_short(fit.exponents) & (abs(fit.exponents) < fit.task.largest)


def _random_fit(task: Task, random: np.random.Generator) -> Monomials:
    shape = random.integers(2, 5), task.logs.shape[1]
    start = np.unique(random.choice([0.0, 0, 0, 1, 1, -1], shape), axis=0)
    start = Monomials(task, start, start != 0).refined(10).exponents
    return Monomials(task, start, np.ones(start.shape, bool)).refined(40).rounded().rounded().pruned()


def _sparser(fit: Monomials, random: np.random.Generator) -> Monomials:
    """Set some odd exponents to zero, where the others can make up for it."""
    for term, feature in random.permutation(np.argwhere(~_is_short(fit)))[:4]:
        if fit.error < SETTLED and not _is_short(fit)[term, feature]:
            exponents, free = fit.exponents.copy(), fit.free.copy()
            exponents[term, feature], free[term, feature] = 0, False
            if (trial := Monomials(fit.task, exponents, free).refined(25)).error < SETTLED:
                fit = trial
    return fit
