"""Fitting and scoring on a fold, alike for numbers and for classes."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from threadpoolctl import threadpool_limits

from metamodels.errors import DataError
from metamodels.filters import Filters
from metamodels.forms.base import Form
from metamodels.learners import registry
from metamodels.learners.base import Effort
from metamodels.metamodel import blocks
from metamodels.sample import Sample
from metamodels.study import Study


class Analysis(Protocol):
    """Work in pieces whose answers are plain JSON, so that a server's workers can share it."""

    def pieces(self) -> list[str]: ...
    def run(self, piece: str) -> Any: ...
    def conclude(self, results: dict[str, Any]) -> dict[str, Any]: ...


def carry_out(analysis: Analysis, progress: Callable[[float], None] | None) -> dict[str, Any]:
    pieces, results = analysis.pieces(), {}
    with threadpool_limits(1):
        for piece in pieces:
            results[piece] = analysis.run(piece)
            if progress:
                progress(len(results) / len(pieces))
    return analysis.conclude(results)


def learners_for(study: Study) -> dict[str, registry.Entry]:
    return registry.CLASSIFIERS if study.classes else registry.LEARNERS


def metric(study: Study) -> dict[str, str]:
    return {"metric": "log loss", "unit": ""} if study.classes else {"metric": "RMSE", "unit": study.unit}


def outputs(study: Study, form: Form, x: np.ndarray) -> np.ndarray:
    """Values (designs,), or probabilities (designs, classes)."""
    return np.maximum(np.concatenate([form.values(block) for block in blocks(x)]), study.floor)


def error(predicted: np.ndarray, y: np.ndarray) -> float:
    if predicted.ndim == 1:
        return float(np.sqrt(np.square(predicted - y).mean()))
    return float(-np.log(np.maximum(predicted[np.arange(len(y)), y.astype(int)], 1e-6)).mean())


def refit(study: Study, learners: Sequence[str], sample: Sample) -> Form:
    """Tune each learner behind the study's filters, and keep the one that does best inside the sample."""
    fits, reasons = [], []
    for name in learners:
        try:
            with np.errstate(all="ignore"):
                learner = learners_for(study)[name].create()
                fits.append(Filters(**study.filters).optimise(learner, sample, Effort()))
        except (ValueError, ArithmeticError) as reason:
            reasons.append(f"{name}: {reason}")
    if not fits:
        raise DataError(f"No learner could be fitted on a fold. {' '.join(reasons)}")
    return min(fits, key=lambda fit: _inner_error(fit.held_out, sample.y)).form


def _inner_error(held_out: np.ndarray | None, y: np.ndarray) -> float:
    """Runs that a filter left out have no prediction."""
    if held_out is None or not (known := np.isfinite(held_out.reshape(len(y), -1)).all(axis=1)).any():
        return np.inf
    return error(held_out[known], y[known])
