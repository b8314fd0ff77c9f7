"""Ridge regression on the inputs, and on their products up to a degree."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from metamodels.errors import CannotFit
from metamodels.forms.encoding import Encoding
from metamodels.forms.polynomial import PolynomialForm, products
from metamodels.learners.base import Effort, Learner, Setting
from metamodels.learners.ridge import ridge_coefficients, ridge_folds
from metamodels.sample import Sample, level_counts

MOST_TERMS = 400
LEAST_RIDGE = 1e-8


@dataclass(frozen=True)
class Features:
    """A sample's features around their centres, scaled to about ±1. Indicators stay 0 or 1."""

    encoding: Encoding
    centres: np.ndarray
    scales: np.ndarray
    scaled: np.ndarray

    @classmethod
    def of(cls, sample: Sample) -> Features:
        encoding = Encoding.one_hot(sample, drop_first=True)
        values = encoding.apply(sample.x)
        low, high = values.min(axis=0), values.max(axis=0)
        centres = np.where(encoding.is_indicator, 0, (low + high) / 2)
        scales = np.where(encoding.is_indicator, 1, (high - low) / 2)
        return cls(encoding, centres, scales, (values - centres) / scales)

    def highest_powers(self, sample: Sample) -> np.ndarray:
        """A power beyond an input's number of levels minus one would be free to swing between them."""
        return np.where(self.encoding.is_indicator, 1, level_counts(sample.x)[self.encoding.columns] - 1)

    def terms(self, sample: Sample, degree: int) -> np.ndarray:
        """Products by rising degree, stopping before a degree that would bring too many."""
        powers = np.minimum(self.highest_powers(sample), degree)
        return _terms(tuple(self.encoding.columns.tolist()), tuple(powers.tolist()), degree)

    def basis(self, factors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The standardised terms (runs, terms), with their means and deviations."""
        terms = products(self.scaled, factors)
        means = terms.mean(axis=1)
        terms -= means[:, None]
        deviations = np.sqrt(np.vecdot(terms, terms) / len(self.scaled))
        deviations[deviations < 1e-12] = np.inf
        return np.ascontiguousarray(terms.T / deviations), means, deviations

    def fit(self, factors: np.ndarray, y: np.ndarray, ridge: float) -> PolynomialForm:
        basis, means, deviations = self.basis(factors)
        coefficients = ridge_coefficients(basis, y - y.mean(), ridge) / deviations
        intercept = float(y.mean() - coefficients @ means)
        return PolynomialForm(self.encoding, self.centres, self.scales, factors, coefficients, intercept)


@lru_cache(maxsize=64)
def _terms(columns: tuple[int, ...], powers: tuple[int, ...], degree: int) -> np.ndarray:
    terms: list[tuple[int, ...]] = [(feature,) for feature in range(len(columns))]
    for order in range(2, degree + 1):
        if math.comb(len(columns), order) > 20 * MOST_TERMS:
            break
        higher = [
            term
            for term in combinations_with_replacement(range(len(columns)), order)
            if all(term.count(f) <= powers[f] for f in term)
            and len({columns[f] for f in term}) == len(set(term))
        ]
        if len(terms) + len(higher) > MOST_TERMS:
            break
        terms += higher
    return as_factors(terms)


def as_factors(terms: list[tuple[int, ...]]) -> np.ndarray:
    width = max(map(len, terms), default=1)
    return np.array([term + (-1,) * (width - len(term)) for term in terms], int).reshape(-1, width)


def _term_count(factors: np.ndarray, degree: int) -> int:
    return int(((factors >= 0).sum(axis=1) <= degree).sum())


class Linear(Learner):
    """A straight line in every input. `ridge` is added to the standardised cross-products."""

    def __init__(self, ridge: float = LEAST_RIDGE):
        self.ridge = ridge

    def learn(self, sample: Sample) -> PolynomialForm:
        features = Features.of(sample)
        return features.fit(features.terms(sample, 1), sample.y, self.ridge)

    def grid(self, sample: Sample, effort: Effort) -> list[Setting]:
        ridges = (LEAST_RIDGE, 1e-4, 1e-2, 1.0, 10.0) + (() if effort.paper else (100.0, 1e3, 1e5))
        return [{"ridge": ridge} for ridge in ridges]

    def predict_grid(self, sample: Sample, grid: list[Setting], folds: np.ndarray) -> np.ndarray:
        features = Features.of(sample)
        basis = features.basis(features.terms(sample, 1))[0]
        ridges = np.array([setting["ridge"] for setting in grid])
        return ridge_folds(basis, sample.y, folds, ridges, np.array([basis.shape[1]]))[:, 0]

    def seconds(self, runs: int, features: int, effort: Effort) -> float:
        terms = min(features, runs)
        return 5e-4 + 3e-8 * runs * features + effort.repeats * terms**2 * (1e-10 * runs + 2e-9 * terms)


class Polynomial(Learner):
    """Least squares on all products of the inputs up to `degree`."""

    def __init__(self, degree: int = 2):
        self.degree = degree

    def learn(self, sample: Sample) -> PolynomialForm:
        features = Features.of(sample)
        return features.fit(features.terms(sample, self.degree), sample.y, LEAST_RIDGE)

    def grid(self, sample: Sample, effort: Effort) -> list[Setting]:
        factors = Features.of(sample).terms(sample, 3)
        training = len(sample) - math.ceil(len(sample) / effort.folds)
        degrees = [
            d for d in range(1, factors.shape[1] + 1) if _term_count(factors, d) < min(training, MOST_TERMS)
        ]
        if not degrees:
            raise CannotFit(f"It has {_term_count(factors, 1) + 1} terms, too many for the runs in a fold.")
        return [{"degree": degree} for degree in degrees]

    def predict_grid(self, sample: Sample, grid: list[Setting], folds: np.ndarray) -> np.ndarray:
        features = Features.of(sample)
        factors = features.terms(sample, max(setting["degree"] for setting in grid))
        sizes = np.array([_term_count(factors, setting["degree"]) for setting in grid])
        return ridge_folds(features.basis(factors)[0], sample.y, folds, np.array([LEAST_RIDGE]), sizes)[0]

    def seconds(self, runs: int, features: int, effort: Effort) -> float:
        counts = [math.comb(features + degree, degree) for degree in (1, 2, 3)]
        terms = max((count for count in counts if count < min(runs, MOST_TERMS)), default=0)
        return 7e-4 + 1e-8 * runs * terms + effort.repeats * terms**2 * (4e-11 * runs + 5e-9 * effort.folds)
