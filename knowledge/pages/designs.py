"""Saved designs: the list, one design as a report, and several side by side."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from knowledge import designs
from knowledge.charts.bars import bars
from products.errors import InputError
from slassy.accounts.permissions import user_of


def saved(request: HttpRequest) -> HttpResponse:
    everyone = "everyone" in request.GET
    visible = designs.visible_designs(request).select_related("part__tool_concept")
    page = Paginator(visible if everyone else visible.filter(owner=user_of(request)), 50)
    listed = page.get_page(request.GET.get("page"))
    rows = [(design, designs.standing(design)) for design in listed]
    return render(request, "designs/list.html", {"page": listed, "rows": rows, "everyone": everyone})


def alerts(request: HttpRequest) -> HttpResponse:
    """For any page to load: the user's designs whose verdict is no longer the saved one."""
    changed = designs.changed(designs.visible_designs(request).filter(owner=user_of(request)))
    rows = [(design, designs.standing(design)) for design in changed]
    return render(request, "designs/alerts.html", {"rows": rows[:5], "more": len(rows[5:])})


def report(request: HttpRequest, design_id: int) -> HttpResponse:
    design = get_object_or_404(designs.visible_designs(request), pk=design_id)
    record = design.record
    context = {
        "design": design,
        "tab": "designs",
        "record": record,
        "summary": designs.summary_of(record),
        "bars": bars(record),
        "derived": designs.derived_of(record),
        "parameters": designs.parameters_of(record),
        "now": designs.standing(design),
        "geometry": record["geometry"]
        and {"features": record["geometry"], "density": record["setting"]["density"]},
        "corrections": designs.corrections_since(design),
    }
    with suppress(InputError):  # its numbers would be taken in another unit; the page says so
        query = urlencode(designs.values_today(design))
        context["workbench"] = f"{reverse('workbench', args=[design.part_id])}?{query}"
    return render(request, "designs/report.html", context)


def compare(request: HttpRequest) -> HttpResponse:
    try:
        found = designs.to_compare(request, request.GET.getlist("design"))
    except InputError as error:
        messages.warning(request, str(error))
        return redirect("designs")
    targets = designs.side_by_side([bars(design.record) for design in found])
    values = designs.side_by_side([_values(design.record) for design in found])
    context = {
        "tab": "designs",
        "designs": [(design, designs.standing(design)) for design in found],
        "targets": [(next(filter(None, cells)), cells) for cells in targets.values()],
        "parameters": [
            (next(filter(None, cells)), cells, designs.differ(cells)) for cells in values.values()
        ],
    }
    return render(request, "designs/compare.html", context)


def _values(record: dict[str, Any]) -> list[dict[str, Any]]:
    return designs.parameters_of(record) + [each | {"derived": True} for each in designs.derived_of(record)]


@require_POST
def delete(request: HttpRequest, design_id: int) -> HttpResponse:
    design = get_object_or_404(designs.visible_designs(request), pk=design_id)
    designs.delete_design(design, user_of(request))
    messages.success(request, f"{design.name} is deleted.")
    return redirect("designs")


urlpatterns = [
    path("designs/", saved, name="designs"),
    path("designs/alerts/", alerts, name="design-alerts"),
    path("designs/compare/", compare, name="compare-designs"),
    path("designs/<int:design_id>/", report, name="design"),
    path("designs/<int:design_id>/delete/", delete, name="delete-design"),
]
