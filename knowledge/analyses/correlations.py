"""A study's correlations and its graphical Gaussian model."""

from typing import Any

import metamodels
from knowledge.models.jobs import Training
from products.models.parts import Parameter
from products.pooling import study_runs


def pieces(training: Training) -> list[str]:
    return []


def conclude(training: Training, results: dict[str, Any]) -> dict[str, Any]:
    part = training.target.part
    study = part.studies.get(pk=training.job.options["study"])
    runs = study_runs(study, study.runs.filter(exclusion=""))
    roles = dict(part.parameters.values_list("name", "role"))
    targets = [name for name in roles if name in study.columns and roles[name] == Parameter.Role.TARGET]
    ordered = runs[[name for name in study.columns if roles.get(name) == Parameter.Role.INPUT] + targets]
    return metamodels.relate(ordered) | {"targets": targets, "runs": len(runs)}
