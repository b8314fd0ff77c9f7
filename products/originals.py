"""Reading a study's original file again, for columns that were not imported as they are now wanted."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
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


def read_again(study: Study, stored: pd.DataFrame, wanted: Sequence[Column]) -> Table:
    """Those of the `wanted` columns that the file has, by the ids of the `stored` runs."""
    content, renames = study.upload.read(), renames_of(study.part)
    sheet = next((name for name in sheet_names(content) if digest_of(content, name) == study.digest), None)
    # As inputs, since the reader leaves out the results of failed runs.
    columns = columns_of(study.part) | {column.name: replace(column, role="input") for column in wanted}
    try:
        table = read_table(content, sheet=sheet, decimal=study.decimal, expected=expecting(columns, renames))
    except InputError as error:
        raise InputError(f"The file of {study.name} cannot be read in that way. {error}", "columns") from None
    follow_renames(table, renames)
    places = [number - 1 for number in study.runs.order_by("number").values_list("number", flat=True)]
    frame = table.frame.reindex(places).set_axis(stored.index)
    if max(places, default=0) >= len(table.frame) or not _same_runs(stored, frame):
        raise InputError(
            f"The rows in the file of {study.name} cannot be matched to its runs any more. "
            "Exclude all its runs, and upload it again.",
            "columns",
        )
    names = {column.name for column in wanted}
    found = [column for column in table.columns if column.name in names]
    return Table(found, frame[[column.name for column in found]], table.rows)


def _same_runs(stored: pd.DataFrame, read: pd.DataFrame) -> bool:
    """A later reader may see other rows. Names and units can differ, so the runs' order is compared."""
    numbers, theirs = stored.select_dtypes("number"), read.select_dtypes("number")
    varied = [name for name in numbers if numbers[name].nunique() > 1]
    ranked = (theirs.loc[numbers[name].dropna().sort_values().index].to_numpy() for name in varied)
    return not varied or any(((np.diff(x, axis=0) >= 0).all(axis=0) & (x[-1] > x[0])).any() for x in ranked)
