"""The marginal likelihood of a Gaussian process, and its maximisation.

The parameters are one vector: per feature a log rate, a logit share, a log main effect and a bend; then the
log trend, the log noise and the target's Box–Cox power. The overall variance has a closed form. Newton steps
on the average information (Gilmour, Thompson and Cullis 1995) converge in about a dozen evaluations.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack
from scipy.special import expit

from metamodels.errors import CannotFit
from metamodels.forms.kernel import Kernel
from metamodels.forms.transforms import BoxCox
from metamodels.learners.gaussian_process.product import curved, derivatives

TREND, NOISE, POWER = -3, -2, -1
LONGEST_STEP = 2.5
MOST_STEPS = 60
SETTLED = 0.03  # gain in log probability


@dataclass(frozen=True)
class Prior:
    """Normal, and cut off at bounds."""

    mean: np.ndarray
    precision: np.ndarray
    lower: np.ndarray
    upper: np.ndarray

    def total_cost(self, posterior: Posterior) -> float:
        offset = posterior.parameters - self.mean
        return posterior.cost + float(offset @ self.precision @ offset / 2)


@dataclass(frozen=True)
class Runs:
    """Distinct designs (runs, features) in the unit box. `scatter` multiplies each one's noise."""

    unit: np.ndarray
    y: np.ndarray
    target: BoxCox
    smoothness: float
    scatter: np.ndarray | float = 1.0


def kernel_of(parameters: np.ndarray, smoothness: float) -> Kernel:
    rates, shares, mains, bends = parameters[:TREND].reshape(4, -1)
    bends = np.where(abs(bends) < 1e-4, 1e-4, bends)
    scaled = np.exp(rates) * np.sqrt(2 * smoothness)
    return Kernel(smoothness, scaled, expit(shares), np.exp(mains), bends, float(np.exp(parameters[TREND])))


