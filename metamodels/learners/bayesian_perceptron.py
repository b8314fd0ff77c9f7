"""The Bayesian MLP: MacKay's evidence framework (1992) with automatic relevance determination."""

import numpy as np
from scipy.linalg import lapack

from metamodels.errors import CannotFit
from metamodels.forms.network import Network, Scaling, activated
from metamodels.learners.base import Effort
from metamodels.learners.committee import FEWEST_DESIGNS, FOLDS, CommitteeLearner
from metamodels.sample import Sample

STARTS = 2  # for each fold
MOST_FEATURES = 80
MOST_RUNS = 1500  # for one member; on a larger table each draws its own
STEPS, FINISHING_STEPS = 45, 9
SETTLING_STEPS = 12  # the evidence means little until the weights are near a minimum
STEPS_BETWEEN_ESTIMATES = 3


class BayesianMLP(CommitteeLearner):
    """Small networks of one tanh layer, whose weight decay for each input and noise are set by the evidence.

    A member learns without one fold, predicts it, and is then finished on all runs.
    """

    def seconds(self, runs: int, features: int, effort: Effort) -> float:
        if features > MOST_FEATURES or runs < FEWEST_DESIGNS:
            return 1e-3
        weights = _units(features) * (features + 2)
        step = 4e-5 + 3e-11 * weights**2 * (min(runs, MOST_RUNS) + weights)
        return FOLDS * STARTS * (STEPS + FINISHING_STEPS) * step + 1e-6 * runs

    def train(self, sample: Sample, scaling: Scaling, folds: np.ndarray) -> tuple[Network, np.ndarray]:
        if (count := len(scaling.encoding)) > MOST_FEATURES:
            raise CannotFit(f"It takes at most {MOST_FEATURES} inputs and categories, and here are {count}.")
        x = np.vstack([scaling.features(sample.x).T, np.ones(len(sample))])
        y = scaling.standardise(sample.y)
        inputs, owners = np.unique(scaling.encoding.columns, return_inverse=True)
        rng = np.random.default_rng(sample.seed)
        held_out, shares = np.zeros(len(y)), np.zeros(sample.x.shape[1])
        members, covariances = [], []
        for fold in np.repeat(np.arange(folds.max() + 1), STARTS):
            member, rows = _Member(owners, _units(count), rng), rng.permutation(len(y))[:MOST_RUNS]
            training = rows[folds[rows] != fold]
            member.train(x[:, training], y[training], STEPS, SETTLING_STEPS)
            held_out[folds == fold] += member.respond(member.weights, x[:, folds == fold])[1] / STARTS
            member.train(x[:, rows], y[rows], FINISHING_STEPS, 0)
            shares[inputs] += member.influence(x[:, rows])
            covariances.append(member.last_covariance(x[:, rows]))
            members.append(member)
        first, last = map(np.stack, zip(*(member.layers(member.weights) for member in members), strict=True))
        noise = float(np.mean([member.noise for member in members]))
        shares /= shares.sum() or 1
        return Network(
            scaling, "tanh", (first, last[..., None]), shares, noise, np.stack(covariances)
        ), held_out


