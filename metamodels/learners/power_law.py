"""Sparse sums of power laws, the shape of most engineering formulas."""

import math

import numpy as np

from metamodels.errors import CannotFit
from metamodels.forms.encoding import Encoding
from metamodels.forms.power_law import PowerBase, PowerLawForm
from metamodels.learners.base import Effort, Fit, Learner
from metamodels.learners.few_levels import Sum, is_formula, likeliest
from metamodels.learners.monomials import EXACT, Monomials, Task, fit_monomials
from metamodels.learners.screening import strongest_features
from metamodels.sample import Sample, level_counts

MOST_FEATURES = 12
MOST_RULES = 200
SEARCH_RUNS = 400
NEARLY_NOISE_FREE = 0.1**2
NOISE_FREE = 0.003**2
FIT_FOR_BLENDING = 0.02**2  # above this, its closed-form errors are too flattering


class PowerLaw(Learner):
    """y = Σ c · x1^a · x2^b …, or the square root or reciprocal of such a sum. A category scales terms."""

    def learn(self, sample: Sample) -> PowerLawForm:
        form = self.optimise(sample, Effort()).form
        assert isinstance(form, PowerLawForm)
        return form

    def optimise(self, sample: Sample, effort: Effort) -> Fit:
        base = _base(sample)
        logs, y = base.logs(sample.x), sample.y
        random = np.random.default_rng(sample.seed)
        rows = random.permutation(len(y))[:SEARCH_RUNS]
        levels = np.where(base.encoding.is_indicator, np.inf, level_counts(logs))
        power, fit = _search(logs[rows], y[rows], levels, random)
        fit = Monomials(_task(logs, y, power), fit.exponents, fit.free).refined(10)
        if fit.error > NOISE_FREE:
            short = Monomials(fit.task, fit.exponents.round(2), fit.free)
            fit = short if short.error < 1.01 * fit.error else fit

        spread = float(np.ptp(y))
        limits = (y.min() - 2 * spread, y.max() + 3 * spread) if power == 1 else (y.min() / 10, y.max() * 4)
        low, high = sorted(float(limit) ** (1 / power) for limit in limits)
        unit = _unit(y) ** (1 / power)
        form = PowerLawForm(base, fit.exponents, fit.coefficients * unit, low, high, power)
        # Choosing the terms used up more freedom than the leverages show.
        chosen = 2 * ((fit.exponents != 0).sum() + len(fit.exponents)) / sample.group_count
        if fit.error > FIT_FOR_BLENDING or chosen > 1:
            return Fit(form)
        errors = (y - form.values(sample.x)) / np.maximum(1 - fit.leverages(), 0.05) * (1 + chosen)
        return Fit(form, y - errors)

    def seconds(self, runs: int, features: int, effort: Effort) -> float:
        return 0.03 + 1.5e-6 * min(runs, SEARCH_RUNS) * min(features, MOST_FEATURES) ** 2 + 5e-6 * runs


def _search(logs: np.ndarray, y: np.ndarray, levels: np.ndarray, random: np.random.Generator) -> Sum:
    plain, few_levels = fit_monomials(_task(logs, y, 1.0)), levels.min() <= 3
    fits = {1.0: plain}
    unsettled = not is_formula(plain) if few_levels else plain.error > EXACT
    if y.min() > 0 and unsettled and plain.error < NEARLY_NOISE_FREE:
        fits |= {power: fit_monomials(_task(logs, y, power)) for power in (0.5, -1.0)}
    fits = {power: fit for power, fit in fits.items() if power == 1 or _errors_are_relatively_small(fit)}
    power = min(fits, key=lambda power: fits[power].criterion + 6 * (power != 1))
    if not few_levels or fits[power].error > NOISE_FREE or is_formula(fits[power]):
        return power, fits[power]
    return likeliest(fits, power, levels == 2, random)


def _base(sample: Sample) -> PowerBase:
    encoding = Encoding.one_hot(sample, drop_first=True)
    if not len(encoding):
        raise CannotFit("It needs more than one sample, with inputs that differ.")
    keep = strongest_features(encoding.apply(sample.x), sample, MOST_FEATURES)
    categorical = np.unique(encoding.columns[keep & encoding.is_indicator]).tolist()
    while math.prod(sample.categories[column] for column in categorical) > MOST_RULES:
        keep &= encoding.columns != categorical.pop()
    encoding = encoding.select(keep)
    features = encoding.apply(sample.x)
    low, span = features.min(axis=0), np.ptp(features, axis=0)
    # Powers need a positive base, and cannot bend one that is very far from zero.
    origins = np.where((low > 0) & (low < 1e4 * span), 0, low - span / 2)
    return PowerBase(encoding, origins, np.exp(np.log(features - origins).mean(axis=0)))


def _errors_are_relatively_small(fit: Monomials) -> bool:
    """Only then do the weights of `_task` turn an error of the sum into the error of y."""
    return bool(abs(fit.residuals / fit.task.y).max() < 0.3)


def _unit(y: np.ndarray) -> float:
    return float(abs(y).mean()) or 1.0


def _task(logs: np.ndarray, y: np.ndarray, power: float) -> Task:
    """Weighted so that an error of the sum counts as the error of y that it causes, over y's deviation."""
    scaled = y / _unit(y)
    weights = scaled ** (1 - 1 / power) * abs(power) / (scaled.std() or 1)
    largest = np.minimum(12 / np.maximum(np.ptp(logs, axis=0), 1e-9), 8)
    return Task(logs, scaled ** (1 / power) * weights, weights, largest)