class Posterior:
    """The process for given parameters. `cost` is minus the log evidence, infinite if they are unusable."""

    def __init__(self, runs: Runs, parameters: np.ndarray):
        self.runs, self.parameters = runs, parameters
        self.kernel = kernel_of(parameters, runs.smoothness)
        self.target = runs.target.with_power(parameters[POWER])
        self.noise = float(np.exp(parameters[NOISE]))
        self.points = self.kernel.points(runs.unit)
        self.product, matrix = curved(self.kernel, self.points, self.points)
        count = len(runs.y)
        straight = np.column_stack([np.sqrt(self.kernel.trend) * self.points, np.ones(count)])
        matrix += straight @ straight.T.copy()
        matrix += self.product
        matrix.flat[:: count + 1] += self.noise * runs.scatter
        self.factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
        self.trust = np.ones(count) / runs.scatter
        self.latent = self.target.forward(runs.y)
        self.mean = float(np.average(self.latent, weights=self.trust))
        self.alpha = lapack.dpotrs(self.factor, self.latent - self.mean, lower=True)[0]
        self.variance = max(float((self.latent - self.mean) @ self.alpha) / count, 1e-200)
        determinant = np.inf if failed else np.log(self.factor.diagonal()).sum()
        self.cost = float(
            np.nan_to_num(count / 2 * np.log(self.variance) + determinant, nan=np.inf, posinf=np.inf)
        )

    @cached_property
    def inverse(self) -> np.ndarray:
        lower = lapack.dpotri(self.factor, lower=True)[0]
        inverse = np.add(lower, lower.T, order="C")
        inverse.flat[:: len(inverse) + 1] /= 2
        return inverse

    @cached_property
    def residuals(self) -> np.ndarray:
        """Of each transformed result, when it is predicted from all the others."""
        return self.alpha / self.inverse.diagonal()

    @property
    def error(self) -> float:
        return float(np.sqrt(np.mean(np.square(self.residuals) * self.trust)))

    @cached_property
    def slopes(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The log evidence's gradient, its information matrix, and each parameter's pull on `alpha`."""
        kernel, points, alpha, inverse = self.kernel, self.points, self.alpha, self.inverse
        unit, stretch = self.runs.unit, np.expm1(kernel.bends)
        bending = ((stretch + 1) * unit / (1 + stretch * unit) - points - 0.5) / kernel.bends
        traces, applied = derivatives(kernel, points, bending, self.product, inverse, alpha)

        solved, along = kernel.trend * (inverse @ points), kernel.trend * (alpha @ points)
        bends = slice(3 * points.shape[1], None)
        traces[bends] += 2 * (solved * bending).sum(axis=0)
        applied[bends] += (bending * along + points * (kernel.trend * (alpha @ bending))).T

        logs = self.target.logs(self.runs.y)
        by_power = (logs * np.exp(self.target.power * logs) - self.latent) / self.target.power
        by_power -= np.average(by_power, weights=self.trust)
        traces = np.append(
            traces, [(solved * points).sum(), self.noise * (self.runs.scatter * inverse.diagonal()).sum(), 0]
        )
        applied = np.vstack(
            [applied, points @ along, self.noise * self.runs.scatter * alpha, -np.sqrt(2) * by_power]
        )

        fit = applied @ alpha / self.variance
        gradient = (fit - traces) / 2
        gradient[POWER] = -(by_power @ alpha) / self.variance
        pulls = applied @ inverse - np.outer(fit / len(alpha), alpha)
        return gradient, pulls @ applied.T / (2 * self.variance), pulls

    def held_out(self, groups: np.ndarray, prior: Prior | None) -> np.ndarray:
        """Each run predicted without its group, in closed form.

        With the `prior`, the errors grow by what the fitted parameters have learnt from the run itself.
        """
        precision, residuals = self.inverse.diagonal(), self.residuals.copy()
        for group in np.flatnonzero(np.bincount(groups) > 1):
            rows = np.flatnonzero(groups == group)
            residuals[rows] = np.linalg.solve(self.inverse[np.ix_(rows, rows)], self.alpha[rows])
        if prior is not None:
            _, information, pulls = self.slopes
            leverage = (pulls * np.linalg.solve(information + prior.precision, pulls)).sum(axis=0)
            residuals *= 1 + np.clip(leverage / (precision * self.variance), 0, 1)
        return self.target.backward(self.latent - residuals)


def usable_posterior(runs: Runs, parameters: np.ndarray) -> Posterior:
    """Raises the noise where rounding would break the factorisation."""
    parameters = parameters.copy()
    for _ in range(8):
        if np.isfinite((posterior := Posterior(runs, parameters)).cost):
            return posterior
        parameters[NOISE] += 3
    raise CannotFit("Its kernel matrix is singular.")


def maximise(runs: Runs, prior: Prior, start: np.ndarray) -> Posterior:
    """Levenberg–Marquardt steps within the prior's bounds."""
    best = usable_posterior(runs, start.clip(prior.lower, prior.upper))
    cost, damping = prior.total_cost(best), 1.0
    for _ in range(MOST_STEPS):
        here = best.parameters
        gradient = best.slopes[0] - prior.precision @ (here - prior.mean)
        curvature = best.slopes[1] + prior.precision
        free = ((here > prior.lower) | (gradient > 0)) & ((here < prior.upper) | (gradient < 0))
        step = np.zeros(len(here))
        step[free] = np.linalg.solve(curvature[free][:, free] + damping * np.eye(free.sum()), gradient[free])
        step /= max(abs(step).max() / LONGEST_STEP, 1)
        expected = gradient @ step - step @ curvature @ step / 2
        if not expected > SETTLED:
            break
        trial = Posterior(runs, (here + step).clip(prior.lower, prior.upper))
        gain = cost - prior.total_cost(trial)
        if gain > 0:
            best, cost = trial, cost - gain
            damping *= 0.3 if gain > 0.6 * expected else 1 if gain > 0.25 * expected else 3
        else:
            damping = 6 * damping + 0.3
    return best