def _units(features: int) -> int:
    """A step's cost grows with the square of the weights, so many inputs get fewer units."""
    return min(max(130 // (features + 2), 4), 10)


class _Member:
    """One network. Its `x` is (features and a row of ones, runs); feature f belongs to input `owners[f]`.

    The weights fall into groups with one prior precision each: those of each input, then the hidden biases,
    the output weights and the output bias.
    """

    def __init__(self, owners: np.ndarray, units: int, rng: np.random.Generator) -> None:
        inputs = owners.max() + 1
        self.owners, self.units = owners, units
        self.groups = np.r_[np.repeat([*owners, inputs, inputs + 1], units), inputs + 2]
        self.precisions = np.r_[np.full(inputs, inputs), 1.0, 1.0, 0.01]
        self.ceilings = np.r_[np.full(inputs, 1e8), 10.0, 10.0, 0.01]  # only inputs may be switched off
        self.weights = rng.normal(0, 0.7 / np.sqrt(self.precisions[self.groups]))
        self.weights[-units - 1 :] = 0
        self.noise, self.damping = 0.05, 1.0

    @property
    def decay(self) -> np.ndarray:
        return self.precisions[self.groups] * self.noise

    def layers(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return weights[: -self.units - 1].reshape(-1, self.units), weights[-self.units - 1 :]

    def respond(self, weights: np.ndarray, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The hidden units (units, runs) and the output (runs,)."""
        first, last = self.layers(weights)
        hidden = activated(first.T @ x, "tanh")
        return hidden, last[:-1] @ hidden + last[-1]

    def train(self, x: np.ndarray, y: np.ndarray, steps: int, settling: int) -> None:
        """Levenberg–Marquardt steps on the weights, in turn with new estimates of the priors and noise."""
        x, output_weights = np.ascontiguousarray(x), slice(-self.units - 1, -1)
        jacobian = np.ones((len(self.weights), len(y)))
        first_rows = jacobian[: output_weights.start].reshape(len(x), self.units, -1)
        hidden, output = self.respond(self.weights, x)
        for step in range(steps):
            weights, errors = self.weights, y - output
            np.multiply(x[:, None], (1 - hidden**2) * weights[output_weights, None], out=first_rows)
            jacobian[output_weights] = hidden
            curvature = jacobian @ jacobian.T
            if step >= settling and step % STEPS_BETWEEN_ESTIMATES == 0:
                self._reestimate(curvature, errors)
            decay = self.decay
            downhill, cost = jacobian @ errors - decay * weights, errors @ errors + decay @ weights**2
            for _ in range(8):
                trial = (
                    weights + lapack.dpotrs(_cholesky(curvature, decay + self.damping), downhill, lower=1)[0]
                )
                response = self.respond(trial, x)
                misses = y - response[1]
                if misses @ misses + decay @ trial**2 < cost:
                    self.weights, (hidden, output) = trial, response
                    self.damping /= 3
                    break
                self.damping = min(4 * self.damping, 1e3)

    def _reestimate(self, curvature: np.ndarray, errors: np.ndarray) -> None:
        """A group's precision is its number of well-determined weights over their squared length."""
        decay = self.decay
        inverse = lapack.dtrtri(_cholesky(curvature, decay), lower=1, overwrite_c=1)[0]
        determined = np.maximum(1 - decay * np.einsum("ij,ij->j", inverse, inverse), 0)
        lengths = np.bincount(self.groups, self.weights**2)
        wanted = (np.bincount(self.groups, determined) + 1e-6) / (lengths + 1e-10)
        self.precisions = np.clip(wanted, self.precisions / 10, self.precisions * 10).clip(
            1e-3, self.ceilings
        )
        self.noise = max(errors @ errors / max(len(errors) - determined.sum(), 1), 1e-8)

    def influence(self, x: np.ndarray) -> np.ndarray:
        """For each input, the output's mean squared slope along it, times its variance."""
        first, last = self.layers(self.weights)
        slopes = (first[:-1] * last[:-1]) @ (1 - self.respond(self.weights, x)[0] ** 2)
        return np.bincount(self.owners, (slopes**2).mean(axis=1) * x[:-1].var(axis=1))

    def last_covariance(self, x: np.ndarray) -> np.ndarray:
        hidden = np.vstack([self.respond(self.weights, x)[0], x[-1]])
        return self.noise * np.linalg.inv(hidden @ hidden.T + np.diag(self.decay[-len(hidden) :] + 1e-10))


def _cholesky(curvature: np.ndarray, added: np.ndarray) -> np.ndarray:
    """The lower factor of the curvature with `added` on its diagonal, and enough to outweigh rounding."""
    matrix = curvature.copy()
    diagonal = matrix.ravel()[:: len(matrix) + 1]
    diagonal += added + 1e-12 * diagonal
    return lapack.dpotrf(matrix.T, lower=1, overwrite_a=1)[0]
