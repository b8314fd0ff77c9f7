"""Put the runs' cells under their names."""

from dataclasses import dataclass

import numpy as np

from products.errors import InputError
from products.reading.grid import HELD, TEXT, Grid
from products.reading.headings import Header
from products.reading.limits import MAX_NAME_LENGTH, MAX_UNIT_LENGTH, check_shape
from products.reading.table import listing, quote

Block = tuple[Header, np.ndarray]  # a header, and the positions of the runs below it


@dataclass
class Field:
    """One column of the runs, still as text."""

    heading: str
    name: str
    unit: str
    cells: np.ndarray
    held: np.ndarray  # how a workbook holds each cell, as in `Grid.typed`
    named: bool = True
    category: bool = False  # the file declares it one
    role: str = ""  # the file declares it
    aside: str = ""  # why its place in the file makes it no parameter

    @property
    def typed(self) -> np.ndarray:
        """The cells that a workbook holds as numbers."""
        return self.held["form"] > 0


def join_blocks(grid: Grid, blocks: list[Block], notes: list[str]) -> list[Field]:
    """Stack the blocks by name: a log may gain columns, or reorder them, as it goes."""
    total = sum(len(runs) for _, runs in blocks)
    fields: dict[str, Field] = {}
    done = 0
    for header, runs in blocks:
        # Picking text by position is slow, and most files have nothing between their runs.
        picked = slice(runs[0], runs[-1] + 1) if runs[-1] - runs[0] < len(runs) else runs
        past_gap = False
        for j, name in enumerate(_unique_names(header, notes)):
            cells, unit = grid.columns[j][picked], header.units[j]
            if len(blocks) == 1:
                grid.columns[j] = cells  # frees the original
            if not header.names[j] and not (cells != "").any():
                past_gap = bool(fields)
                continue
            if name not in fields:
                check_shape(total, len(fields) + 1)
                whole = cells if len(blocks) == 1 else np.full(total, "", TEXT)
                fields[name] = Field(name, name, unit, whole, np.zeros(total, HELD), bool(header.names[j]))
                if past_gap or (any(header.names) and not header.names[j]):
                    fields[name].aside = _why_aside(cells, first=len(fields) == 1)
                fields[name].category = j in grid.categories
                fields[name].role = header.roles[j] if header.roles else ""
            field = fields[name]
            if unit != field.unit:
                raise InputError(
                    f"{name} changes its unit from {quote(field.unit)} to {quote(unit)} above row "
                    f"{grid.rows[runs[0]]}. Upload the two parts as separate studies.",
                    "file",
                )
            if len(blocks) > 1:
                field.cells[done : done + len(runs)] = cells
            if grid.typed is not None:
                field.held[done : done + len(runs)] = grid.typed[runs, j]
        done += len(runs)
    # The widest block shows best where a later column belongs.
    widest = _unique_names(max((header for header, _ in blocks), key=lambda h: sum(map(bool, h.names))), [])
    return [fields.pop(name) for name in widest if name in fields] + list(fields.values())


def _why_aside(cells: np.ndarray, first: bool) -> str:
    """For a column that has no name, or stands beyond an empty one."""
    if first and len(set(cells.tolist())) == len(cells):
        return "labels the rows"
    return "stands beside the table" if (cells != "").mean() < 0.5 else ""


def _unique_names(header: Header, notes: list[str]) -> list[str]:
    names: dict[str, str] = {}
    renamed = []
    for j, (given, unit) in enumerate(zip(header.names, header.units, strict=True)):
        if len(given) > MAX_NAME_LENGTH or len(unit) > MAX_UNIT_LENGTH:
            raise InputError(
                f"The heading of column {j + 1}, {quote(given)}, is too long. A name may have "
                f"{MAX_NAME_LENGTH} characters and a unit {MAX_UNIT_LENGTH}.",
                "file",
            )
        name = stem = given or f"Column {j + 1}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem[: MAX_NAME_LENGTH - 5]} {copy}"
        names[name] = given
        renamed += [name] if copy > 1 else []
    note = f"Some columns share a name, so the later ones are called {listing(renamed)}."
    if renamed and note not in notes:
        notes.append(note)
    return list(names)
