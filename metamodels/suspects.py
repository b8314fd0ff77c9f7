"""Results that look like typing errors or stand-ins for a failed run: refuse the gross, name the rest."""

from typing import Any

import numpy as np
import pandas as pd

from metamodels.errors import DataError
from metamodels.inputs import quantity
from metamodels.record import Record
from metamodels.study import Study

FAR_OFF = 8.0  # times the error that nine in ten runs keep
MOST_NAMED = 5
MOST_STRAYS = 3  # different values
FEWEST_OTHERS = 5
OUT_OF_SCALE = 20.0  # times the largest of the other results


def refuse_strays(target: Any, study: Study) -> None:
    """Only the engineer can say whether such a result is real, and no learner survives one that is not."""
    if study.classes and study.cut is None:
        return
    results = pd.to_numeric(np.ravel(target), errors="coerce").astype(float)
    rows = np.flatnonzero(np.isin(results, _strays(results)))
    if len(rows):
        others = np.delete(results, rows)
        low, high = (quantity(end(others), study.unit) for end in (np.nanmin, np.nanmax))
        raise DataError(
            f"{study.target} is out of all proportion in {_named(rows, results[rows], study.unit)}; "
            f"the other results lie between {low} and {high}. Give NaN for a run that failed, "
            "or pass keep_suspects=True if the result is real."
        )


def _strays(results: np.ndarray) -> np.ndarray:
    """The few values of the largest size, if they have nothing to do with the others."""
    values = np.unique(results[np.isfinite(results) & (results != 0)])
    values = values[np.argsort(abs(values))]
    for count in range(min(MOST_STRAYS, len(values) - FEWEST_OTHERS), 0, -1):
        others, strays = values[:-count], values[-count:]
        top, usual = abs(others[-1]), np.median(abs(others))
        # Where the results span decades, as lives and crack lengths do, so may the next step.
        out_of_scale = abs(strays) > top * max(OUT_OF_SCALE, min(top / usual, 1e3) ** 3)
        opposed = (np.sign(others).mean() == -np.sign(strays)) & (abs(strays) > 3 * top)
        if (out_of_scale | opposed).all():
            return strays
    return values[:0]


def suspect_notes(winner: Record) -> list[str]:
    study = winner.study
    if study.classes:
        return []
    errors = abs(np.median(winner.predicted, axis=0) - study.y)
    spread = np.ptp(np.quantile(study.y, [0.25, 0.75]))
    suspects = np.flatnonzero(errors > max(FAR_OFF * np.quantile(errors, 0.9), spread, 1e-3 * study.y.std()))
    if not len(suspects):
        return []
    worst = suspects[np.argsort(-errors[suspects])]
    named = _named(study.rows[worst], study.y[worst], study.unit)
    return [
        f"Far from what the other runs suggest for {study.target}: {named}. "
        "A result that is wrong should be corrected or emptied, as it raises the error."
    ]


def _named(rows: np.ndarray, values: np.ndarray, unit: str) -> str:
    pairs = zip(rows[:MOST_NAMED], values, strict=False)
    named = ", ".join(f"row {row + 1} ({quantity(value, unit)})" for row, value in pairs)
    return named + " and more" * (len(rows) > MOST_NAMED)
