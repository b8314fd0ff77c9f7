"""Workbooks: xlsx, xlsb, xls and ods."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import batched, chain, islice, takewhile
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import numpy as np
import orjson
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from products.errors import InputError
from products.numerals import is_number
from products.reading.archives import Area, Merged, survey
from products.reading.grid import BATCH_ROWS, HELD, NUMBER, TEXT, Grid, Progress
from products.reading.limits import check_shape
from products.reading.percentages import mark_percentages
from products.reading.table import listing, quote
from products.units import looks_like_unit

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ExpatError,
    ParseError,
    EOFError,
    RuntimeError,
    UnicodeError,
)


def read_workbook(data: bytes, sheet: str | None, progress: Progress) -> Grid:
    with _opened(data) as (book, merged):
        return _read_sheet(book, merged, data, sheet, progress)


def sheet_names(data: bytes) -> list[str]:
    """The sheets to choose from, even where the first choice cannot be read."""
    with suppress(InputError), _opened(data) as (book, _):
        return book.sheet_names
    return []


@contextmanager
def _opened(data: bytes) -> Iterator[tuple[CalamineWorkbook, Merged | None]]:
    try:
        merged = survey(data) if data.startswith(b"PK") else None
        yield CalamineWorkbook.from_filelike(io.BytesIO(data)), merged
    except PasswordError:
        raise InputError("The workbook is protected by a password. Save it without one.", "file") from None
    except _DAMAGE:
        raise InputError("The file is damaged, or is not an xlsx, xls or ods workbook.", "file") from None


def _read_sheet(
    book: CalamineWorkbook, merged: Merged | None, data: bytes, wanted: str | None, progress: Progress
) -> Grid:
    tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
    names = [tab.name for tab in tabs]
    if wanted and wanted not in names:
        raise InputError(f"There is no sheet {quote(wanted)}. The sheets are {listing(names, 30)}.", "sheet")
    shown = [wanted] if wanted else [tab.name for tab in tabs if tab.visible == SheetVisibleEnum.Visible]
    best, most, others = None, -1.0, []
    for name in shown:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merged is None)
        if not sheet.height:
            continue
        count = _count_numbers(sheet)
        others += [name] if count > 3 else []
        if count > most:
            best, most = sheet, count
    if best is None:
        raise InputError(
            f"The sheet {quote(wanted)} is empty." if wanted else "The workbook is empty.", "file"
        )
    check_shape(best.height, best.width)
    grid = _to_grid(best, progress)
    grid.sheet, grid.sheets = best.name, names
    offset = (best.start or (0, 0))[1]
    mark_percentages(grid, data, offset)
    _fill_merged(grid, _merged_areas(best) if merged is None else merged.get(best.name, []), offset)
    if others := [quote(name) for name in others if name != best.name]:
        grid.notes.append(
            f"The sheet {quote(best.name)} was read. There are also numbers in {listing(others)}."
        )
    return grid


def _merged_areas(sheet: CalamineSheet) -> list[Area]:
    ranges = sheet.merged_cell_ranges
    return [(slice(top, bottom + 1), slice(left, right + 1)) for (top, left), (bottom, right) in ranges]


def _fill_merged(grid: Grid, areas: list[Area], offset: int) -> None:
    """A cell that is merged downwards holds for each of its runs, and a merged unit for each column."""
    assert grid.typed is not None
    for rows, columns in areas:
        first, end = np.searchsorted(grid.rows, [rows.start + 1, rows.stop + 1])
        j = columns.start - offset
        if first >= end or not 0 <= j < len(grid.columns):
            continue
        cell = grid.columns[j][first]
        # pandas writes spans that reach too far, so a filled cell ends one.
        end = first + len(list(takewhile({"", cell}.__contains__, grid.columns[j][first:end])))
        grid.columns[j][first:end], grid.typed[first:end, j] = cell, grid.typed[first, j]
        if looks_like_unit(cell.strip("[]()")):
            for cells in grid.columns[j + 1 : columns.stop - offset]:
                cells[first:end] = np.where(cells[first:end] == "", cell, cells[first:end])


def _count_numbers(sheet: CalamineSheet) -> float:
    """Roughly how many numbers a sheet holds: the runs are where most are."""
    top = list(islice(sheet.iter_rows(), (sheet.start[0] if sheet.start else 0) + 100))[-100:]
    numbers = sum(type(cell) is float or is_number(str(cell)) for row in top for cell in row[:100])
    return numbers * max(sheet.height / 100, 1)


def _to_grid(sheet: CalamineSheet, progress: Progress) -> Grid:
    """Nearly all cells of a large sheet are numbers, so those are spelt a column at a time."""
    top = (sheet.start or (0, 0))[0]
    typed = np.zeros((sheet.height, sheet.width), HELD, order="F")
    words: dict[int, list[str]] = {j: [] for j in range(sheet.width)}
    filled = np.zeros(sheet.height, bool)
    for i, batch in enumerate(batched(islice(sheet.iter_rows(), top, None), BATCH_ROWS, strict=False)):
        flat, here = list(chain.from_iterable(batch)), slice(i * BATCH_ROWS, (i + 1) * BATCH_ROWS)
        held = np.frombuffer(bytes(map({float, int}.__contains__, map(type, flat))), bool)
        for k in np.flatnonzero(~held).tolist():
            words[k % sheet.width].append(word := str(flat[k]).strip())
            flat[k] = bool(word)
        values, shape = np.array(flat, float), (len(batch), sheet.width)
        typed["form"][here], typed["value"][here] = NUMBER * held.reshape(shape), values.reshape(shape)
        filled[here] = (held | (values != 0)).reshape(shape).any(axis=1)
        progress(i * BATCH_ROWS / sheet.height)
    if not filled.any():
        raise InputError(f"The sheet {quote(sheet.name)} is empty.", "file")
    columns = [_spell(column["value"].copy()) for column in typed.T]
    for j, column in enumerate(columns):
        column[typed["form"][:, j] == 0] = words.pop(j)
    grid = Grid(columns, top + 1 + np.arange(sheet.height), np.full(sheet.height, sheet.width), typed=typed)
    if not filled.all():
        grid.keep(filled)
    return grid


def _spell(numbers: np.ndarray) -> np.ndarray:
    """With all their digits, ten times as fast as `repr`."""
    text = orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].decode() + ","
    return np.array(text.replace(".0,", ",").split(",")[:-1], TEXT)
