"""A script's log, in which each value carries its name: `run 3: width=2.5, force = 1180 kN`."""

import re
from collections.abc import Iterator

from products.errors import InputError
from products.reading.cells import sample_of
from products.reading.grid import Grid, Progress, Row, gather
from products.reading.limits import check_shape
from products.reading.words import COMMENT, is_value

_PAIR = re.compile(
    r"""(?<![\w.])(?P<name>[^\W\d][\w.]*+(?: ?[\[(][^\])=]{1,20}[\])])?)'? *(?:=|: ) *"""
    r"""(?P<value>"[^"]*"|'[^']*'|(?:[^\s,;|=:}]|,(?=\d))++)(?! *[=:])"""
    r"""(?: (?P<unit>[^\s,;|=:]++)(?! *[=:]))?"""
)


def is_log(lines: list[str]) -> bool:
    sample = sample_of(lines)[:40]
    return sum(map(_is_entry, sample)) > max(len(sample) / 2, 1)


def _is_entry(line: str) -> bool:
    """Before the first name may stand a time or a count, but no number stands without a name after it."""
    pairs = list(_PAIR.finditer(line[:5000]))
    if sum(is_value(pair["value"]) for pair in pairs) < 2:
        return False
    return not re.search(r"\d", _PAIR.sub("", line[pairs[0].start() : pairs[-1].end() + 20]))


def read_log(lines: list[str], progress: Progress) -> Grid:
    names: dict[str, None] = {}
    for _, values in _entries(lines):
        names |= dict.fromkeys(values)
        check_shape(1, len(names))

    def rows() -> Iterator[Row]:
        yield 0, list(names)
        for number, values in _entries(lines):
            yield number, [values.get(name, "") for name in names]

    grid = gather(rows(), len(lines), progress)
    grid.delimiter = ","
    grid.notes.append("The file is read as a log: each line with several named values is a run.")
    return grid


def _entries(lines: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    for number, line in enumerate(lines, 1):
        pairs = [] if COMMENT.match(line) else _PAIR.findall(line)
        values = {
            name: f"{value} {unit}" if is_value(f"{value} {unit}") else value.strip("'\"")
            for name, value, unit in pairs
        }
        if len(values) < len(pairs):
            raise InputError(f"Row {number} gives two values the same name. Names are single words.", "file")
        if len(values) > 1:
            yield number, values
