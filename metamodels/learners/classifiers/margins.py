"""The support vector machine."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve_triangular

from metamodels.classes.scores import indicators
from metamodels.forms.nearness import Margins, bumps
from metamodels.learners.base import Effort
from metamodels.learners.classifiers.base import Candidate, Classifier, inner_tests
from metamodels.learners.classifiers.features import standardising
from metamodels.sample import Sample

WIDTHS = (0.25, 1.0, 4.0)  # γ, as multiples of one over the features' total variance
RIDGES = (3.0, 0.3, 0.03, 0.003)
PILOT_RUNS, PILOT_CENTRES = 5000, 250
STEPS = 15
IDLE = 0.1  # of the largest squared slope; a feature with that much gets half the weight


class SVC(Classifier):
    """A Gaussian kernel and a smoothed hinge loss, each class against the rest.

    The kernels sit on a sample of the runs (Lee and Mangasarian 2001), so the time is linear in the runs.
    Small pilot machines, fitted by least squares, choose the width and the penalty, and whether to play down
    the features on which a first machine hardly depends. Each inner fold finds its own weights.
    """

    def tuning_seconds(self, runs: int, features: int) -> float:
        pilots = 6e-7 * min(runs, PILOT_RUNS) * min(runs, PILOT_CENTRES)
        return 0.04 + pilots + 2e-7 * runs * _centre_count(runs)

    def candidates(self, sample: Sample, effort: Effort) -> Iterator[Candidate]:
        scaling, count = standardising(sample), len(sample.classes)
        order = np.random.default_rng(sample.seed).permutation(len(sample))
        features = scaling.features(sample.x)[order]
        signs = 2 * indicators(sample.y[order], count)[:, int(count == 2) :] - 1
        tests = [test[order] for test in inner_tests(sample, 3)]
        pilot = slice(PILOT_RUNS)
        stretches, setting = _piloted(features[pilot], signs[pilot], [test[pilot] for test in tests])
        ridges, centres = (setting["ridge"], setting["ridge"] / 5), _centre_count(len(sample))

        held_out = np.empty((len(ridges), *signs.shape))
        for test, stretch in zip(tests, stretches, strict=False):
            basis, _ = _basis(features * stretch, centres)
            held_out[:, order[test]] = basis[test] @ fit_hinge(basis[~test], signs[~test], ridges)

        def refit(ridge: float) -> Margins:
            points = features * stretches[-1]
            basis, factor = _basis(points, centres)
            weights = solve_triangular(factor.T, fit_hinge(basis, signs, [ridge])[0])
            return Margins(scaling, stretches[-1], points[:centres].copy(), weights)

        for ridge, scores in zip(ridges, held_out, strict=True):
            yield Candidate(scores, partial(refit, ridge), setting | {"ridge": ridge})


def _centre_count(runs: int) -> int:
    return min(runs, 300 + runs // 30, 800)


def _piloted(features: np.ndarray, signs: np.ndarray, tests: list[np.ndarray]) -> tuple[list, dict]:
    """The features' stretch for each inner fold and then for all runs, and the setting that gave it."""
    centres = min(len(features), PILOT_CENTRES)

    def stretched(weights: np.ndarray, width: float) -> np.ndarray:
        return weights * np.sqrt(width / (features.var(axis=0) @ weights**2 + 1e-300))

    def errors(basis: np.ndarray, test: np.ndarray) -> np.ndarray:
        margins = signs[test] * (basis[test] @ fit_hinge(basis[~test], signs[~test], RIDGES, steps=0))
        return np.square(np.maximum(1 - margins, 0)).sum(axis=(1, 2))

    even, tried = np.ones(features.shape[1]), {}
    for width in WIDTHS:
        basis, _ = _basis(features * stretched(even, width), centres)
        tried[False, width] = sum(errors(basis, test) for test in tests)
    _, width, ridge = _lowest(tried)
    trainings = [*(~test for test in tests), np.ones(len(features), bool)]
    relevance = _relevance(features * stretched(even, width), centres, signs, trainings, ridge)
    for width in WIDTHS:
        bases = (_basis(features * stretched(each, width), centres)[0] for each in relevance[:-1])
        tried[True, width] = sum(map(errors, bases, tests, strict=True))
    weighted, width, ridge = _lowest(tried)
    stretches = [stretched(each if weighted else even, width) for each in relevance]
    return stretches, {"weighted": weighted, "width": width, "ridge": ridge}


def _lowest(tried: dict) -> tuple[bool, float, float]:
    weighted, width = min(tried, key=lambda key: tried[key].min())
    return weighted, width, RIDGES[tried[weighted, width].argmin()]


def _relevance(
    points: np.ndarray, centres: int, signs: np.ndarray, trainings: list[np.ndarray], ridge: float
) -> list[np.ndarray]:
    """By the machine of each set of training runs: near 1 for a feature that matters, near 0 for an idle one.

    A feature's slope is taken with the others moving along as they do in the runs, or correlated features
    would share one slope and each look idle.
    """
    (basis, factor), kernel = _basis(points, centres), bumps(points, points[:centres]) - 1
    covariance, found = np.atleast_2d(np.cov(points, rowvar=False)), []
    for rows in trainings:
        weights = solve_triangular(factor.T, fit_hinge(basis[rows], signs[rows], [ridge], steps=0)[0])
        slopes = (
            kernel @ (w[:, None] * points[:centres]) - (kernel @ w)[:, None] * points for w in weights.T
        )
        squares = np.sum([np.square(each @ covariance).mean(axis=0) for each in slopes], axis=0) + 1e-30
        found.append(squares / (squares + IDLE * squares.max()))
    return found


def _basis(points: np.ndarray, centres: int) -> tuple[np.ndarray, np.ndarray]:
    """Features whose products approximate the kernel (Nyström), and the factor that makes them."""
    kernel = bumps(points, points[:centres])
    factor = np.linalg.cholesky(kernel[:centres] + 1e-6 * np.eye(centres))
    return solve_triangular(factor, kernel.T, lower=True, overwrite_b=True, check_finite=False).T, factor


def fit_hinge(
    basis: np.ndarray, signs: np.ndarray, ridges: Sequence[float], steps: int = STEPS
) -> np.ndarray:
    """Weights (ridges, features, classes). With no steps, those of least squares.

    The loss is the squared hinge up to the wrong side of the boundary, and straight from there, so that a
    mislabelled run cannot pull hard. Least squares bounds it from above, so each step solves the same
    equations for new targets, with Nesterov's momentum.
    """
    gram, pull, found = basis.T @ basis, basis.T @ signs, []
    single = basis.astype(np.float32) if steps else basis
    for ridge in ridges:
        factor = cho_factor(gram + ridge * np.eye(len(gram)), overwrite_a=True, check_finite=False)
        weights = ahead = cho_solve(factor, pull, check_finite=False)
        for step in range(steps):
            wanting = signs * np.clip(1 - signs * (single @ ahead.astype(np.float32)), 0, 1)
            descent = single.T @ wanting.astype(np.float32) - ridge * ahead
            before, weights = weights, ahead + cho_solve(factor, descent, check_finite=False)
            ahead = weights + step / (step + 3) * (weights - before)
        found.append(weights)
    return np.array(found)
