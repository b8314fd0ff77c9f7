"""Values that a table states once for several runs: by ditto marks, by gaps, or in a line above them."""

import re
from collections import defaultdict

import numpy as np

from products.reading.bookkeeping import CIRCUMSTANCE
from products.reading.fields import Field
from products.reading.grid import HELD, TEXT, Grid
from products.reading.limits import MAX_NAME_LENGTH, MAX_UNIT_LENGTH, check_shape
from products.reading.words import tidy, words_of
from products.units import split_name

SAMPLE = 300
_DITTO = re.compile(
    r"""-? ?(?:["“”„〃]|'') ?-?|ditto|dito|dto\.?|idem|s\. ?o\.|same as above""", re.IGNORECASE
)
_CLOCK = re.compile(r"^time$|\b(?:date|datum|started|finished|elapsed|duration|page|seite)\b")
_SETTING = re.compile(r"\W*([^\W\d][^=:]*?) ?[=:] ?([^=:]{1,40}?)[ =:*#-]*")


def fill_from_above(fields: list[Field], notes: list[str]) -> None:
    for j, source in enumerate(fields):
        top = set(source.cells[:SAMPLE].tolist())
        if dittos := list(filter(_DITTO.fullmatch, top)):
            repeats, what = np.isin(source.cells, dittos), "a ditto mark"
        elif "" in top and _heads_blocks(source.cells != "", fields[j + 1 :]):
            repeats, what = source.cells == "", "an empty cell"
        else:
            continue
        above = np.maximum.accumulate(np.where(repeats, 0, np.arange(len(repeats))))
        source.cells, source.held = source.cells[above], source.held[above]
        notes.append(f"{source.name}: {what} stands for the value above it.")


def _heads_blocks(filled: np.ndarray, later: list[Field]) -> bool:
    """Whether a column is filled just where a later one starts its levels again, as merged cells leave it."""
    starts = np.flatnonzero(filled)
    if len(starts) < 2 or starts[0] or len(starts) * 2 > len(filled):
        return False
    size = starts[1]
    if not np.array_equal(starts, np.arange(0, len(filled), size)) or len(filled) % size:
        return False
    blocks = (source.cells.reshape(-1, size) for source in later[:3])
    return any((cells == cells[0]).all() and cells[0, 0] and cells[0, -1] != cells[0, 0] for cells in blocks)


def read_sections(grid: Grid, runs: np.ndarray) -> list[Field]:
    """Lines such as `thickness = 2 mm` between the runs hold for those below them, and become a column."""
    settings: dict[str, dict[int, str]] = defaultdict(dict)
    others = np.setdiff1d(np.arange(runs[-1]), runs, assume_unique=True)
    for position in others.tolist() if len(others) and others[-1] > runs[0] else []:
        line = tidy((grid.delimiter or " ").join(filter(None, grid.row(position))))
        for part in re.split(r"; ?|, ?(?=[^\W\d])", line) if len(line) < MAX_NAME_LENGTH else []:
            if match := _SETTING.fullmatch(part):
                settings[match[1]][position] = match[2].strip(" ,")
    fields: list[Field] = []
    for label, values in settings.items():
        (name, unit), levels = split_name(label), list(values.values())
        counts = any(levels == [str(start + i) for i in range(len(levels))] for start in (0, 1)) and not unit
        if min(values) < runs[0] < max(values) and len(set(levels)) > 1 and len(unit) <= MAX_UNIT_LENGTH:
            check_shape(len(runs), len(grid.columns) + len(fields))
            cells = np.array(levels, TEXT)[np.searchsorted(list(values), runs) - 1]
            about = counts or _CLOCK.search(words_of(name)) or CIRCUMSTANCE.fullmatch(words_of(name))
            aside = "labels the sections" if about else ""
            fields.append(Field(name, name, unit, cells, np.zeros(len(runs), HELD), aside=aside))
    return fields
