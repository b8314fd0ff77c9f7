"""Read names, units and roles from the rows of a header."""

import re
from collections import Counter
from dataclasses import dataclass, field

from products.numerals import is_number
from products.reading.grid import Grid
from products.reading.header_rows import (
    describes,
    holds_roles,
    holds_units,
    is_unit_label,
    role_of,
    unwrap,
)
from products.reading.limits import SEARCH_ROWS
from products.reading.shape import Shape
from products.reading.table import quote
from products.reading.words import (
    COMMENT,
    fold,
    is_comment,
    is_rule,
    tidy,
)
from products.units import looks_like_unit, split_name

_LEGEND = re.compile(r"([A-Za-z]{1,3}\d+) [-=] (.+?)(?=[,;] ?[A-Za-z]{1,3}\d+ [-=] |$)")
_COLUMN_NUMBER = re.compile(
    r"(?<![^\s#%,;])(?:(?:col(?:umn|\.)?|field|spalte) ?#?)?\(?(\d{1,4})(?: ?[:=)]|\. | - )", re.IGNORECASE
)
_SUFFIXES = {"mm", "kN", "KN", "kJ", "KJ", "MPa", "GPa", "kg", "deg", "Nm"}  # these mean nothing else
_KEY = re.compile(r"^(?:P\d+ - |[A-Z]:(?=\w\w))")  # the tool's own name for a parameter


@dataclass
class Header:
    start: int  # the first row below it
    cells: list[str]  # as the file has them
    names: list[str]  # empty where a column has none
    units: list[str]
    roles: list[str] = field(default_factory=list)  # where the file marks inputs and outputs
    notes: list[str] = field(default_factory=list)


def read_header(grid: Grid, shape: Shape, begin: int, end: int) -> Header:
    """Read the header that ends above row `end`, helped by what stands between `begin` and there."""
    rows = [list(map(_tidy_heading, grid.row(i))) for i in range(max(begin, end - SEARCH_ROWS), end)]
    rows = [row for row in rows if not is_rule(row)] or rows
    commented = sum(map(is_comment, rows)) > 1 or grid.delimiter == " "
    legend = {key: label for row in rows for cell in row for key, label in _LEGEND.findall(cell[:20_000])}
    if not is_comment(rows[-1]) and any(
        shape.spans(row) and not is_comment(row) and not holds_units(row) for row in rows
    ):
        rows = [row for row in rows if not is_comment(row)]
    rows = [_uncomment(row, commented) for row in rows]
    notes: list[str] = []
    units = marks = blank = [""] * len(grid.columns)
    while len(rows) > 1 and (shape.spans(rows[-2]) or holds_units(rows[-2])) and not shape.is_run(rows[-2]):
        if holds_roles(rows[-1]):
            marks = rows.pop()
        elif holds_units(rows[-1]) and not holds_roles(rows[-2]) and rows[-1] != rows[-2]:
            row = ["" if is_unit_label(cell) else unwrap(cell) for cell in rows.pop()]
            row = ["" if is_number(cell) and cell != "1" else cell for cell in row]
            units = [below or cell for below, cell in zip(units, row, strict=True)]
        elif describes(rows[-1], rows[-3 if len(rows) > 2 and holds_units(rows[-2]) else -2]):
            notes.append(f"The row with {quote(max(rows.pop(), key=len))} describes the names above it.")
        else:
            break
    cells = rows.pop()
    units = [unit if unit != cell else "" for unit, cell in zip(units, cells, strict=True)]  # merged cells
    above = rows[-1] if rows and sum(map(bool, rows[-1])) > 1 else blank
    only_units = all(looks_like_unit(unwrap(cell)) or is_unit_label(cell) for cell in above if cell)
    if not any(units) and shape.spans(above) and only_units and holds_units(above) and not holds_units(cells):
        units = [unwrap(cell) for cell in above]
    elif holds_roles(above):
        marks = above
    else:
        if (
            len(rows) > 1
            and sum(map(bool, rows[-2])) > 1
            and not any(map(all, zip(cells, above, strict=True)))
        ):
            above = _under_groups(above, rows[-2])  # pandas names its index in a third row
        cells = _under_groups(cells, above)
    labels = [legend.get(cell, _KEY.sub("", cell)) for cell in cells]
    names, stated = _split_labels(labels)
    units = [own or below or _suffix(name) for own, below, name in zip(stated, units, names, strict=True)]
    return Header(end, cells, names, units, [role_of(mark) for mark in _carry(marks)], notes)


