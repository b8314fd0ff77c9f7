"""A committee of dense networks of one shape, whose outputs are averaged."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metamodels.compiling import across, lesser, loop, stretches
from metamodels.errors import CannotFit
from metamodels.forms.base import Form
from metamodels.forms.encoding import Encoding
from metamodels.inputs import Input
from metamodels.sample import Sample
from metamodels.storage import stored

BLOCK = 512  # designs at a time, so that the hidden layers stay in the cache


@stored("network scaling")
@dataclass(frozen=True, eq=False)
class Scaling:
    """Standardised features and target. Features far out are drawn in, so that no outlier rules a unit."""

    encoding: Encoding
    centres: np.ndarray
    scales: np.ndarray
    target_centre: float
    target_scale: float

    @classmethod
    def learn(cls, sample: Sample) -> Scaling:
        encoding = Encoding.one_hot(sample)
        if not len(encoding):
            raise CannotFit("It needs more than one sample, with inputs that differ.")
        features = encoding.apply(sample.x)
        scales = np.where(encoding.is_indicator, 0.5, features.std(axis=0))
        return cls(encoding, features.mean(axis=0), scales, sample.y.mean(), sample.y.std() or 1.0)

    def features(self, x: np.ndarray) -> np.ndarray:
        standard = (self.encoding.apply(x) - self.centres) / self.scales
        near = np.minimum(np.maximum(standard, -2.5), 2.5)
        return near + np.arcsinh(beyond) if np.count_nonzero(beyond := standard - near) else near

    def standardise(self, y: np.ndarray) -> np.ndarray:
        return (y - self.target_centre) / self.target_scale

    def restore(self, standard: np.ndarray) -> np.ndarray:
        return self.target_centre + self.target_scale * standard


@loop("f8[::1], b1")
def _activate(sums: np.ndarray, swish: bool) -> None:
    """tanh(s), or s · (1 + tanh(s)), in place and to the last digits.

    Lambert's continued fraction gives tanh(s / 8), whose angle is then doubled three times.
    """
    for unit in across(len(sums)):
        eighth = lesser(-lesser(-sums[unit], 20.0), 20.0) * 0.125
        square = eighth * eighth
        above = (((square + 378) * square + 17325) * square + 135135) * eighth
        below = ((square * 28 + 3150) * square + 62370) * square + 135135
        for _ in range(3):
            above, below = 2 * above * below, above * above + below * below
        sums[unit] = sums[unit] * (1 + above / below) if swish else above / below


def activated(sums: np.ndarray, activation: str) -> np.ndarray:
    """“tanh” or “swish”. It overwrites `sums` where they are C-ordered doubles."""
    sums = np.ascontiguousarray(sums, float)
    flat = sums.reshape(-1)
    for some in stretches(len(flat), 4):
        _activate(flat[some], activation == "swish")
    return sums


@stored("network")
@dataclass(frozen=True, eq=False)
class Network(Form):
    """Each layer is (members, units in + 1, units out), with the biases as its last row.

    A Bayesian network also has each input's share of the relevance and, for its error bars, the variance of
    the noise and the covariance of each member's last layer (members, units + 1, units + 1).
    """

    scaling: Scaling
    activation: str
    layers: tuple[np.ndarray, ...]
    shares: np.ndarray | None = None
    noise: float = 0.0
    covariances: np.ndarray | None = None

    def values(self, x: np.ndarray) -> np.ndarray:
        outputs = self.member_outputs(self.scaling.features(x))
        return self.scaling.restore(np.add.reduce(outputs) / len(outputs))

    def values_and_deviations(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        if self.covariances is None:
            return self.values(x), None
        hidden = self._hidden(self.scaling.features(x))
        hidden = np.concatenate([hidden, np.ones((*hidden.shape[:2], 1))], axis=2)
        outputs = (hidden @ self.layers[-1])[..., 0]
        mean = outputs.sum(axis=0) / len(outputs)
        doubts = ((hidden @ self.covariances) * hidden).sum(axis=2) + (outputs - mean) ** 2
        variance = self.noise + np.maximum(doubts.sum(axis=0) / len(outputs), 0)
        return self.scaling.restore(mean), self.scaling.target_scale * np.sqrt(variance)

    def member_outputs(self, features: np.ndarray) -> np.ndarray:
        """(members, designs), standardised; for classes, with a last axis for their scores."""
        if len(features) > BLOCK:
            starts = range(0, len(features), BLOCK)
            return np.concatenate([self.member_outputs(features[at : at + BLOCK]) for at in starts], axis=1)
        weights, biases = self._affine[-1]
        outputs = self._hidden(features) @ weights + biases
        return outputs[..., 0] if outputs.shape[2] == 1 else outputs

    def _hidden(self, units: np.ndarray) -> np.ndarray:
        for weights, biases in self._affine[:-1]:
            sums = units @ weights
            sums += biases
            units = activated(sums, self.activation)
        return units

    @cached_property
    def _affine(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each layer's weights and biases. Some are stored in single precision."""
        return [(layer[:, :-1].astype(float), layer[:, -1:].astype(float)) for layer in self.layers]

    def relevance(self) -> np.ndarray | None:
        return self.shares

    def describe(self, inputs: Sequence[Input], target: str) -> str:
        widths = " and ".join(str(layer.shape[2]) for layer in self.layers[:-1])
        text = f"{target} is the mean of {len(self.layers[0])} neural networks with {widths} hidden units."
        if self.shares is None:
            return text
        ranked = [i for i in np.argsort(-self.shares, kind="stable") if self.shares[i] >= 0.005]
        listed = ", ".join(f"{inputs[i].name} {self.shares[i]:.0%}" for i in ranked)
        return f"{text} Relevance of the inputs: {listed or 'none has any'}."
