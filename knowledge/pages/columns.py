"""Correcting the columns of a part's studies."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import path

from knowledge.corrections import correct_columns
from products.access import get_part
from products.conditions import levels_of
from products.errors import InputError
from products.fitting import columns_of
from products.reading import KINDS, ROLES, Column, Edit
from slassy.accounts.permissions import engineers_only, user_of


class ColumnForm(forms.Form):
    """Its fields are named after the column and carry what the page showed, so an old page undoes nothing."""

    name = forms.CharField(required=False)
    role = forms.ChoiceField(choices=[(role, role) for role in ROLES])
    unit = forms.CharField(required=False, widget=forms.TextInput({"size": 10}))
    kind = forms.ChoiceField(required=False, choices=[(kind, kind) for kind in KINDS])

    def __init__(self, sent: QueryDict, column: Column, levels: list[Any]) -> None:
        self.column, self.levels = column, levels
        bound = f"{column.name}-role" in sent
        super().__init__(sent if bound else None, initial=vars(column), prefix=column.name, auto_id=False)
        for aspect, field in self.fields.items():
            field.show_hidden_initial = True
            field.widget.attrs |= {"aria-label": f"{aspect.title()} of {column.name}", "autocomplete": "off"}
        if not column.kind:
            self.fields["unit"].widget.attrs["placeholder"] = "as in the file"
            self.fields["kind"].choices = [("", "as in the file"), *((kind, kind) for kind in KINDS)]  # type: ignore[attr-defined]

    @property
    def edit(self) -> Edit:
        return Edit(**{aspect: self.cleaned_data[aspect] for aspect in self.changed_data})


@engineers_only
def columns(request: HttpRequest, part_id: int) -> HttpResponse:
    part, problem = get_part(request, part_id), None
    studies = list(part.studies.all())
    rows = [
        ColumnForm(request.POST, each, levels_of(name, studies)) for name, each in columns_of(part).items()
    ]
    sent = [row for row in rows if row.is_bound]
    if request.method == "POST":
        try:
            if len(sent) != sum(key.endswith("-role") for key in request.POST) // 2:
                raise InputError("Someone has renamed a column meanwhile. Check the page, and send it again.")
            if invalid := next((row for row in sent if not row.is_valid()), None):
                raise InputError(f"{invalid.column.name}: {next(iter(invalid.errors.values()))[0]}")
            said = correct_columns(part, user_of(request), {row.column.name: row.edit for row in sent})
        except InputError as error:
            problem = error
        else:
            if not said:
                messages.info(request, "Nothing has changed.")
                return redirect("columns", part.pk)
            messages.success(request, f"Corrected: {' '.join(said)}")
            return redirect(part)
    rows.sort(key=lambda row: ROLES.index(row.column.role))
    context = {"part": part, "rows": rows, "problem": problem}
    return render(request, "knowledge/columns.html", context)


urlpatterns = [path("parts/<int:part_id>/columns/", columns, name="columns")]
