"""How much one more run would teach, according to a Gaussian process."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from metamodels.errors import DataError
from metamodels.forms.kernel import KernelForm
from metamodels.learners.gaussian_process import GaussianProcess
from metamodels.metamodel import Metamodel

MOST_FITTED_RUNS = 300
MOST_KNOWN_RUNS = 2000
LEAST_NOISE = 1e-10  # of the prior variance


@dataclass(frozen=True)
class Doubt:
    """One target's remaining uncertainty at the candidate designs.

    `covariance` (candidates, candidates) is that of their results, noise included. `overlap` says how alike
    two candidates bear on the designs that matter, scaled so that all the variance there counts as 1.
    """

    covariance: np.ndarray
    overlap: np.ndarray

    @classmethod
    def of(cls, model: Metamodel, pending: np.ndarray, candidates: np.ndarray, weights: np.ndarray) -> Doubt:
        """The first candidates are also the designs that matter, each as much as its entry in `weights`."""
        study = model.study
        y = model.out_of_fold[0]  # of classes: 1 for the one in focus, else 0
        order = np.random.default_rng(0).permutation(len(y))
        # The extremes come along, as the runs that differ from the others may be rare.
        fitted = np.union1d(order[:MOST_FITTED_RUNS], [y.argmin(), y.argmax()])
        process = GaussianProcess().learn(replace(study.sample, y=y, classes=()).take(fitted))
        if not isinstance(process, KernelForm):
            raise DataError(f"{model.target} hardly varies, so its runs do not show where to plan more.")
        # The variance needs no results, so a run that is pending or has failed counts as done.
        known = np.vstack([pending, study.failed, study.x[order]])[:MOST_KNOWN_RUNS]
        covariance, noise = _remaining(process, known, candidates)
        if not model.classes:
            # The process sees a power of the target, but errors count in the target's own unit.
            values = process.values(candidates[: len(weights)]).clip(y.min(), y.max())
            weights = weights * np.exp(2 * (1 - process.target.power) * process.target.logs(values))
        total = weights @ covariance.diagonal()[: len(weights)]
        bearing = covariance[:, : len(weights)] * np.sqrt(weights / max(total, 1e-300))
        covariance.flat[:: len(covariance) + 1] += noise
        return cls(covariance, bearing @ bearing.T)

    def gains(self, chosen: list[int]) -> np.ndarray:
        """The share of the variance that each candidate removes, once the `chosen` have been run."""
        cross, overlap = self.covariance[chosen], self.overlap[chosen]
        echo = np.linalg.inv(cross[:, chosen]) @ cross
        variance = self.covariance.diagonal() - (echo * cross).sum(axis=0)
        removed = self.overlap.diagonal() + (echo * (overlap[:, chosen] @ echo - 2 * overlap)).sum(axis=0)
        return np.maximum(removed, 0) / np.maximum(variance, 1e-9 * self.covariance.diagonal())


def _remaining(process: KernelForm, known: np.ndarray, candidates: np.ndarray) -> tuple[np.ndarray, float]:
    """The candidates' covariance once the `known` designs have been run, and the noise.

    The matrices are large, so each is transposed into LAPACK's order and overwritten.
    """
    prior = process.covariance(known, known).T
    noise = max(process.noise, LEAST_NOISE * prior.diagonal().mean())
    prior[np.diag_indices(len(known))] += noise
    root = cholesky(prior, lower=True, overwrite_a=True, check_finite=False)
    cross = process.covariance(candidates, known).T
    explained = solve_triangular(root, cross, lower=True, overwrite_b=True, check_finite=False)
    del prior, root
    covariance = process.covariance(candidates, candidates)
    covariance -= explained.T @ explained
    return covariance, noise
