"""Transforms of inputs and target, as learnt on training runs."""

from dataclasses import dataclass, replace

import numpy as np

from metamodels.forms.encoding import Encoding
from metamodels.sample import Sample
from metamodels.storage import stored

OFTEN_MISSING = 0.03


@stored("unit box")
@dataclass(frozen=True, eq=False)
class UnitBox:
    """Features that span 0 to 1 in the training runs, then a 1 for each `flagged` input that is missing."""

    encoding: Encoding
    low: np.ndarray
    span: np.ndarray
    flagged: np.ndarray

    @classmethod
    def of(cls, sample: Sample) -> UnitBox:
        encoding = Encoding.one_hot(sample)
        features = encoding.apply(sample.x)
        missing = np.isnan(sample.x).mean(axis=0)
        flagged = np.flatnonzero((missing > OFTEN_MISSING) & (missing < 1))
        return cls(encoding, features.min(axis=0), np.ptp(features, axis=0), flagged)

    def __len__(self) -> int:
        return len(self.encoding) + len(self.flagged)

    @property
    def columns(self) -> np.ndarray:
        return np.concatenate([self.encoding.columns, self.flagged])

    def apply(self, x: np.ndarray) -> np.ndarray:
        features = (self.encoding.apply(x) - self.low) / self.span
        return np.hstack([features, np.isnan(x[:, self.flagged])]) if len(self.flagged) else features

    def select(self, keep: np.ndarray) -> UnitBox:
        values, flags = np.split(keep, [len(self.encoding)])
        return UnitBox(self.encoding.select(values), self.low[values], self.span[values], self.flagged[flags])


def warp(unit: np.ndarray, bends: np.ndarray) -> np.ndarray:
    """Bend 0…1 onto itself: a bend near 0 changes nothing, and log(high / low) takes the input's logarithm.

    Outside 0…1 the curve goes on straight for a little way, then stays level.
    """
    inner = np.minimum(np.maximum(unit, 0), 1)
    stretch = np.expm1(bends)
    warped = np.log1p(stretch * inner) / bends
    if np.count_nonzero(beyond := unit - inner):
        warped += beyond.clip(-0.25, 0.25) * np.minimum(stretch / (bends * (1 + stretch * inner)), 3)
    return warped


@stored("box-cox")
@dataclass(frozen=True)
class BoxCox:
    """The target as `((y − shift) / scale) ** power`, going over into the logarithm near power 0.

    The scale is the geometric mean, so the likelihood needs no Jacobian. A negative scale mirrors a negative
    target. `largest` caps the ratio on the way back, where a low power would let it explode.
    """

    shift: float
    scale: float
    largest: float
    power: float = 1.0

    @classmethod
    def of(cls, y: np.ndarray) -> BoxCox:
        sign = -1.0 if y.max() <= 0 and y.min() < 0 else 1.0
        values, spread = sign * y, float(np.ptp(y)) or 1.0
        low = float(values.min())
        if low > 100 * spread:
            shift = low - 100 * spread
        else:
            shift = 0.0 if low > 0 else -0.05 * spread if low == 0 else low - spread
        scale = float(np.exp(np.log(values - shift).mean()))
        return cls(sign * shift, sign * scale, 4 * float(values.max() - shift) / scale)

    def with_power(self, power: float) -> BoxCox:
        return replace(self, power=float(power) if abs(power) > 1e-5 else 1e-5)

    def logs(self, y: np.ndarray) -> np.ndarray:
        return np.log((y - self.shift) / self.scale)

    def forward(self, y: np.ndarray) -> np.ndarray:
        return np.expm1(self.power * self.logs(y)) / self.power

    def backward(self, latent: np.ndarray) -> np.ndarray:
        low, high = sorted((self.largest**self.power, 1e-12**self.power))
        return self.shift + self.scale * np.minimum(np.maximum(1 + self.power * latent, low), high) ** (
            1 / self.power
        )
