"""Fit a sum of monomials with real exponents: add terms one at a time, and round exponents where possible."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

MOST_TERMS = 7
STARTS = 3
EXPONENT_VARIANCE = 9.0
TERM_VARIANCE = 9.0  # over the target's; terms that vary far more than their sum only cancel each other
ROUND_EXPONENTS = np.array([0, 1, -1, 2, -2, 3, -3, 4, -4, 0.5, -0.5, 1.5, -1.5])
EXACT = 1e-20  # mean square error, for a target of unit variance


@dataclass(frozen=True)
class Task:
    """Minimise `weights · sum − y`, where a monomial is `exp(logs @ exponents)`; |exponent| ≤ `largest`."""

    logs: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    largest: np.ndarray


class Monomials:
    """Exponents (terms, features), of which `free` are fitted, with the best coefficients for them."""

    def __init__(self, task: Task, exponents: np.ndarray, free: np.ndarray):
        self.task, self.exponents, self.free = task, exponents, free
        self.terms = np.exp(task.logs @ exponents.T) * task.weights[:, None]
        gram = self.terms.T @ self.terms
        gram.flat[:: len(gram) + 1] *= 1 + 1e-13
        self.coefficients = np.linalg.solve(gram, task.y @ self.terms)
        self.residuals = task.y - self.terms @ self.coefficients
        self.error = max(float(self.residuals @ self.residuals) / len(task.y), EXACT)
        squares = gram.diagonal() - np.square(task.weights @ self.terms) / (task.weights @ task.weights)
        cancelling = np.square(self.coefficients) @ squares / (len(task.y) * TERM_VARIANCE)
        self.misfit = len(task.y) * np.log(self.error) + cancelling
        self.cost = self.misfit + np.square(exponents[free]).sum() / EXPONENT_VARIANCE

    @property
    def criterion(self) -> float:
        """Schwarz's, with a small-sample correction. A round exponent costs less than a fitted one."""
        runs = len(self.task.y)
        size = len(self.exponents) + self.free.sum() + 0.5 * (self.exponents[~self.free] != 0).sum()
        # Round exponents were fitted before they were rounded, so they too use up runs.
        spare = runs - len(self.exponents) - (self.exponents != 0).sum() - 1
        return float(self.misfit + size * np.log(runs) * runs / max(spare, 1e-3))

    @cached_property
    def jacobian(self) -> np.ndarray:
        """By the free exponents, then by the logarithm of each coefficient."""
        parts = self.terms * self.coefficients
        term, feature = self.free.nonzero()
        return np.hstack([parts[:, term] * self.task.logs[:, feature], parts])

    @cached_property
    def curvature(self) -> np.ndarray:
        curvature = self.jacobian.T @ self.jacobian
        diagonal = curvature.reshape(-1)[:: len(curvature) + 1]
        diagonal += 1e-13 * diagonal + 1e-30
        diagonal[: -len(self.exponents)] += self.error / EXPONENT_VARIANCE
        return curvature

    def refined(self, steps: int) -> Monomials:
        """Levenberg–Marquardt on the exponents, solving for the coefficients afresh at each step."""
        best, damping, count = self, 1.0, int(self.free.sum())
        limits = self.task.largest[self.free.nonzero()[1]]
        exponents_only = np.diag(np.arange(count + len(self.exponents)) < count)
        for _ in range(steps if count else 0):
            gradient = best.residuals @ best.jacobian
            gradient[:count] -= best.error * best.exponents[self.free] / EXPONENT_VARIANCE
            step = np.linalg.solve(best.curvature + damping * best.error * exponents_only, gradient)
            if not step @ gradient > 0.1 * best.error or best.error == EXACT:
                break
            step /= max(3 * (abs(step[:count]) / limits).max(), 1)
            exponents = best.exponents.copy()
            exponents[self.free] += step[:count]
            trial = Monomials(self.task, exponents.clip(-self.task.largest, self.task.largest), self.free)
            if trial.cost < best.cost:
                best, damping = trial, damping / 5
            else:
                damping = 2 * damping + (step @ gradient) / (
                    best.error * (step[:count] @ step[:count]) + 1e-300
                )
        return best

    def rounded(self) -> Monomials:
        """Fix, one by one, the exponents that the runs cannot tell from round ones (Wald's test)."""
        count = int(self.free.sum())
        covariance = self.error * np.linalg.inv(self.curvature)[:count, :count]
        values, free = self.exponents[self.free], np.ones(count, bool)
        saving = np.log(len(self.task.y)) * np.where(ROUND_EXPONENTS == 0, 1.3, 0.6)
        for _ in range(count):
            variances = np.maximum(covariance.diagonal(), 1e-18)
            losses = np.square(values[:, None] - ROUND_EXPONENTS) / variances[:, None] - saving
            losses[~free] = np.inf
            which, choice = divmod(int(losses.argmin()), len(ROUND_EXPONENTS))
            if losses[which, choice] > 0:
                break
            pull = covariance[which] / variances[which] * free
            values -= pull * (values[which] - ROUND_EXPONENTS[choice])
            covariance -= np.outer(pull, covariance[which])
            values[which], free[which] = ROUND_EXPONENTS[choice], False
        if free.all():
            return self
        exponents, still_free = self.exponents.copy(), self.free.copy()
        exponents[self.free], still_free[self.free] = values, free
        distinct = np.sort(np.unique(exponents, axis=0, return_index=True)[1])
        exponents = exponents[distinct].clip(-self.task.largest, self.task.largest)
        simpler = Monomials(self.task, exponents, still_free[distinct]).refined(10)
        return min(simpler, self, key=lambda each: each.criterion)

    def pruned(self) -> Monomials:
        """Without its least useful term, if that is better."""
        count = len(self.exponents)
        if count == 1:
            return self
        others = [np.arange(count) != term for term in range(count)]
        fewer = min(
            (Monomials(self.task, self.exponents[keep], self.free[keep]) for keep in others),
            key=lambda m: m.error,
        )
        fewer = fewer.refined(5)
        return fewer.pruned() if fewer.criterion < self.criterion else self

    def extensions(self, moves: np.ndarray) -> list[Monomials]:
        """With one more term: a constant, or a neighbour of a term that explains what refitting cannot."""
        origins = np.vstack([np.zeros(self.exponents.shape[1]), self.exponents])
        candidates = (
            (origins[:, None] + moves)
            .reshape(-1, origins.shape[1])
            .clip(-self.task.largest, self.task.largest)
        )
        columns = np.exp(self.task.logs @ candidates.T) * self.task.weights[:, None]
        lengths = np.square(columns).sum(axis=0)
        tangent = np.linalg.qr(self.jacobian)[0]
        columns -= tangent @ (tangent.T @ columns)
        gains = (self.residuals @ columns) ** 2 / (np.square(columns).sum(axis=0) + 1e-10 * lengths)
        ranked = np.argsort(-gains, kind="stable")
        # The best of each origin, as its other neighbours would end up in the same place.
        leaders = ranked[np.sort(np.unique(ranked // len(moves), return_index=True)[1])]
        chosen = list(dict.fromkeys([*leaders[:STARTS], *ranked[:STARTS]]))[:STARTS]
        grown = []
        for new in [*candidates[chosen], *origins[: int(self.exponents.any(axis=1).all())]]:
            exponents = np.vstack([self.exponents, new])
            free = np.repeat(np.abs(exponents).sum(axis=1, keepdims=True) > 0, len(new), axis=1)
            if free.sum() > 0.7 * len(self.task.y):
                free = exponents != 0
            grown.append(Monomials(self.task, exponents, free))
        return grown

    def leverages(self) -> np.ndarray:
        return (self.jacobian.T * np.linalg.solve(self.curvature, self.jacobian.T)).sum(axis=0)


def fit_monomials(task: Task) -> Monomials:
    current = _first_term(task).refined(15).rounded()
    none = np.zeros_like(current.exponents)
    current = min(current, Monomials(task, none, none != 0), key=lambda each: each.criterion)
    best, moves, misses = current, _moves(task.logs.shape[1]), 0
    for _ in range(MOST_TERMS + 1):
        if best.error == EXACT or misses == 2 or len(current.exponents) == MOST_TERMS:
            break
        grown = min((each.refined(12) for each in current.extensions(moves)), key=lambda each: each.cost)
        grown = grown.refined(50).rounded().rounded()
        if (pruned := grown.pruned()).criterion < best.criterion - 2:
            best, current, misses = pruned, pruned, 0
        else:
            current, misses = grown, misses + 1
    return best


def _first_term(task: Task) -> Monomials:
    values = task.y / task.weights
    exponents = np.zeros((1, task.logs.shape[1]))
    if values.min() * values.max() <= 0:
        return Monomials(task, exponents, exponents != 0)
    straight = np.column_stack([task.logs, np.ones(len(values))])
    exponents[0] = np.linalg.lstsq(straight, np.log(abs(values)), rcond=1e-6)[0][:-1]
    return Monomials(task, exponents.clip(-task.largest, task.largest), np.ones(exponents.shape, bool))


def _moves(features: int) -> np.ndarray:
    """Changes of one exponent by up to two, and of two exponents by one."""
    single = np.vstack([np.eye(features), -np.eye(features)])
    pairs = np.unique((single[:, None] + single).reshape(-1, features), axis=0)
    return np.vstack([single, pairs[pairs.any(axis=1)]])
