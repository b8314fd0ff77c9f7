"""Learn the intervals from out-of-fold errors: first their shape, then their size."""

import math
from itertools import pairwise

import numpy as np
from scipy.special import stdtrit

from metamodels.distances import squared_distances
from metamodels.domain import Domain
from metamodels.forms.base import Form
from metamodels.intervals import Intervals
from metamodels.record import Record, rms

LEVEL = 0.9
NORMAL_QUANTILE = 1.645
MOST_ERRORS = 6000
CROSS_FITS = 5
NORMAL_WEIGHT = 20  # in designs
TAIL = np.array([0, 0.5, 1, 1.5, 2, 3, 5, 10])  # deviations beyond the median result


def calibrate(record: Record, domain: Domain, second_opinion: Form | None) -> Intervals:
    """Between levels, the interval also allows for how differently `second_opinion` bends there."""
    study = record.study
    rows, values, signs = _out_of_fold(record, domain)
    errors = abs(values - study.y[rows])
    errors = np.maximum(errors, max(1e-3 * errors.mean(), 1e-9 * study.y.std()))
    designs = len(study.distinct_rows)
    tail = _tail(study.y)
    errors /= np.exp(np.interp(values, *tail))

    knots = np.unique(np.quantile(values, np.linspace(0.05, 0.95, 2 + min(designs // 50, 4))))
    least = np.maximum(np.quantile(signs, 0.05, axis=1), 0.02 * signs.mean(axis=1) + 1e-300)[:, None]
    logs = np.log(np.maximum(signs, least)).T
    hats = np.column_stack([np.interp(values, knots, corner) for corner in np.eye(len(knots))])
    shape = _Shape(np.hstack([hats, logs - logs.mean(axis=0)]), len(knots), errors, designs / len(errors))
    weights = shape.fit(np.ones(len(rows), bool))

    # Each error is ranked against a shape that was fitted without it.
    scores = np.empty(len(rows))
    for part in range(CROSS_FITS):
        test = study.groups[rows] % CROSS_FITS == part
        scores[test] = errors[test] / np.exp(shape.columns[test] @ shape.fit(~test))
    level = min(LEVEL, math.floor(100 * designs / (designs + 1)) / 100)
    size = _size(scores, level, designs)

    powers = weights[len(knots) :]
    log_widths = weights[: len(knots)] + np.log(size) - logs.mean(axis=0) @ powers
    corners = np.union1d(knots, tail[0])
    log_widths = np.interp(corners, knots, log_widths) + np.interp(corners, *tail)
    coverage = float((scores <= size).mean())
    tested = max(float(signs[0].max()), domain.reach)
    return Intervals(
        level, coverage, corners, log_widths, least, powers, tested, *_gaps(record, second_opinion)
    )


def _tail(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Values, and the logarithm of the width to expect there before any error is seen.

    Errors grow towards the results of the largest size, where the runs are too few to show it.
    """
    values = np.median(y) + np.copysign(TAIL * y.std(), y.mean())
    order = values.argsort()
    return values[order], np.log(np.hypot(1, TAIL))[order]


def _size(scores: np.ndarray, level: float, designs: int) -> float:
    """The conformal quantile. Of few designs it is little more than the worst, so it leans on Student's t."""
    ranked = np.quantile(scores, min(level * (len(scores) + 1) / len(scores), 1))
    normal = scores.mean() * math.sqrt(math.pi / 2) * stdtrit(designs - 1, (1 + level) / 2)
    share = NORMAL_WEIGHT / (NORMAL_WEIGHT + designs)
    # Repeats test the same designs again, so the scores are fewer than they seem.
    return float(ranked ** (1 - share) * normal**share * (1 + 1 / designs))


class _Shape:
    """A log-linear model of the absolute error: penalised maximum likelihood for Laplace errors."""

    def __init__(self, columns: np.ndarray, knots: int, errors: np.ndarray, share: float):
        self.columns, self.knots, self.errors = columns, knots, errors
        signs = columns.shape[1] - knots
        steps = np.diff(np.eye(knots + signs)[:knots], axis=0)
        # Repeats and replicates are not new evidence, so each error counts as a `share` of one.
        self.penalty = (3 * steps.T @ steps + np.diag([1e-9] * knots + [10] * signs)) / share
        self.prior = np.array([np.log(errors.mean())] * knots + [0.2, 0.7][:signs])

    def fit(self, rows: np.ndarray) -> np.ndarray:
        columns, errors = self.columns[rows], self.errors[rows]
        weights = self.prior.copy()
        for _ in range(30):
            ratios = errors * np.exp(-columns @ weights)
            gradient = columns.T @ (ratios - 1) - self.penalty @ (weights - self.prior)
            step = np.linalg.solve((columns.T * ratios) @ columns + self.penalty, gradient)
            weights += step / max(abs(step).max(), 1)
            if abs(step).max() < 1e-3:
                break
        # A warning sign must never narrow the interval.
        weights[self.knots :] = weights[self.knots :].clip(0, 1.5)
        return weights


def _out_of_fold(record: Record, domain: Domain) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Run numbers, predicted values and warning signs (signs, errors) over all folds."""
    splits = record.splits
    stride = 1 + splits.numbers.size // MOST_ERRORS
    points = domain.points(record.study.x)
    has_deviations = all(trial.deviations is not None for trial in record.trials.values())
    rows, values, signs = [], [], []
    for split in record.folds:
        test, trial = splits.test(split), record.trials[split]
        rows.append(np.flatnonzero(test)[::stride])
        known = points[domain.anchor_rows[~test[domain.anchor_rows]]]
        distance = np.sqrt(squared_distances(points[rows[-1]], known).min(axis=1))
        values.append(trial.predicted[::stride])
        own = [trial.deviations[::stride]] if has_deviations and trial.deviations is not None else []
        signs.append(np.array([distance, *own]))
    return np.concatenate(rows), np.concatenate(values), np.hstack(signs)


def _gaps(record: Record, other: Form | None) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    gaps = []
    for column, errors in record.between_levels.items():
        levels = record.study.inputs[column].levels
        usual = (levels[-1] - levels[0]) / (len(levels) - 1)
        for low, high in pairwise(levels):
            width = math.hypot(*errors) * (high - low) / usual
            if other is not None and len(levels) > 2 and column not in record.proven:
                # A left-out level tested another fit; the final one may bend as it likes.
                mine, theirs = (
                    _bends(form, record.study.x, column, low, high) for form in (record.form, other)
                )
                width = max(width, rms(mine - theirs))
            gaps.append((column, (low + high) / 2, (high - low) / 2, NORMAL_QUANTILE * width))
    columns, centres, radii, widths = np.array(gaps).reshape(-1, 4).T
    return columns.astype(int), centres, radii, widths


def _bends(form: Form, x: np.ndarray, column: int, low: float, high: float) -> np.ndarray:
    """How far the form lies off the straight line, midway between two levels."""
    probes = np.tile(x[:: 1 + len(x) // 100], (3, 1, 1))
    probes[:, :, column] = np.linspace(low, high, 3)[:, None]
    return np.array([-0.5, 1, -0.5]) @ form.values(probes.reshape(-1, x.shape[1])).reshape(3, -1)
