"""A part's runs: plots, the table, and what can be done with runs and studies."""

import random
import re
from typing import Any

import pandas as pd
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.html import format_html_join
from django.views.decorators.http import require_POST

from products.access import get_owned, get_part
from products.browsing import (
    STATES,
    counted,
    export_runs,
    load_runs,
    ordered_parameters,
    original_file,
    select_runs,
)
from products.charts import is_spread, parallel_coordinates, scatter_matrix
from products.conditions import levels_of
from products.errors import InputError
from products.models.parts import Parameter, Part
from products.models.studies import Run, Study
from products.runs import delete_study, exclude_runs, keep_suspects, take_back_runs
from products.templatetags.display import number
from slassy.accounts.permissions import engineers_only, user_of

PAGE_RUNS = 50
PLOTTED_RUNS = 800
MOST_PLOTTED = 7


def runs(request: HttpRequest, part_id: int) -> HttpResponseBase:
    part, query = get_part(request, part_id), request.GET.copy()
    if "value" in query:  # the filter form: its three fields become one condition in the address
        name, sign, value = (query.pop(key, [""])[-1] for key in ("parameter", "sign", "value"))
        if value.strip():
            query.appendlist("where", f"{name} {sign} {value.strip()}")
        return redirect(f"{request.path}?{query.urlencode()}#filters")
    study, where = query.get("study", ""), query.getlist("where")
    chosen = int(study) if study.isdecimal() and len(study) < 19 else None
    try:
        selected = select_runs(part, chosen, query.get("state", ""), where, query.get("sort", ""))
        if query.get("export") in ("csv", "xlsx"):
            return export_runs(part, selected, str(query["export"]))
        problem = None
    except InputError as error:
        selected, problem = Run.objects.none(), error
    studies, parameters = list(counted(part.studies.all())), ordered_parameters(part)
    varied = [parameter for parameter in parameters if len(levels_of(parameter.name, studies)) > 1]
    columns = [parameter for parameter in parameters if parameter in varied or parameter.role == "target"]
    ids = list(selected.values_list("id", flat=True))
    page = Paginator(ids, PAGE_RUNS).get_page(query.get("page"))
    rows = [(run, _cells(run, columns)) for run in load_runs(part, list(page))]
    context = {
        "part": part,
        "studies": [(study, _held(study, parameters)) for study in studies],
        "columns": columns,
        "varied": varied,
        "rows": rows,
        "page": page,
        "problem": problem,
        "chosen": chosen,
        "states": STATES,
        "signs": {"=": "=", ">=": "≥", "<=": "≤", ">": ">", "<": "<"}.items(),
        "filters": [
            (_in_words(text, parameters), [other for other in where if other != text]) for text in where
        ],
    }
    return render(
        request, "products/runs.html", context | _plots(part, sorted(ids), varied, query.getlist("plot"))
    )


def _cells(run: Run, columns: list[Parameter]) -> str:
    """Made here, as a template takes a second over a hundred columns."""
    values = run.named_values
    return format_html_join("", '<td class="num">{}</td>', ([number(values.get(c.name), 6)] for c in columns))


def _held(study: Study, parameters: list[Parameter]) -> list[tuple[str, Any, str]]:
    constant = {name: span[0] for name, span in study.spans.items() if len(span) == 1}
    held = constant | study.conditions
    return [(each.title, held[each.name], each.unit) for each in parameters if each.name in held]


def _in_words(condition: str, parameters: list[Parameter]) -> str:
    named = [each for each in parameters if re.match(rf"{re.escape(each.name)} *[<=>]", condition)]
    return named[0].title + condition.removeprefix(named[0].name) if named else condition


def _plots(part: Part, ids: list[int], varied: list[Parameter], wanted: list[str]) -> dict[str, Any]:
    inputs, targets = ([p for p in varied if p.role == role] for role in ("input", "target"))
    usual = inputs[: MOST_PLOTTED - 1] + targets[: 2 if len(inputs) < 5 else 1]
    shown = [p for p in varied if p.name in wanted][:MOST_PLOTTED] or usual
    if len(shown) < 2 or not ids:
        return {"shown": shown}
    # Drawn at random, since every nth run of a factorial plan has the same levels.
    drawn = ids if len(ids) <= PLOTTED_RUNS else sorted(random.Random(0).sample(ids, PLOTTED_RUNS))
    sample = list(load_runs(part, drawn))
    frame = pd.DataFrame(
        [run.named_values for run in sample], columns=[parameter.name for parameter in shown]
    )
    frame = frame.astype({p.name: float if p.kind == Parameter.Kind.NUMBER else object for p in shown})
    states = pd.Series([run.state for run in sample])
    labels = [f"Run {run.number} of {run.study.name[:30]}" for run in sample]
    return {
        "shown": shown,
        "plotted": len(sample),
        "spread": any(is_spread(frame[name]) for name in frame),
        "matrix": scatter_matrix(frame, states, labels, shown),
        "parallel": parallel_coordinates(
            frame[states != "excluded"] if (states != "excluded").any() else frame, shown
        ),
    }


@require_POST
@engineers_only
def change_run(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_owned(request, Run.objects.all(), "study__part", pk=run_id)
    if request.POST.get("action") == "keep":
        keep_suspects(run, user_of(request))
        return _back(request, run.study, f"#run-{run.pk}")
    return _change(request, run.study, Run.objects.filter(pk=run.pk), f"#run-{run.pk}")


@require_POST
@engineers_only
def change_study(request: HttpRequest, study_id: int) -> HttpResponse:
    study = get_owned(request, Study.objects.all(), pk=study_id)
    return _change(request, study, study.runs.all(), "")


def _change(request: HttpRequest, study: Study, runs: QuerySet[Run], anchor: str) -> HttpResponse:
    action, user = request.POST.get("action"), user_of(request)
    try:
        if action == "exclude":
            exclude_runs(study, runs, user, request.POST.get("reason", ""))
        elif action == "take-back":
            take_back_runs(study, runs, user)
        elif action == "delete" and not anchor:
            delete_study(study, user)
            messages.success(request, f"{study.name} is deleted.")
    except InputError as error:
        messages.error(request, str(error))
        anchor = ""
    return _back(request, study, anchor)


def _back(request: HttpRequest, study: Study, anchor: str) -> HttpResponse:
    return redirect(f"{reverse('runs', args=[study.part_id])}?{request.GET.urlencode()}{anchor}")


def download(request: HttpRequest, study_id: int) -> HttpResponseBase:
    return original_file(get_owned(request, Study.objects.all(), pk=study_id).upload)


urlpatterns = [
    path("parts/<int:part_id>/runs/", runs, name="runs"),
    path("runs/<int:run_id>/", change_run, name="change-run"),
    path("studies/<int:study_id>/", change_study, name="change-study"),
    path("studies/<int:study_id>/file/", download, name="study-file"),
]
