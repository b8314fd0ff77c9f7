"""The designer's workbench. The page holds the controls; its panels are rendered anew for each design."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST

from knowledge.assessment.known import known_of
from knowledge.assessment.reading import Design, read_design, stated, typical_design
from knowledge.assessment.variables import Value, Variable
from knowledge.pages.panels import PANELS, Context, prefixed, verdict
from products.access import get_part
from products.errors import InputError


def workbench(request: HttpRequest, part_id: int) -> HttpResponse:
    part = get_part(request, part_id)
    known, problem = known_of(part), ""
    try:
        design = typical_design(known, known.today(request.GET.dict()))
    except InputError as error:
        design, problem = typical_design(known), str(error)
    chosen = [each for each in known.variables.values() if each.varied or each.grouping]
    fixed = [each for each in known.variables.values() if not (each.varied or each.grouping)]
    leaders = {name: known.variables[each.leader].title for name, each in known.companions.items()}
    job = part.jobs.first() if len(known.models) < len(known.targets) else None
    context = {
        "part": part,
        "known": known,
        "problem": problem,
        "learning": job if job and job.unfinished else None,
        "companions": {name: vars(each) for name, each in known.companions.items()},
        "varied": controls(chosen, design, leaders),
        "fixed": controls(fixed, design),
        "fixed_changed": any(design.get(each.name) != each.default for each in fixed),
        "numbers": [each for each in known.leading.values() if each.categories is None and not each.integer],
        "axes": sorted(known.leading, key=lambda name: known.varied[name].categories is not None)[:2],
        "goals": [target for target in known.targets.values() if target.skill],
    }
    return render(request, "workbench/page.html", context | verdict(known, design, QueryDict()))


def controls(
    variables: Iterable[Variable], design: Design, leaders: Mapping[str, str] = {}
) -> dict[str, list[Context]]:
    """For templates/workbench/control.html, by group."""
    groups, values = defaultdict(list), stated(design)
    for each in variables:
        low, high = each.span
        groups[each.group].append(
            {
                "variable": each,
                "leader": leaders.get(each.name),
                "value": _typed(values.get(each.name, "")),
                "default": _typed(each.fallback),
                "least": _typed(math.floor(low / each.step + 1e-6) * each.step),
                "most": _typed(math.ceil(high / each.step - 1e-6) * each.step),
                "ticks": [f"{(level - low) / (high - low):.4f}" for level in each.levels],
            }
        )
    return dict(groups)


def _typed(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


@require_POST
def render_panel(request: HttpRequest, part_id: int, panel: str) -> HttpResponse:
    part = get_part(request, part_id)
    if panel not in PANELS:
        raise Http404
    known = known_of(part)
    try:
        context = PANELS[panel](known, read_design(known, prefixed(request.POST, "design.")), request.POST)
    except InputError as error:
        return render(request, "workbench/refusal.html", {"error": error, "panel": panel})
    return render(request, f"workbench/{panel}.html", context | {"part": part})


urlpatterns = [
    path("parts/<int:part_id>/workbench/", workbench, name="workbench"),
    path("parts/<int:part_id>/workbench/<slug:panel>/", render_panel, name="workbench-panel"),
]
