"""Scoring the released metamodel on runs that arrived after it was learnt."""

from contextlib import suppress

import numpy as np
import pandas as pd

import metamodels
from knowledge import snapshots, store
from knowledge.models.releases import Score
from knowledge.snapshots import Runs
from metamodels.classes.scores import LEAST_PROBABILITY
from metamodels.inputs import Input
from metamodels.study import category_codes, find_column
from products.models.parts import Parameter
from products.models.studies import Run

FIGURES = ["runs", "outside", "rmse", "mean_error", "coverage", "accuracy", "log_loss"]


def score(target: Parameter, runs: Runs) -> list[Score]:
    """One unsaved score for each study that has such runs."""
    metamodel = store.release_of(target)
    if metamodel is None:
        return []
    model, seen = store.opened(metamodel), snapshots.runs_of(metamodel.training).target.dropna().index
    results = runs.target.drop(seen, errors="ignore").dropna()
    predicted = predict(model, runs.designs.loc[results.index])
    studies = dict(Run.objects.filter(study__part=target.part_id).values_list("id", "study"))
    figures = _of_classes if model.classes else _of_numbers
    return [
        Score(
            metamodel=metamodel,
            study_id=study,
            runs=len(rows),
            outside=len(rows) - int(rows["inside"].sum()),
            **figures(model, rows, results[rows.index]),
        )
        for study, rows in predicted.groupby(studies)
    ]


def keep(scores: list[Score]) -> None:
    Score.objects.bulk_create(
        scores, update_conflicts=True, unique_fields=["metamodel", "study"], update_fields=FIGURES
    )


def predict(model: metamodels.Metamodel, designs: pd.DataFrame) -> pd.DataFrame:
    """As `model.predict`, leaving out what it cannot predict, such as a category that it has never met."""
    answerable = np.ones(len(designs), bool)
    # An old metamodel that no longer fits the part's parameters must not stop the learning of a new one.
    with suppress(metamodels.DataError):
        for each in model.inputs:
            if each.categories and (cells := find_column(designs, each)) is not None:
                answerable &= cells.isna().to_numpy() | ~np.isnan(category_codes(cells, each))
        if answerable.any():
            return model.predict(designs[answerable])
    return pd.DataFrame(columns=output_columns(model), dtype=float)


def output_columns(model: metamodels.Metamodel) -> list[str]:
    return [f"p_{name}" for name in model.classes] or ["value"]


def losses(model: metamodels.Metamodel, predicted: pd.DataFrame, results: pd.Series) -> pd.Series:
    """Each run's absolute error or, for classes, its log loss; NaN where it was not predicted."""
    outputs = predicted[output_columns(model)].reindex(results.index)
    if not model.classes:
        return abs(outputs["value"] - results)
    chances = (outputs.to_numpy() * _memberships(model, results)).sum(axis=1)
    return pd.Series(-np.log(np.maximum(chances, LEAST_PROBABILITY)), results.index)


def guessing_loss(model: metamodels.Metamodel, results: pd.Series) -> float:
    """The mean of `losses` for the best prediction that ignores the inputs."""
    guess = _memberships(model, results).mean(axis=0) if model.classes else [results.median()]
    guesses = pd.DataFrame(dict(zip(output_columns(model), guess, strict=True)), results.index)
    return float(losses(model, guesses, results).mean())


def _memberships(model: metamodels.Metamodel, results: pd.Series) -> np.ndarray:
    """(runs, classes). A run of a class that the metamodel has never met belongs to none."""
    if model.study.cut is None:
        codes = category_codes(results, Input(model.target, categories=model.classes))
    else:
        codes = results.to_numpy() > model.study.cut
    return 1.0 * (codes[:, None] == np.arange(len(model.classes)))


def _of_numbers(model: metamodels.Metamodel, rows: pd.DataFrame, results: pd.Series) -> dict[str, float]:
    errors = rows["value"] - results
    return {
        "rmse": float(np.sqrt((errors**2).mean())),
        "mean_error": float(errors.mean()),
        "coverage": float(results.between(rows["lower"], rows["upper"]).mean()),
    }


def _of_classes(model: metamodels.Metamodel, rows: pd.DataFrame, results: pd.Series) -> dict[str, float]:
    chances, members = rows[output_columns(model)].to_numpy(), _memberships(model, results)
    errors = (chances - members)[:, model.study.focus]
    return {
        "rmse": float(np.sqrt((errors**2).mean())),
        "mean_error": float(errors.mean()),
        "accuracy": float(members[np.arange(len(rows)), chances.argmax(axis=1)].mean()),
        "log_loss": float(losses(model, rows, results).mean()),
    }
