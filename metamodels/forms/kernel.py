"""A Gaussian process's mean and deviation: a kernel expansion around anchor runs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from metamodels.compiling import across, lesser, loop, stretches, upright
from metamodels.errors import DataError
from metamodels.forms.base import DAMAGED, Form
from metamodels.forms.transforms import BoxCox, UnitBox, warp
from metamodels.inputs import Input
from metamodels.storage import stored

DEVIATION_ANCHORS = 300
BLOCK = 128  # designs at a time
PANEL = 80  # columns of the triangular whitening that are multiplied at a time


@cache
def matern(smoothness: float) -> tuple[float, ...]:
    """A Matérn kernel of order p + ½ is exp(−s) times a polynomial in s. Its coefficients, from s⁰ up."""
    p = int(smoothness)
    return tuple(2**k * math.comb(p, k) / math.perm(2 * p, k) for k in range(p + 1))


@stored("kernel")
@dataclass(frozen=True, eq=False)
class Kernel:
    """1 + trend · u·v + Σ main · m + Π (1 − share + share · m), where m = Matérn(rate · |u − v|).

    u and v are warped, centred features. The product expands into interactions of every order; shares of 1
    give the usual kernel with a length per input. A feature with a main effect and no share only adds its
    own curve, which few runs suffice to learn.
    """

    smoothness: float
    rates: np.ndarray
    shares: np.ndarray
    mains: np.ndarray
    bends: np.ndarray
    trend: float

    def points(self, unit: np.ndarray) -> np.ndarray:
        return warp(unit, self.bends) - 0.5

    def straight(self, points: np.ndarray, others: np.ndarray) -> np.ndarray:
        straight = (self.trend * points) @ others.T
        straight += 1
        return straight

    def variances(self, points: np.ndarray) -> np.ndarray:
        return 2 + self.mains.sum() + self.trend * np.vecdot(points, points)


class Curved:
    """The kernel's curved part against fixed points.

    exp(−|a − b|) is the lesser of exp(a) / exp(b) and its reciprocal, so no pair needs an exponential.
    Nothing overflows: `warp` levels off beyond the runs, and no rate is above 50.
    """

    def __init__(self, kernel: Kernel, points: np.ndarray):
        self.rates, self.effects = kernel.rates, np.column_stack([kernel.shares, kernel.mains])
        polynomial = matern(kernel.smoothness)[::-1]
        self.polynomial = polynomial if len(polynomial) % 2 else (0.0, *polynomial)
        scaled = np.ascontiguousarray((points * self.rates).T)
        self.fixed = np.array([scaled, np.exp(scaled), 1 / np.exp(scaled)])

    def against(self, points: np.ndarray) -> np.ndarray:
        """(designs, features) → (designs, fixed points)."""
        scaled = np.multiply(points, self.rates, order="C")
        rising, curved = np.exp(scaled), np.empty((len(points), self.fixed.shape[2]))
        if not scaled.shape[1] == self.fixed.shape[1] == len(self.effects):
            raise DataError(DAMAGED)
        for rows in stretches(*curved.shape):
            _correlate(scaled[rows], rising[rows], self.fixed, self.effects, self.polynomial, curved[rows])
        return curved


@loop(
    *(f"f8[:, ::1], f8[:, ::1], f8[:, :, ::1], f8[:, ::1], UniTuple(f8, {n}), f8[:, ::1]" for n in (1, 3, 9))
)
def _correlate(
    scaled: np.ndarray,
    rising: np.ndarray,
    fixed: np.ndarray,
    effects: np.ndarray,
    polynomial: tuple[float, ...],
    curved: np.ndarray,
) -> None:
    """The `polynomial` has an odd length, and begins with the highest power."""
    count = fixed.shape[2]
    for design in across(len(curved)):
        product, total = curved[design], np.empty(curved[design].shape)
        for other in across(count):
            product[..., other], total[..., other] = 1, 0
        for feature in range(len(effects)):
            here, up = upright(scaled[design, feature]), upright(rising[design, feature])
            there, ups, downs = fixed[0, feature], fixed[1, feature], fixed[2, feature]
            down, share, main = 1 / up, effects[feature, 0], effects[feature, 1]
            for other in across(count):
                distance, series = abs(here - there[other]), polynomial[0]
                square = distance * distance
                # Two powers a step halve the chain of operations that wait for each other.
                for term in range(1, len(polynomial), 2):
                    series = series * square + (polynomial[term] * distance + polynomial[term + 1])
                series *= lesser(up * downs[other], down * ups[other])
                product[..., other] *= share * series + (1 - share)
                total[..., other] += main * series
        for other in across(count):
            product[..., other] += total[..., other]


@stored("kernel expansion")
@dataclass(frozen=True, eq=False)
class KernelForm(Form):
    """`variance` scales the kernel and the `noise` to the transformed target, whose mean is `mean`."""

    box: UnitBox
    kernel: Kernel
    target: BoxCox
    anchors: np.ndarray
    weights: np.ndarray
    mean: float
    variance: float
    noise: float
    influence: np.ndarray

    def values(self, x: np.ndarray) -> np.ndarray:
        return self.target.backward(self._latent(self._points(x)))

    def values_and_deviations(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        points, explained = self._points(x), np.empty(len(x))
        latent = self._latent(points, explained)
        unexplained = self.kernel.variances(points) - explained
        spread = np.sqrt(self.variance * (np.maximum(unexplained, 0) + self.noise))
        below, values, above = self.target.backward(np.array([latent - spread, latent, latent + spread]))
        return values, abs(above - below) / 2

    def covariance(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The prior covariance between two sets of designs, on the scale of `noise`."""
        points, others = self._points(first), self._points(second)
        covariance = Curved(self.kernel, others).against(points)
        for rows in stretches(*covariance.shape):
            covariance[rows] += self.kernel.straight(points[rows], others)
        return covariance

    def relevance(self) -> np.ndarray:
        return self.influence

    def describe(self, inputs: Sequence[Input], target: str) -> str:
        used = set(self.box.columns.tolist())
        idle = [each.name for column, each in enumerate(inputs) if column not in used]
        return (
            f"{target} is a Gaussian process (Matérn {2 * self.kernel.smoothness:.0f}/2) "
            f"around {len(self.anchors)} runs, fitted to the target's Box–Cox power {self.target.power:.2f}."
            + (f" It leaves out as idle: {', '.join(idle)}." if idle else "")
        )

    def _points(self, x: np.ndarray) -> np.ndarray:
        return self.kernel.points(self.box.apply(x))

    def _latent(self, points: np.ndarray, explained: np.ndarray | None = None) -> np.ndarray:
        """The transformed value. `explained` receives the prior variance that the runs remove."""
        slopes, constant = self._straight_part
        latent = np.vecdot(points, slopes) + constant
        for start in range(0, len(points), BLOCK):
            rows = slice(start, start + BLOCK)
            curved = self._curved.against(points[rows])
            # Large weights cancel here. Summing row by row gives the same digits alone and in a batch.
            latent[rows] += np.vecdot(curved, self.weights)
            if explained is not None:
                explained[rows] = self._explained(points[rows], curved)
        return latent

    def _explained(self, points: np.ndarray, curved: np.ndarray) -> np.ndarray:
        known = self._covariance(points, self.anchors[:DEVIATION_ANCHORS], curved[:, :DEVIATION_ANCHORS])
        whitened = np.empty(known.shape)
        for start, panel in self._whitening:
            np.matmul(known[:, : len(panel)], panel, out=whitened[:, start : len(panel)])
        return np.vecdot(whitened, whitened)

    def _covariance(self, points: np.ndarray, others: np.ndarray, curved: np.ndarray) -> np.ndarray:
        covariance = self.kernel.straight(points, others)
        covariance += curved
        return covariance

    @cached_property
    def _straight_part(self) -> tuple[np.ndarray, float]:
        return self.kernel.trend * (self.weights @ self.anchors), self.mean + float(self.weights.sum())

    @cached_property
    def _curved(self) -> Curved:
        return Curved(self.kernel, self.anchors)

    @cached_property
    def _whitening(self) -> list[tuple[int, np.ndarray]]:
        """Panels without the zeros below them, by first column. Storing them would swell the file."""
        anchors = self.anchors[:DEVIATION_ANCHORS]
        covariance = self._covariance(anchors, anchors, Curved(self.kernel, anchors).against(anchors))
        jitter = max(self.noise, 1e-11 * covariance.max())
        whole = np.linalg.inv(np.linalg.cholesky(covariance + jitter * np.eye(len(anchors))).T)
        return [(at, whole[: at + PANEL, at : at + PANEL].copy()) for at in range(0, len(whole), PANEL)]