def listed_columns(cells: list[str], delimiter: str) -> dict[int, str]:
    """The names that a row gives by number, as in `# Column 1: width [mm]`."""
    before, *parts = _COLUMN_NUMBER.split((delimiter or " ").join(filter(None, cells))[:20_000])
    if not re.fullmatch(r"\W*(?:columns?:\s*)?", before, re.IGNORECASE):
        return {}
    return {int(number): name.strip(" \t,;") for number, name in zip(parts[::2], parts[1::2], strict=True)}


def read_column_list(grid: Grid, end: int) -> Header | None:
    """A header from the rows above `end`, if they list every column."""
    listed: dict[int, str] = {}
    for row in map(grid.row, range(end)):
        listed |= listed_columns(row, grid.delimiter)
    start = 0 if 0 in listed else 1
    if len(listed) < 2 or sorted(listed) != list(range(start, start + grid.widths[end])):
        return None
    cells = [_tidy_heading(listed.get(start + j, "")) for j in range(len(grid.columns))]
    return Header(end, cells, *_split_labels(cells))


def _tidy_heading(cell: str) -> str:
    """Without quotes and footnote marks, and with brackets round a unit that has a line of its own."""
    name, _, unit = cell.rpartition("\n")
    cell = tidy(f"{name} [{unit.strip()}]" if name and looks_like_unit(unit.strip()) else cell)
    return re.sub(r"""^(?:'|\w+ ?= ?")(.+)['"]$|(?<=[\])]) ?[*†¹²³]+\)?$""", r"\1", cell)


def _split_labels(labels: list[str]) -> tuple[list[str], list[str]]:
    """Names and units. In `t (min)` beside `t (max)`, the brackets belong to the name."""
    pairs = [split_name(label) for label in labels]
    for i, (name, unit) in enumerate(pairs):
        if unit == "min" and f"{fold(name)} (max)" in map(fold, labels):
            pairs[i] = f"{name} (min)", ""
    return [name for name, _ in pairs], [unit for _, unit in pairs]


def _suffix(name: str) -> str:
    """The unit in `force_kN`, which stays in the name. In `rate_N_mm` it is only a part of one."""
    *_, before, last = ["", *name.split("_")]
    compound = looks_like_unit(before) and name.count("_") > 1
    return (
        last if before and last in _SUFFIXES and not compound and before.lower() not in ("per", "pro") else ""
    )


def _uncomment(cells: list[str], commented: bool) -> list[str]:
    """Take the comment sign off, unless it is part of a name, as in `%C;%Mn` or `#`."""
    sign = COMMENT.match(cells[0])
    if not sign or any(cell.startswith(sign[0]) for cell in cells[1:]):
        return cells
    rest = cells[0][sign.end() :].strip()
    return [rest, *cells[1:]] if rest and (commented or sign[0] in ("#", "//")) else cells


def _under_groups(cells: list[str], above: list[str]) -> list[str]:
    """Complete a header of two rows: merged cells leave gaps below, and groups repeat their names."""
    counts = Counter(cells)
    return [
        f"{group} {cell}".strip() if cell and counts[cell] > 1 else cell or own
        for cell, own, group in zip(cells, above, _carry(above), strict=True)
    ]


def _carry(cells: list[str]) -> list[str]:
    carried = list(cells)
    for i in range(1, len(carried)):
        carried[i] = carried[i] or carried[i - 1]
    return carried
