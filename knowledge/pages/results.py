"""What was learnt for one target."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

import metamodels
from knowledge import snapshots, store
from knowledge.charts import classes, effects, validation
from knowledge.models.releases import Metamodel
from products.models.studies import Run, Study

MOST_LISTED = 500


def result(request: HttpRequest, metamodel_id: int) -> HttpResponse:
    metamodel = store.get_metamodel(request, metamodel_id)
    model = store.opened(metamodel)
    notes = model.report["notes"]
    context = {
        "part": metamodel.target.part,
        "tab": "metamodels",
        "metamodel": metamodel,
        "model": model,
        "report": model.report,
        "unit": model.unit,
        "warnings": model.report["warnings"],
        "notes": [note for note in notes if note not in model.report["warnings"]],
        "measure": validation.measure(model),
        "stopped": any(learner["note"] for learner in model.report["learners"]),
        "fold_errors": validation.fold_errors(model),
        "tukey": validation.tukey_intervals(model),
        "group_errors": validation.group_errors(model),
        "relevance": effects.relevance(model),
        "effects": effects.effects(model),
        "outliers": _outliers(metamodel, model.report["outliers"][:MOST_LISTED]),
        "dropped": model.report["dropped"][:MOST_LISTED],
        "studies": Study.objects.filter(snapshot=metamodel.training_id),
    }
    context |= _of_classes(model) if model.classes else _of_a_number(model)
    return render(request, "knowledge/result.html", context)


def _of_a_number(model: metamodels.Metamodel) -> dict[str, Any]:
    return {"predicted": validation.predicted_against_actual(model), "residuals": validation.residuals(model)}


def _of_classes(model: metamodels.Metamodel) -> dict[str, Any]:
    listed = [each | {"label": model.class_label(each["name"])} for each in model.report["classes"]]
    plots = classes.roc, classes.precision_recall, classes.confusion, classes.calibration
    return {plot.__name__: plot(model) for plot in plots} | {
        "classes": listed,
        "focus": listed[model.study.focus] if len(listed) == 2 else None,
        "guess": max(each["runs"] for each in listed) / model.report["runs"],
    }


def _outliers(metamodel: Metamodel, outliers: list[dict[str, Any]]) -> list[tuple[Run | None, list[str]]]:
    if not outliers:
        return []
    ids = snapshots.runs_of(metamodel.training).target.index[[each["row"] - 1 for each in outliers]].tolist()
    runs = Run.objects.select_related("study").only("number", "study__name").in_bulk(ids)
    return [(runs.get(key), each["inputs"]) for key, each in zip(ids, outliers, strict=True)]


urlpatterns = [path("metamodels/<int:metamodel_id>/", result, name="metamodel")]
