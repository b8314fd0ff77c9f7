"""Fitting a file's columns to a part's parameters: their names, units and spellings."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from products.conditions import levels_of, spellings
from products.errors import InputError
from products.models.parts import Parameter, Part
from products.models.studies import Study
from products.reading import Column, Table
from products.reading.choices import change_units, same_name
from products.reading.words import fold
from products.units import convert

CONVERTED = " is converted from "  # a study's notes are the only record of that


def columns_of(part: Part) -> dict[str, Column]:
    """All that its studies have. A column that was never imported has no kind yet."""
    parameters = list(Parameter.objects.filter(part=part))
    columns = {p.name: Column(p.name, p.unit, p.kind, p.role) for p in parameters}
    taken = {name for p in parameters for name in (p.name, *p.former_names)}
    for ignored in part.studies.values_list("ignored", flat=True):
        columns |= {name: Column(name, kind="", role="ignored") for name in ignored if name not in taken}
    return columns


def renames_of(part: Part) -> dict[str, str]:
    """Today's name for each that has been corrected."""
    rows = Parameter.objects.filter(part=part).values_list("name", "former_names")
    return {former: name for name, formers in rows for former in formers}


def expecting(columns: dict[str, Column], renames: dict[str, str]) -> list[Column]:
    """For the reader. Files still have the names of before a correction."""
    formers = [former for former in renames if not same_name(former, columns)]
    return [*columns.values(), *(replace(columns[renames[former]], name=former) for former in formers)]


def follow_renames(table: Table, renames: dict[str, str]) -> None:
    for column in table.columns:
        old, new = column.name, renames.get(column.name)
        if new and new not in table.frame:
            column.name, table.frame = new, table.frame.rename(columns={old: new})
            table.group = new if table.group == old else table.group
            table.withheld = {run: rekeyed(values, {old: new}) for run, values in table.withheld.items()}
            table.notes.append(f"{old} is called {new} in this part.")


def rekeyed[T](values: dict[str, T], renames: dict[str, str]) -> dict[str, T]:
    return {renames.get(name, name): value for name, value in values.items()}


def fit_columns(part: Part, table: Table, parameters: dict[str, Column], studies: Sequence[Study]) -> None:
    """Bring the columns to the units and spellings of `parameters`, and add the new ones to those."""
    mistaken = dict(Parameter.objects.filter(part=part).values_list("name", "former_units"))
    for column in table.columns:
        known = parameters.setdefault(column.name, replace(column))
        if (known.role, known.kind) != (column.role, column.kind):
            raise InputError(
                f"{column.name} is already one of this part's {known.role}s, of the kind {known.kind}. "
                "It has to be the same here, or to be ignored.",
                "columns",
            )
        if column.kind == "category":
            spelt = spellings(column.name, studies)
            values = table.frame[column.name]
            renamed = {text: spelt.get(fold(text), text) for text in values.dropna().unique()}
            table.frame[column.name] = values.map(renamed).astype(object)
        elif column.unit and not known.unit:
            known.unit = column.unit
            table.notes.append(
                f"{column.name} had no unit so far. Its earlier values are taken as {known.unit}."
            )
        elif former := mistaken.get(column.name):
            check_heading(column, known.unit, former, span_of(table.frame[column.name]), studies)
    for was in change_units(table, {name: parameter.unit for name, parameter in parameters.items()}):
        unit = parameters[was.name].unit
        if not was.unit and unit != "-":
            _check_size(was.name, unit, span_of(table.frame[was.name]), levels_of(was.name, studies))
            table.notes.append(f"{was.name} has no unit in this file, and is taken as {unit}.")
        elif convert(1.0, was.unit, unit) != 1:
            table.notes.append(f"{was.name}{CONVERTED}{was.unit} to {unit}.")


def _check_size(name: str, unit: str, new: Sequence[Any], earlier: Sequence[Any]) -> None:
    """Values without a unit that are many times larger or smaller than all before are likely in another."""
    sizes = [size_of(new), size_of(earlier)]
    if all(sizes) and max(sizes) > 20 * min(sizes) and (new[0] > earlier[-1] or new[-1] < earlier[0]):
        raise InputError(
            f"{name} has no unit in this file, and its values of up to {sizes[0]:g} are far from the "
            f"{sizes[1]:g} {unit} of earlier studies. Say which unit they have.",
            "columns",
        )


def check_heading(
    column: Column, unit: str, mistaken: Sequence[str], new: Sequence[Any], studies: Sequence[Study]
) -> None:
    """The program that once wrote a `mistaken` unit into the heading may well have done so again."""
    if all(differ_in_size(column.unit, each) for each in mistaken):
        return
    size, earlier = size_of(new), size_of(levels_of(column.name, studies))
    if size and differ_in_size(column.unit, unit) and not needs_converting(size, column.unit, unit, earlier):
        raise InputError(
            f"{column.name} is headed {column.unit} in this file, which was corrected to {unit} in earlier "
            f"studies, and its values of up to {size:g} look like {unit} too. Give it that unit.",
            "columns",
        )


def differ_in_size(unit: str, other: str) -> bool:
    """Whether one number means different things in the two. One without a unit may mean either."""
    try:
        return (convert(0.0, unit, other), convert(1.0, unit, other)) != (0, 1)
    except InputError:
        return True


def needs_converting(size: float, unit: str, goal: str, usual: float) -> bool:
    """Whether a size comes closer to the `usual` one once it is converted from `unit` to `goal`."""
    try:
        converted = abs(convert(float(size), unit, goal))
    except InputError:
        return False
    return bool(size and converted and usual) and abs(math.log(converted / usual)) < abs(
        math.log(size / usual)
    )


def size_of(span: Sequence[Any]) -> float:
    return max(map(abs, span), default=0)


def span_of(values: pd.Series) -> list[float | str]:
    present = values.dropna()
    if values.dtype == object or present.empty:
        return sorted(present.unique())
    return sorted({float(present.min()), float(present.max())})
