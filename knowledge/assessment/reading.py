"""Designs as users give them, turned into columns in the part's units."""

import math
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np

from knowledge.assessment.companions import accompanied
from knowledge.assessment.known import Known
from knowledge.assessment.targets import Columns
from knowledge.assessment.variables import Value, Variable
from products.errors import InputError
from products.pooling import SOURCE
from products.units import convert, split_name, to_unit

Design = dict[str, Value]

MOST_DESIGNS = 100_000
MOST_VALUES = 10_000_000


def read_design(known: Known, given: Any, field: str = "design") -> Design:
    """One design, with a value for every variable."""
    return design_at(read_designs(known, [given], field, numbered=False), 0)


def design_at(columns: Columns, index: int) -> Design:
    return {name: column.item(index) for name, column in columns.items()}


def stated(design: Design) -> Design:
    """Without the parameters that have no value."""
    return {name: value for name, value in design.items() if value == value and value != ""}


def repeated(design: Design, count: int) -> Columns:
    return {name: _filled(value, count) for name, value in design.items()}


def read_designs(
    known: Known, given: Sequence[Any], field: str = "designs", numbered: bool = True
) -> Columns:
    """Raises InputError for anything that could make a design other than the one that was meant."""

    def place(index: int, *name: str) -> str:
        return ".".join([field, *([str(index)] if numbered else []), *name])

    most = min(MOST_DESIGNS, MOST_VALUES // max(len(known.variables), 1))
    if len(given) > most:
        raise InputError(f"One request can hold at most {most} designs; send the rest in another.", field)
    for index, design in enumerate(given):
        if not isinstance(design, dict):
            raise InputError('A design names its values, as in {"width": 2.5}.', place(index))

    cells: dict[str, list[Any]] = {}
    keys = sorted(set().union(*given))
    for key in keys:
        column = [design.get(key) for design in given]
        try:
            if key in known.targets or (key not in known.variables and split_name(key)[0] in known.targets):
                continue  # a study's row can be sent as it is
            variable, unit = find_variable(known, key)
            if len(keys) > 4 * (len(known.variables) + len(known.targets)):
                raise InputError("The designs spell their parameters' names in too many ways.")
        except InputError as error:
            index = next(index for index, design in enumerate(given) if key in design)
            raise InputError(str(error), place(index, key[:200])) from None
        name = variable.name
        if unit != variable.unit or not _is_plain(variable, column):
            for index, cell in enumerate(column):
                try:
                    column[index] = read_value(variable, cell, unit)
                except InputError as error:
                    raise InputError(f"{name}: {error}", place(index, name)) from None
        for index, earlier in enumerate(cells.get(name, ())):
            if earlier is not None:
                if column[index] is not None:
                    raise InputError(f"{name} is given twice.", place(index, name))
                column[index] = earlier
        cells[name] = column

    columns = {}
    for name, variable in known.variables.items():
        fallback = variable.fallback
        column = cells.get(name, [None])
        if None in column:
            if variable.required and given:
                index = column.index(None)
                lacking = [n for n, v in known.varied.items() if v.required and n not in cells] or [name]
                raise InputError(
                    f"The design needs a value for {', '.join(lacking)}.", place(index, lacking[0])
                )
            column = [fallback if cell is None else cell for cell in column]
        kind = float if variable.categories is None else object
        columns[name] = np.array(column, kind) if name in cells else _filled(fallback, len(given))
    return columns


def _is_plain(variable: Variable, column: list[Any]) -> bool:
    """Whether the cells need no reading: plain numbers, or categories as the runs spell them."""
    types = {*map(type, column)}
    if variable.categories is None:
        return types <= {float, int}
    return types == {str} and set(column) <= set(variable.categories)


def find_variable(known: Known, label: str, field: str | None = None) -> tuple[Variable, str]:
    """The variable that a request names, and the unit that the request gives it in."""
    name, unit = (label, "") if label in known.variables else split_name(label)
    if name not in known.variables:
        # Ignoring it could pass a design on a value that its author did not mean.
        by_case = {each.casefold(): each for each in known.variables}
        close = get_close_matches(name[:200].casefold(), by_case, 1)
        others = ", ".join(list(known.variables)[:30]) or "none yet"
        hint = f"Did you mean {by_case[close[0]]}?" if close else f"It has {others}."
        hint = f"It is now called {known.renames[name]}." if name in known.renames else hint
        raise InputError(f"“{label[:200]}” is not an input of this part. {hint}", field)
    variable = known.variables[name]
    if unit not in ("", "-") and not variable.unit:
        raise InputError(f"{name} has no unit in this part, so it cannot be given in {unit}.", field)
    return variable, unit if unit and variable.unit else variable.unit


def read_value(variable: Variable, cell: Any, unit: str) -> Value | None:
    if cell is None or (isinstance(cell, str) and not cell.strip()):
        return None
    if variable.categories is None:
        value = convert(to_unit(cell, unit), unit, variable.unit)
        if not math.isfinite(value):
            raise InputError("A finite number is needed.")
        return value
    if cell in variable.categories:
        return cell
    if not isinstance(cell, str | int | float):
        raise InputError("A category's name is needed.")
    text = " ".join((f"{cell:.15g}" if isinstance(cell, float) else str(cell)).split())
    same = [category for category in variable.categories if category.casefold() == text.casefold()]
    if not same and (variable.varied or len(text) > 200 or not text.isprintable()):
        raise InputError(f"“{text[:60]}” was not studied. Choose from {', '.join(variable.categories)}.")
    return same[0] if same else text


def read_names(known: Known, labels: Sequence[str], field: str) -> list[str]:
    return [find_variable(known, label, field)[0].name for label in labels]


def typical_design(known: Known, given: Mapping[str, Any] | None = None) -> Design:
    """The middle of the study, or else the run nearest to it, with `given` in place of its values."""
    middle: dict[str, Any] = {name: each.typical for name, each in known.varied.items()}
    for target in known.by_weight:
        own = {name: middle[name] for name in target.runs}
        if target.model and all(own[e.name] in e.categories for e in target.model.inputs if e.categories):
            if target.model.departures(own):
                nearest = target.model.nearest(own, 1)[0].design
                middle |= {
                    name: nearest[name] for name in own if nearest[name] is not None and name != SOURCE
                }
            break
    given = given or {}
    named = {split_name(label)[0] for label in given} | set(given)
    design = read_design(known, {name: middle[name] for name in middle.keys() - named} | dict(given))
    return stated(design_at(accompanied(known.companions, repeated(design, 1), named), 0))


def _filled(value: Value, count: int) -> np.ndarray:
    column = np.empty(count, object if isinstance(value, str) else float)
    column.fill(value)
    return column
