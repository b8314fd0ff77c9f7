"""The steps from a file's bytes to a table, in order."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from products.errors import InputError
from products.numerals import MARKS
from products.reading.categories import to_categories
from products.reading.choices import change_units, choose, find_column, rename
from products.reading.failures import judge_flags, mark_failures
from products.reading.flags import find_flags
from products.reading.forms import read_grid
from products.reading.grid import Progress
from products.reading.layout import Layout, lay_out
from products.reading.limits import check_bytes
from products.reading.roles import assign_roles
from products.reading.sameness import note_repeats
from products.reading.table import GROUP, Column, Edit, Table, listing, name_rows, quote
from products.reading.values import read_cells, show_percentages, tabulate
from products.reading.words import says_nothing, tidy


def read_table(
    data: bytes,
    filename: str = "",
    *,
    inputs: Sequence[str] = (),
    targets: Sequence[str] = (),
    group: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    edits: Mapping[str, Edit] | None = None,
    expected: Sequence[Column] = (),
    progress: Progress = lambda share: None,
) -> Table:
    """Read a study, or raise an `InputError` that names the cause.

    The content decides how a file is read; `filename` only shows in messages. `inputs` and `targets`
    are names with or without a unit, and replace the suggested ones. `decimal` settles numbers such
    as `1,234` where the file does not. `edits` correct single columns, by their heading. A column
    that is `expected`, as a part's parameters are, takes that spelling, kind and role. The `group` column,
    such as the batch, holds names unless it is asked for as an input.
    """
    table, layout, edits = _read(data, filename, sheet, decimal, edits or {}, expected, progress)
    _check_parted(table)
    asked, units = choose(table, inputs, targets)
    chosen = {
        c.name: c.role for c in expected if c.name in table.frame and not (targets and c.role == "target")
    }
    chosen |= {name: edit.role for name, edit in edits.items() if edit.role} | asked
    if group:
        _set_group(table, layout, group, chosen)
    closed = {role for role, names in (("input", inputs), ("target", targets)) if names}
    results = [column.name for column in expected if column.role == "target"]
    doubted = _weigh_flags(table, layout, chosen, results)
    assign_roles(table, layout.fields, chosen, closed, results)
    _keep_ids_apart(table, layout)
    _check_short_rows(table, layout.short)
    mark_failures(table, layout.fields, edits, doubted)
    note_repeats(table)
    change_units(table, units)
    return table


def read_designs(
    data: bytes,
    parameters: Sequence[Column],
    optional: Sequence[Column] = (),
    *,
    sheet: str | None = None,
    decimal: str | None = None,
) -> tuple[Table, pd.DataFrame]:
    """Read a file of designs: the table as it stands, and the parameters' columns in their own units.

    Columns are bound by name. An empty cell is a missing value, but any other text among numbers is refused.
    """
    expected = [*parameters, *optional]
    table, layout, _ = _read(data, "", sheet, decimal, {}, expected, lambda share: None, has_results=False)
    if absent := [column.label for column in parameters if column.name not in table.frame]:
        raise InputError(
            f"The designs lack {listing(absent, 30)}. Their columns are {listing(table.frame, 30)}.", "file"
        )
    names = [column.name for column in expected if column.name in table.frame]
    for source in layout.fields:
        unread = np.flatnonzero(table.frame[source.name].isna()).tolist() if source.name in names else []
        for i in unread:
            if layout.short[i] or not says_nothing(source.cells[i]):
                problem = (
                    "the row has too few cells"
                    if layout.short[i]
                    else f"{quote(source.cells[i])} is not a number"
                )
                raise InputError(f"Row {table.rows[i]}, column {source.name}: {problem}.", "file")
    bound = Table(
        [Column(c.name, c.unit, c.kind) for c in table.columns], table.frame[names].copy(), table.rows
    )
    change_units(bound, {column.name: column.unit for column in expected})
    return table, bound.frame


def _read(
    data: bytes,
    filename: str,
    sheet: str | None,
    decimal: str | None,
    edits: Mapping[str, Edit],
    expected: Sequence[Column],
    progress: Progress,
    has_results: bool = True,
) -> tuple[Table, Layout, dict[str, Edit]]:
    check_bytes(len(data))
    if not data:
        raise InputError(f"{filename or 'The file'} is empty.", "file")
    if decimal and decimal not in tuple(MARKS):
        raise InputError("The decimal mark is a point or a comma.", "decimal")
    grid = read_grid(data, sheet, lambda share: progress(share / 2))
    layout = lay_out(grid, has_results)
    edits = rename(layout.fields, edits, expected)
    stated = {name: edit.unit for name, edit in edits.items() if edit.unit}
    usual = {column.name: column.unit for column in expected}
    readings = []
    for source in layout.fields:
        meant = stated.get(source.name) or source.unit or usual.get(source.name, "")
        layout.notes += show_percentages(source, meant)
        readings.append(read_cells(source))
        progress(0.5 + 0.45 * len(readings) / len(layout.fields))
    kinds = {column.name: column.kind for column in expected if column.kind}
    kinds |= {name: edit.kind for name, edit in edits.items() if edit.kind}
    table = tabulate(readings, layout.rows, kinds, decimal, grid.delimiter)
    for column in table.columns:
        if (unit := edits.get(column.name, Edit()).unit) is not None:
            column.unit = tidy(unit)
    table.notes[:0] = grid.notes + layout.notes
    table.sheet, table.sheets = grid.sheet, grid.sheets
    return table, layout, edits


def _check_parted(table: Table) -> None:
    """One column of text with several numbers in each cell is a table that could not be split."""
    if [column.kind for column in table.columns] != ["category"]:
        return
    cells = table.frame.iloc[:5, 0].tolist()
    if all(re.search(r"\d[^\w.]+\d", str(cell)) for cell in cells):
        raise InputError(
            f"Row {table.rows[0]}, {quote(cells[0])}, reads as a single cell. "
            "Part the cells with commas, semicolons or tabs.",
            "file",
        )


def _set_group(table: Table, layout: Layout, label: str, chosen: dict[str, str]) -> None:
    """Keep the group out of the suggestions: all that is constant in a group would seem to restate it."""
    names = list(table.frame)
    table.group = name = find_column(label, names, "group")[0]
    if chosen.get(name) == "target":
        raise InputError(f"{name} cannot be both the group and a target.", "group")
    if chosen.get(name) != "input":
        column, source = table.columns[names.index(name)], layout.fields[names.index(name)]
        column.kind, column.reason, table.frame[name] = "category", GROUP, to_categories(source, set())[0]


def _weigh_flags(
    table: Table, layout: Layout, chosen: Mapping[str, str], results: list[str]
) -> dict[str, np.ndarray]:
    """Set aside the flags that mark failed runs. That shows in the results, so those are found first."""
    flags = {
        name: flag
        for name, flag in find_flags(layout.fields).items()
        if flag.worded or chosen.get(name) != "input"
    }
    if not flags:
        return {}
    columns = [replace(c, reason="flag") if c.name in flags else replace(c) for c in table.columns]
    trial = replace(table, columns=columns, notes=[])
    others = {name: role for name, role in chosen.items() if name not in flags}
    assign_roles(trial, layout.fields, others, set(), [name for name in results if name not in flags])
    statuses, doubted = judge_flags(trial, flags)
    for column in table.columns:
        if column.name in statuses and chosen.get(column.name, "ignored") == "ignored":
            column.reason = "marks failed runs"
    return doubted


def _keep_ids_apart(table: Table, layout: Layout) -> None:
    """The designs 0.1 and 0.10 are two: an id that loses something as a number stays text."""
    for column, source in zip(table.columns, layout.fields, strict=True):
        if column.reason == "bookkeeping" and column.kind == "number":
            texts = to_categories(source, set())[0]
            if texts.nunique() > table.frame[column.name].nunique():
                column.kind, table.frame[column.name] = "category", texts


def _check_short_rows(table: Table, short: np.ndarray) -> None:
    """A row may end early because its last cells are empty, or because one further left was lost."""
    if not short.any():
        return
    for column in table.columns:
        values = table.frame[column.name]
        if column.kind != "number" or column.role == "ignored" or values[~short].count() < 3:
            continue
        low, high = values[~short].min(), values[~short].max()
        slipped = short & ((values < low - (high - low)) | (values > high + (high - low))).to_numpy()
        if slipped.any() and short.mean() < 0.5:
            first = slipped.argmax()
            raise InputError(
                f"Row {table.rows[first]} has too few cells, and {values[first]:g} does not fit the column "
                f"{column.name}. Put in the cell that is missing.",
                "file",
            )
    table.notes.append(f"The last cells are absent in {name_rows(table.rows[short])} and count as missing.")
