"""The basis functions of main effects and interactions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metamodels.forms.anova import Splines, bend
from metamodels.forms.encoding import Encoding

KNOTS = 12
FUNCTIONS = 8  # for each numeric input, the straight line included
ROUGHEST_PRODUCT = 8
MOST_PRODUCTS = 40  # in one interaction


@dataclass(frozen=True, eq=False)
class Basis:
    """`ranks` numbers each feature's functions: 1 for the line, then rougher ones; 0 for unused places."""

    splines: Splines
    ranks: np.ndarray

    @classmethod
    def learn(cls, encoding: Encoding, x: np.ndarray) -> Basis:
        features = encoding.apply(x)
        lows, spans = features.min(axis=0), np.ptp(features, axis=0)
        spans[spans == 0] = 1
        knots, mixtures = np.ones((len(encoding), KNOTS)), np.zeros((len(encoding), 2 + KNOTS, FUNCTIONS))
        for f, u in enumerate(((features - lows) / spans).T):
            mixtures[f, :2, 0] = np.array([-u.mean(), 1]) / (
                0.5 if encoding.is_indicator[f] else u.std() or 1
            )
            levels = np.unique(u.round(9))[1:]  # the kernel vanishes at 0
            if (count := min(len(levels), KNOTS)) > 1:
                knots[f, :count] = levels[np.arange(1, count + 1) * len(levels) // count - 1]
                curves = _curves(u, knots[f, :count])
                mixtures[f, : 2 + count, 1 : 1 + curves.shape[1]] = curves
        ranks = mixtures.any(axis=1) * np.arange(1, FUNCTIONS + 1)
        return cls(Splines(encoding, lows, spans, knots, mixtures), np.r_[0, ranks.ravel()])

    @cached_property
    def inputs(self) -> list[int]:
        return np.unique(self.splines.encoding.columns).tolist()

    def factors(self, term: tuple[int, ...]) -> np.ndarray:
        """The pairs of functions whose products span a term; a main effect pairs with the constant."""
        first, *others = (np.flatnonzero((self.splines.owners == i) & (self.ranks > 0)) for i in term)
        if not others:
            return np.column_stack([first, np.zeros_like(first)])
        roughness, limit = np.outer(self.ranks[first], self.ranks[others[0]]), ROUGHEST_PRODUCT
        while (roughness <= limit).sum() > MOST_PRODUCTS:
            limit -= 1
        a, b = np.nonzero(roughness <= limit)
        return np.column_stack([first[a], others[0][b]])


def _curves(u: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """The kernel's leading eigenfunctions beyond the straight line, as mixtures of 1, u and the bends.

    Their sizes fall as the kernel's eigenvalues do, so equal priors on their weights are the kernel's prior.
    """
    values, vectors = np.linalg.eigh(bend(knots[:, None], knots))
    solid = values > 1e-10 * values[-1]
    whitening = vectors[:, solid] / np.sqrt(values[solid])
    bends, straight = bend(u[:, None], knots) @ whitening, np.column_stack([np.ones(len(u)), u])
    trend = np.linalg.solve(straight.T @ straight, straight.T @ bends)
    bends -= straight @ trend
    values, vectors = np.linalg.eigh(bends.T @ bends / len(u))
    count = min(FUNCTIONS - 1, len(knots) - 1, int((values > 1e-14).sum()))
    return np.vstack([-trend, whitening]) @ vectors[:, ::-1][:, :count] / np.sqrt(max(values[-1], 1e-14))
