"""A file's cells as text: what every kind of file becomes before it is understood."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from products.errors import InputError
from products.reading.limits import check_shape

TEXT = np.dtypes.StringDType()
BATCH_ROWS = 250
Progress = Callable[[float], None]
Row = tuple[int, list[str]]  # the row's number in the file, and its cells
# How a workbook holds a cell that is not text. UNTOLD is a number whose format could not be read.
NUMBER, PERCENTAGE, UNTOLD = 1, 2, 3
HELD = np.dtype([("form", np.uint8), ("value", float)])


@dataclass
class Grid:
    columns: list[np.ndarray]  # stripped text, one array a column
    rows: np.ndarray  # each row's number in the file
    widths: np.ndarray  # how many cells each row had before it was padded
    delimiter: str = ""  # a space where cells are aligned, nothing in a workbook
    typed: np.ndarray | None = None  # (rows, columns) of HELD, for a workbook; the form of text is 0
    categories: set[int] = field(default_factory=set)  # columns that the file declares to be categories
    notes: list[str] = field(default_factory=list)
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)

    def row(self, position: int) -> list[str]:
        return [column[position] for column in self.columns]

    def keep(self, rows: slice | np.ndarray) -> None:
        for j, column in enumerate(self.columns):  # one by one, so that a large file is not held twice
            self.columns[j] = column[rows]
        self.rows, self.widths = self.rows[rows], self.widths[rows]
        self.typed = None if self.typed is None else self.typed[rows]


def _is_filled(cells: list[str]) -> bool:
    check_shape(1, len(cells))
    return any(map(str.strip, cells))


def gather(rows: Iterable[Row], expected: int, progress: Progress) -> Grid:
    """Pack the rows that are not empty, a batch at a time: as Python strings they would fill the memory."""
    filled = (row for row in rows if _is_filled(row[1]))
    batches: list[list[np.ndarray]] = []
    numbers: list[int] = []
    widths: list[int] = []
    width = 0
    while batch := list(islice(filled, BATCH_ROWS)):
        numbers += [number for number, _ in batch]
        widths += [len(cells) for _, cells in batch]
        width = max(width, *widths[-len(batch) :])
        check_shape(len(numbers), width)
        padded = (cells if len(cells) == width else cells + [""] * (width - len(cells)) for _, cells in batch)
        # Not np.fromiter: text arrays made by it crash NumPy 2.4 once a cell is long.
        packed = np.array(list(map(str.strip, chain.from_iterable(padded))), TEXT)
        batches.append([column.copy() for column in packed.reshape(-1, width).T])
        progress(min(numbers[-1] / max(expected, 1), 1))
    if not numbers:
        raise InputError("The file is empty.", "file")
    for pieces in batches:
        pieces += [np.full(len(pieces[0]), "", TEXT)] * (width - len(pieces))
    columns = [np.concatenate([pieces.pop() for pieces in batches]) for _ in range(width)]
    return Grid(columns[::-1], np.array(numbers), np.array(widths))
