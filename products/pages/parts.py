"""Creating a part, and its settings."""

from django import forms
from django.contrib import messages
from django.contrib.auth.models import Group
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from products.access import get_part, visible_parts
from products.changes import record
from products.errors import InputError
from products.models.changes import Change
from products.models.parts import Parameter, Part
from products.parts import CATALOGUES, delete_part, save_part
from slassy.accounts.permissions import engineers_only, user_of


def catalogue_field(name: str, example: str) -> forms.CharField:
    widget = forms.TextInput({"list": f"known-{name}", "placeholder": f"such as {example}"})
    return forms.CharField(max_length=200, required=False, widget=widget)


def option(name: str, label: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, help_text=getattr(Part, name).field.help_text)


class GroupField(forms.ModelChoiceField):
    def __init__(self) -> None:
        super().__init__(
            Group.objects.order_by("name"), label="Visible to", required=False, empty_label="Everyone"
        )


class NewPartForm(forms.Form):
    name = forms.CharField(max_length=200, widget=forms.TextInput({"autofocus": True}))
    description = forms.CharField(max_length=5000, required=False, widget=forms.Textarea({"rows": 2}))
    process = catalogue_field("process", "deep drawing")
    tool_concept = catalogue_field("tool_concept", "rigid blank holder")
    material = catalogue_field("material", "DC04")
    group = GroupField()

    def save(self, request: HttpRequest, part: Part) -> bool:
        if not self.is_valid():
            return False
        # The back button leads to a filled-in form, and two cards of one name cannot be told apart.
        name, others = self.cleaned_data["name"], visible_parts(request).exclude(pk=part.pk)
        try:
            if name != part.name and others.filter(name__iexact=name).exists():
                raise InputError(f"There is already a part named “{name}”. Choose another name.", "name")
            save_part(part, user_of(request), **self.cleaned_data)
        except InputError as error:
            self.add_error(error.field, str(error))
        return not self.errors


class SettingsForm(NewPartForm):
    name = forms.CharField(max_length=200)
    readable_only = option("readable_only", "Readable metamodels only")
    needs_approval = option("needs_approval", "Releases need approval")
    synthetic = option("synthetic", "Synthetic data")


ParameterForms = forms.modelformset_factory(
    Parameter, fields=["meaning", "belongs_to"], extra=0, edit_only=True
)


def known_names(request: HttpRequest) -> dict[str, list[str]]:
    """Only from the parts that the user sees: a new alloy's name can be the very secret."""
    rows = list(visible_parts(request).values_list(*(f"{name}__name" for name in CATALOGUES)))
    return {name: sorted({row[i] for row in rows} - {None}) for i, name in enumerate(CATALOGUES)}


@engineers_only
def new_part(request: HttpRequest) -> HttpResponse:
    form, part = NewPartForm(request.POST or None), Part()
    if form.save(request, part):
        return redirect("upload", part.pk)
    return render(request, "products/new_part.html", {"form": form, "known": known_names(request)})


@engineers_only
def settings(request: HttpRequest, part_id: int) -> HttpResponse:
    part = get_part(request, part_id)
    initial = {name: getattr(part, name) for name in SettingsForm.base_fields}
    initial |= {name: initial[name] and initial[name].name for name in CATALOGUES}
    form = SettingsForm(request.POST or None, initial=initial)
    if form.save(request, part):
        messages.success(request, "The settings are saved.")
        return redirect("part-settings", part.pk)
    parameters = ParameterForms(queryset=part.parameters.all())
    context = {"part": part, "form": form, "parameters": parameters, "known": known_names(request)}
    return render(request, "products/settings.html", context)


@require_POST
@engineers_only
@transaction.atomic
def describe_parameters(request: HttpRequest, part_id: int) -> HttpResponse:
    part = get_part(request, part_id)
    part.lock()  # each is saved whole, which must not undo a correction
    parameters = ParameterForms(request.POST, queryset=part.parameters.all())
    if parameters.is_valid():
        if names := ", ".join(parameter.name for parameter in parameters.save()):
            record(part, user_of(request), Change.Subject.PART, f"Described the parameters {names}.")
        messages.success(request, "The descriptions are saved.")
    else:
        messages.error(request, "Nothing was saved: the part's parameters have changed meanwhile.")
    return redirect("part-settings", part.pk)


@require_POST
@engineers_only
def delete(request: HttpRequest, part_id: int) -> HttpResponse:
    part = get_part(request, part_id)
    try:
        if request.POST.get("confirmation", "").strip() != part.name:
            raise InputError("Nothing was deleted: type the part's name exactly to confirm.")
        delete_part(part)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("part-settings", part_id)
    messages.success(request, f"{part.name} is deleted.")
    return redirect("parts")


urlpatterns = [
    path("parts/new/", new_part, name="new-part"),
    path("parts/<int:part_id>/settings/", settings, name="part-settings"),
    path("parts/<int:part_id>/settings/parameters/", describe_parameters, name="describe-parameters"),
    path("parts/<int:part_id>/delete/", delete, name="delete-part"),
]
