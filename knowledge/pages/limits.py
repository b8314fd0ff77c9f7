"""A part's limits, rules and derived quantities. Everyone reads them; engineers change them."""

import math
from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from knowledge import limits
from knowledge.assessment.known import Known
from knowledge.assessment.targets import Target
from knowledge.formulas import FUNCTIONS
from knowledge.models.limits import Derived, Rule
from products.access import get_part
from products.errors import InputError
from products.models.parts import Part
from slassy.accounts.models import User
from slassy.accounts.permissions import require_engineer, user_of


def text_input(label: str, example: str = "", **attributes: Any) -> forms.TextInput:
    return forms.TextInput({"aria-label": label, "placeholder": example, "autocomplete": "off", **attributes})


class LimitForm(forms.Form):
    """A probability is typed in per cent."""

    category = forms.ChoiceField(widget=forms.Select({"aria-label": "Class"}))
    lower = forms.CharField(required=False, max_length=80, widget=text_input("At least"))
    upper = forms.CharField(required=False, max_length=80, widget=text_input("At most"))
    advice = forms.CharField(
        required=False, max_length=500, widget=text_input("Advice", "What to do about it")
    )

    drop = forms.BooleanField(required=False)

    def __init__(self, data: Any, part: Part, target: Target, **options: Any) -> None:
        self.part, self.target, limit = part, target, target.limit
        initial = {
            side: f"{bound * target.scale.factor:.12g}"
            for side, bound in zip(("lower", "upper"), target.bounds, strict=True)
            if math.isfinite(bound)
        }
        initial |= {"advice": limit.advice if limit else "", "category": target.category}
        super().__init__(data, initial=initial, **options)
        for field in self.fields.values():
            field.show_hidden_initial = True  # so that an old page does not undo a colleague's change
        if target.classes:
            self.fields["category"].choices = [(each, target.label(each)) for each in target.classes]  # type: ignore[attr-defined]
        else:
            del self.fields["category"]

    @property
    def kept(self) -> tuple[int, int] | None:
        """How many of the runs keep the stored limit, and how many runs there are."""
        target = self.target
        if not (target.model and target.limit) or target.classes or target.misfit:
            return None
        (lower, upper), results = target.bounds, target.model.out_of_fold[0]
        return int(((lower <= results) & (results <= upper)).sum()), len(results)

    def store(self, user: User) -> None:
        values = dict(self.cleaned_data)
        if not self.has_changed():
            return
        if values.pop("drop") or (self.target.limit and not values["lower"] and not values["upper"]):
            if self.target.limit:
                limits.remove_limit(self.target.limit, user)
        else:
            label = f"{self.target.name} [%]" if self.target.classes else self.target.name
            limit = limits.set_limit(self.part, user, label, **values)
            # A person can be asked which unit was meant. A program cannot, and gets a warning.
            for stray in limits.strays_of(limit) if limit.unit not in ("", "-") else []:
                if stray.side in self.changed_data and not stray.confirmed:
                    advice = f"Add the unit that you mean, even if it is {limit.unit}."
                    raise InputError(f"{stray.message} {advice}", stray.side)


class RuleForm(forms.ModelForm):
    class Meta:
        model = Rule
        fields = ["formula", "severity", "advice"]
        widgets = {
            "formula": text_input("Rule", "such as radius <= width / 2", spellcheck="false"),
            "severity": forms.Select({"aria-label": "Severity"}),
            "advice": text_input("Advice", "Why, and what to do about it"),
        }

    def store(self, user: User) -> None:
        limits.save_rule(self.instance, user)

    def remove(self, user: User) -> None:
        limits.remove_rule(self.instance, user)


class DerivedForm(forms.ModelForm):
    class Meta:
        model = Derived
        fields = ["name", "formula", "unit"]
        widgets = {
            "name": text_input("Name", "such as slenderness"),
            "formula": text_input("Formula", "such as length / width", spellcheck="false"),
            "unit": text_input("Unit"),
        }

    def store(self, user: User) -> None:
        limits.save_derived(self.instance, user)

    def remove(self, user: User) -> None:
        limits.remove_derived(self.instance, user)


def limits_and_rules(request: HttpRequest, part_id: int) -> HttpResponse:
    """The limits are saved together, and each formula on its own. What was sent names itself in `row`."""
    part, sent = get_part(request, part_id), request.POST.get("row")
    if request.method == "POST":
        require_engineer(request)
    known, ids = Known(part), dict(part.parameters.values_list("name", "pk"))

    def row(form: Callable[..., Any], key: str, **options: Any) -> Any:
        return form(request.POST if sent == key else None, prefix=key, **options)

    sections = {
        "limits": [
            LimitForm(request.POST if sent == "limits" else None, part, target, prefix=f"limit{ids[name]}")
            for name, target in known.targets.items()
        ],
        "rules": [
            row(RuleForm, f"rule{r.pk or ''}", instance=r) for r in [*part.rules.all(), Rule(part=part)]
        ],
        "derived": [
            row(DerivedForm, f"derived{d.pk or ''}", instance=d)
            for d in [*part.derived.all(), Derived(part=part)]
        ],
    }
    bound = [form for section in sections.values() for form in section if form.is_bound]
    if bound and _carried_out(bound, request):
        return redirect("limits", part.pk)
    if sent and not bound:
        messages.error(request, "Nothing was saved: someone has removed that row meanwhile.")
    problems = [(each.text, each.problem) for _, each in [*known.derived, *known.rules] if each.problem]
    context = {"part": part, "known": known, "functions": FUNCTIONS, "problems": problems}
    return render(request, "workbench/limits.html", context | sections)


def _carried_out(bound: list[Any], request: HttpRequest) -> bool:
    """All of them or none."""
    removing = "remove" in request.POST and request.POST["row"][-1].isdigit()
    try:
        with transaction.atomic():
            if not removing and not all(form.is_valid() for form in bound):
                return False
            for form in bound:
                (form.remove if removing else form.store)(user_of(request))
    except InputError as error:
        form.add_error(error.field if error.field in form.fields else None, str(error))
        return False
    messages.success(request, f"{'Removed' if removing else 'Saved'}. Assessments follow it from now on.")
    return True


urlpatterns = [path("parts/<int:part_id>/limits/", limits_and_rules, name="limits")]
