"""Reading a study's original file again, for columns that were not imported as they are now wanted."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from products.errors import InputError
from products.fitting import columns_of, expecting, follow_renames, renames_of
from products.models.studies import Study
from products.reading import Column, Table, read_table
from products.reading.workbook import sheet_names


def digest_of(content: bytes, sheet: str) -> str:
    digest = hashlib.sha256(content)
    digest.update(sheet.encode())
    return digest.hexdigest()


def sheet_of(study: Study, content: bytes) -> str | None:
    return next((name for name in sheet_names(content) if digest_of(content, name) == study.digest), None)


def read_again(study: Study, stored: pd.DataFrame, wanted: Sequence[Column]) -> Table:
    """Those of the `wanted` columns that the file has, by the ids of the `stored` runs."""
    content, renames = study.upload.read(), renames_of(study.part)
    sheet = sheet_of(study, content)
    # As inputs, since the reader leaves out the results of failed runs.
    columns = columns_of(study.part) | {column.name: replace(column, role="input") for column in wanted}
    try:
        table = read_table(content, sheet=sheet, decimal=study.decimal, expected=expecting(columns, renames))
    except InputError as error:
        raise InputError(f"The file of {study.name} cannot be read in that way. {error}", "columns") from None
    follow_renames(table, renames)
    places = [number - 1 for number in study.runs.order_by("number").values_list("number", flat=True)]
    frame = table.frame.reindex(places).set_axis(stored.index)
    if max(places, default=0) >= len(table.frame) or not _same_runs(stored, frame, columns):
        raise InputError(
            f"The rows in the file of {study.name} cannot be matched to its runs any more. "
            "Exclude all its runs, and upload it again.",
            "columns",
        )
    names = {column.name for column in wanted}
    found = [column for column in table.columns if column.name in names]
    return Table(found, frame[[column.name for column in found]], table.rows)


def _same_runs(stored: pd.DataFrame, read: pd.DataFrame, columns: Mapping[str, Column]) -> bool:
    """A later reader may see other rows. Names and units can differ, so the runs' order is compared."""
    numbers, theirs = stored.select_dtypes("number"), read.select_dtypes("number")
    varied = [name for name in numbers if numbers[name].nunique() > 1]

    def found(name: str) -> bool:
        candidates = theirs[[name]] if name in theirs else theirs
        ranked = candidates.loc[numbers[name].dropna().sort_values().index].ffill()
        return bool((~(ranked.diff() < 0).any() & (ranked.max() > ranked.min())).any())

    # One column is not enough: a sorted one keeps its order when the rows move.
    inputs = [name for name in varied if columns[name].role == "input"]
    return not varied or (any(map(found, varied)) and all(map(found, inputs)))
