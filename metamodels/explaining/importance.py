"""Permutation importance: how much the error on held-out runs rises when an input is shuffled."""

from dataclasses import replace

import numpy as np

from metamodels.explaining.fitting import error, outputs, refit
from metamodels.study import Study

FOLDS = 5
MOST_RUNS = 1000
MOST_SHUFFLES = 20
ROWS_A_FOLD = 60_000


def folds_of(study: Study) -> np.ndarray:
    return study.sample.folds(FOLDS)[0]


def rises(study: Study, learner: str, fold: int) -> dict:
    """Refit without one fold; its error, and by how much each input's shuffling raises that."""
    held, random = folds_of(study) == fold, np.random.default_rng(fold)
    form = refit(study, [learner], replace(study.sample.take(~held), seed=fold + 1))
    runs = random.permutation(np.flatnonzero(held))[:MOST_RUNS]
    shuffles = int(np.clip(ROWS_A_FOLD // (len(runs) * len(study.inputs)), 1, MOST_SHUFFLES))
    x, y = np.tile(study.x[runs], (shuffles, 1)), np.tile(study.y[runs], shuffles)
    # Values come from all runs: within a held-out group, an input may not vary at all.
    donors = np.concatenate([random.permutation(len(study.y))[: len(runs)] for _ in range(shuffles)])
    base, found = error(outputs(study, form, study.x[runs]), study.y[runs]), []
    for column in range(x.shape[1]):
        kept, x[:, column] = x[:, column].copy(), study.x[donors, column]
        found.append(error(outputs(study, form, x), y) - base)
        x[:, column] = kept
    return {"error": base, "rises": found}
