"""What the caller says about columns: their names, roles, units and kinds."""

import re
from collections.abc import Iterable, Mapping, Sequence

from products.errors import InputError
from products.reading.fields import Field
from products.reading.limits import MAX_NAME_LENGTH, MAX_UNIT_LENGTH
from products.reading.table import KINDS, ROLES, Column, Edit, Table, listing, quote
from products.reading.words import tidy
from products.units import convert, is_difference, split_name


def same_name(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `name` means. Case counts only in short symbols, where d is not D."""
    names = list(names)
    if name in names:
        return name
    matches = [other for other in names if _loosely(other) == _loosely(name)]
    return matches[0] if len(matches) == 1 else None


def _loosely(name: str) -> str:
    letters = re.sub(r"[\s_]+", "", name)
    return letters.casefold() if len(letters) > 2 else letters


def find_column(label: str, names: list[str], field: str) -> tuple[str, str]:
    """The column that `label` means, and the unit that the label adds."""
    for wanted, unit in ((tidy(label), ""), split_name(label)):
        if name := same_name(wanted, names):
            return name, unit
    raise InputError(f"There is no column {quote(label)}. The columns are {listing(names, 60)}.", field)


def rename(fields: list[Field], edits: Mapping[str, Edit], expected: Sequence[Column]) -> dict[str, Edit]:
    """Give the fields their final names, and return the edits under those."""
    headings = [field.name for field in fields]
    edits = {find_column(label, headings, "columns")[0]: checked_edit(label, e) for label, e in edits.items()}
    wanted = [tidy(edits.get(heading, Edit()).name or "") or heading for heading in headings]
    unclaimed = {column.name for column in expected} - set(wanted)
    for field, name in zip(fields, wanted, strict=True):
        field.name = (unclaimed and same_name(name, unclaimed)) or name
        unclaimed.discard(field.name)
    if len({field.name for field in fields}) < len(fields):
        twice = next(name for name in wanted if wanted.count(name) > 1)
        raise InputError(f"Two columns are called {quote(twice)}.", "columns")
    return {field.name: edits[field.heading] for field in fields if field.heading in edits}


def checked_edit(name: str, edit: Edit) -> Edit:
    if edit.role not in (None, *ROLES):
        raise InputError(f"{name}: the role is input, target or ignored.", "columns")
    if edit.kind not in (None, *KINDS):
        raise InputError(f"{name}: the kind is number or category.", "columns")
    if len(edit.unit or "") > MAX_UNIT_LENGTH or len(edit.name or "") > MAX_NAME_LENGTH:
        raise InputError(
            f"{name}: a name may have {MAX_NAME_LENGTH} characters and a unit {MAX_UNIT_LENGTH}.", "columns"
        )
    if set("[]") & set(edit.unit or "") or (edit.name not in (None, name) and split_name(edit.name or "")[1]):
        raise InputError(f"{name}: give the unit apart from the name, and without brackets.", "columns")
    return edit


def choose(
    table: Table, inputs: Sequence[str], targets: Sequence[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """The roles that were asked for, and the units that came with the names."""
    names = [column.name for column in table.columns]
    roles: dict[str, str] = {}
    units: dict[str, str] = {}
    for role, labels in (("input", inputs), ("target", targets)):
        for label in labels:
            name, units[name] = find_column(label, names, f"{role}s")
            if roles.setdefault(name, role) != role:
                raise InputError(f"{name} cannot be both an input and a target.", "targets")
    return roles, units


def change_units(table: Table, units: Mapping[str, str]) -> list[Column]:
    """Convert columns to `units`, or label them where the file states none. Returns them as they were."""
    changed = []
    for column in table.columns:
        unit = units.get(column.name)
        if not unit or unit == column.unit or column.kind != "number":
            continue
        if len(unit) > MAX_UNIT_LENGTH:
            raise InputError(f"{column.name}: a unit may have {MAX_UNIT_LENGTH} characters.", "columns")
        try:
            # A rise of 10 K is one of 10 °C, not of −263 °C.
            zero = convert(0.0, column.unit, unit) if is_difference(column.name) else 0.0
            table.frame[column.name] = convert(table.frame[column.name].to_numpy(), column.unit, unit) - zero
            for values in table.withheld.values():
                if column.name in values:
                    values[column.name] = convert(values[column.name], column.unit, unit) - zero
        except InputError as error:
            raise InputError(f"{column.name}: {error}", "columns") from None
        changed.append(Column(column.name, column.unit))
        column.unit = unit
    return changed
