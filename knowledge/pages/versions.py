"""A part's metamodels over time: comparing them, releasing one, rolling back."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from knowledge import releases, store
from knowledge.charts import versions as charts
from products.access import get_part
from products.errors import InputError
from products.fitting import rekeyed, renames_of
from products.models.parts import Parameter
from products.models.studies import Study
from slassy.accounts.permissions import engineers_only, user_of

VERSIONS_A_PAGE = 10


def versions(request: HttpRequest, part_id: int) -> HttpResponse:
    part = get_part(request, part_id)
    released = store.released(part)
    targets = []
    for target in part.parameters.filter(role=Parameter.Role.TARGET):
        page = Paginator(target.metamodels.all(), VERSIONS_A_PAGE).get_page(request.GET.get("page"))
        if page.object_list:
            targets.append((target, released.get(target), page))
    context = {"part": part, "targets": targets, "waiting": releases.waiting(part)}
    return render(request, "knowledge/versions.html", context)


def compare(request: HttpRequest, metamodel_id: int) -> HttpResponse:
    one = store.get_metamodel(request, metamodel_id)
    released = store.released(one.target.part).get(one.target)
    others = {str(other.version): other for other in one.target.metamodels.exclude(pk=one.pk).defer("report")}
    if not others:
        return redirect(one)
    usual = released if released and released != one else next(iter(others.values()))
    other = others.get(request.GET.get("with", ""), usual)
    pair = sorted([one, other], key=lambda metamodel: metamodel.version)
    models = [store.opened(metamodel) for metamodel in pair]
    renames = renames_of(one.target.part)
    inputs = [rekeyed({each.name: each for each in model.inputs}, renames) for model in models]
    context = {
        "part": one.target.part,
        "tab": "metamodels",
        "target": one.target,
        "pair": pair,
        "released": released,
        "others": others.values(),
        "one": one,
        "other": other,
        "studies": [Study.objects.filter(snapshot=metamodel.training_id) for metamodel in pair],
        "ranges": [(name, [each.get(name) for each in inputs]) for name in inputs[0] | inputs[1]],
        "descriptions": [model.describe() for model in models],
        # Across a correction, one axis could hold two units.
        "plots": charts.side_by_side(pair, models) if pair[0].withdrawn == pair[1].withdrawn else [],
    }
    return render(request, "knowledge/compare_versions.html", context)


@require_POST
@engineers_only
def release(request: HttpRequest, metamodel_id: int) -> HttpResponse:
    metamodel = store.get_metamodel(request, metamodel_id)
    try:
        releases.release(metamodel, user_of(request))
        messages.success(request, f"Version {metamodel.version} answers for {metamodel.target.name}.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect("metamodels", metamodel.target.part_id)


urlpatterns = [
    path("parts/<int:part_id>/metamodels/", versions, name="metamodels"),
    path("metamodels/<int:metamodel_id>/compare/", compare, name="compare-versions"),
    path("metamodels/<int:metamodel_id>/release/", release, name="release"),
]
