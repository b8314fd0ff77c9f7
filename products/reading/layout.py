"""Tell the runs from all else that stands below the header."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from products.errors import InputError
from products.reading.arranging import arrange
from products.reading.fields import Block, Field, join_blocks
from products.reading.grid import Grid
from products.reading.header import find_header
from products.reading.headings import Header, read_header
from products.reading.implied import fill_from_above, read_sections
from products.reading.shape import Shape
from products.reading.summaries import is_labelled_summary, summaries_at_the_edges
from products.reading.table import name_rows, quote
from products.reading.words import SUMMARY, fold, is_comment, is_rule, is_value, is_word

MOST_TABLES = 6
_ELLIPSIS = re.compile(r"\.{2,3}|[…⋮]")


@dataclass
class Layout:
    fields: list[Field]
    rows: np.ndarray
    short: np.ndarray  # the runs whose row ends early
    notes: list[str]


def lay_out(grid: Grid, has_results: bool = True) -> Layout:
    """A file of designs has no results to sum up: there, `Min` and `Max` are the names of two designs."""
    notes: list[str] = []
    grid = arrange(grid, notes)
    blocks = _find_blocks(grid, has_results, notes)
    if not blocks:
        raise InputError("The file has a header but no runs.", "file")
    short = np.concatenate([_check_widths(grid, *block) for block in blocks])
    runs = np.concatenate([runs for _, runs in blocks])
    sections = read_sections(grid, runs)
    fields = join_blocks(grid, blocks, notes)
    fill_from_above(fields, notes)
    if not any(field.named for field in fields):
        notes.append("The file has no header, so its columns are numbered.")
    sections = [each for each in sections if each.name not in {field.name for field in fields}]
    notes += [f"{each.name} is taken from the line above each section of runs." for each in sections]
    return Layout(sections + fields, grid.rows[runs], short, notes)


def _find_blocks(grid: Grid, has_results: bool, notes: list[str]) -> list[Block]:
    """The runs, under their headers. Of several tables, one below the other, the first large one counts."""
    remarks: list[str] = []
    blocks, following = _first_table(grid, Shape(grid), has_results, remarks)
    for _ in range(MOST_TABLES):
        if following is None:
            break
        gaps = np.flatnonzero(np.diff(grid.rows[following:]) > 1)
        size = gaps[0] if len(gaps) else len(grid.rows) - following - 1
        if size <= 2 * sum(len(runs) for _, runs in blocks):
            notes.append(f"Another table begins in row {grid.rows[following]}. It was not read.")
            break
        notes.append(f"A smaller table stands above row {grid.rows[following]}. It was not read.")
        grid.keep(slice(following, None))
        blocks, following = _first_table(grid, Shape(grid), has_results, remarks := [])
    else:
        raise InputError("The file holds many different tables. Upload the one with the runs alone.", "file")
    notes += remarks
    return [block for block in blocks if len(block[1])]


def _first_table(
    grid: Grid, shape: Shape, has_results: bool, notes: list[str]
) -> tuple[list[Block], int | None]:
    """The blocks of the first table, and where another table begins."""
    headers = [find_header(grid, shape)]
    notes += headers[0].notes
    is_run = np.arange(len(grid.rows)) >= headers[0].start
    comments = ~_starts_with_digit(grid.columns[0])
    comments[comments] = [is_comment([cell]) for cell in grid.columns[0][comments].tolist()]
    labelled = comments[is_run].sum() * 2 > is_run.sum()  # runs called #1, #2, …
    known = {fold(cell) for cell in headers[0].cells if cell}
    skipped: list[int] = []
    following = None
    for position in _doubtful(grid, shape, is_run, comments):
        if position < headers[-1].start or not is_run[position]:
            continue
        cells = grid.row(position)
        filled = [cell for cell in cells if cell]
        if len(filled) > 1 and all(map(_ELLIPSIS.fullmatch, filled)) and is_run[position + 1 :].any():
            raise InputError(
                f"Row {grid.rows[position]} stands for runs that were not printed. Save the whole table.",
                "file",
            )
        shared = sum(fold(cell).lstrip("#% ") in known or fold(cell) in known for cell in filled)
        if shared >= min(2, len(known)) > 0 and shared * 2 >= len(known) and not shape.is_run(cells):
            headers.append(_next_header(grid, shape, headers[-1], position))
            is_run[position : headers[-1].start] = False
        elif comments[position] and not (shape.is_run(cells) and (labelled or 0 not in shape.numeric)):
            is_run[position] = False
            skipped += [position] if shape.is_run(cells) else []
        elif _is_remark(cells, shape) or is_labelled_summary(cells, shape):
            if _starts_another_table(grid, shape, position, cells) and is_run[:position].any():
                is_run[position:], following = False, position
            else:
                is_run[position] = False
                skipped += [] if is_rule(cells) else [position]
    summaries = summaries_at_the_edges(grid, shape, np.flatnonzero(is_run)) if has_results else []
    is_run[summaries], skipped = False, sorted({*skipped, *summaries})
    if skipped:
        first = " ".join(filter(None, grid.row(skipped[0])))
        notes.append(f"Not read as runs: {name_rows(grid.rows[skipped])} ({quote(first)}).")
    ends = [header.start for header in headers[1:]] + [len(is_run)]
    runs = [h.start + np.flatnonzero(is_run[h.start : end]) for h, end in zip(headers, ends, strict=True)]
    return list(zip(headers, runs, strict=True)), following


def _doubtful(grid: Grid, shape: Shape, below: np.ndarray, comments: np.ndarray) -> list[int]:
    """The rows that need a closer look: most plainly are runs, and looking at each would be slow."""
    doubtful = comments.copy()
    doubtful[-12:] = True
    for j in sorted({*shape.numeric[:2], *shape.used[:1]}):
        column = grid.columns[j]
        if j in shape.numeric:
            doubtful |= ~_starts_with_digit(column)
        else:
            doubtful |= np.array([SUMMARY.fullmatch(cell) is not None for cell in column.tolist()])
    return np.flatnonzero(doubtful & below).tolist()


def _starts_with_digit(column: np.ndarray) -> np.ndarray:
    return np.strings.isdigit(np.strings.lstrip(column, "+-.,").astype("U1"))


def _next_header(grid: Grid, shape: Shape, last: Header, position: int) -> Header:
    """A header that is repeated, as in logs and in files that were joined."""
    end = position + 1
    if end < len(grid.rows) and any(last.units) and grid.row(end) == grid.row(last.start - 1):
        end += 1
    begin = position
    while begin > last.start and position - begin < 50 and is_comment(grid.row(begin - 1)):
        begin -= 1
    header = read_header(grid, shape, begin, end)
    earlier = dict(zip(last.cells, zip(last.names, last.units, strict=True), strict=True))
    for j, cell in enumerate(header.cells):
        if header.names[j] == cell and not header.units[j] and header.cells.count(cell) == 1:
            header.names[j], header.units[j] = earlier.get(cell, (cell, ""))
    return header


def _is_remark(cells: list[str], shape: Shape) -> bool:
    filled = [cell for cell in cells if cell]
    if not shape.numeric or len(shape.used) == 1:
        return len(filled) == 1 and len(shape.used) > 2
    if any(is_value(cells[j]) for j in shape.numeric):
        first, whole = cells[shape.numeric[0]], all(cells[j] for j in shape.used)
        wordy = sum(is_word(cells[j]) for j in shape.numeric) > 2 and not shape.is_run(cells)
        prose = is_word(first) and (wordy or (not whole and " " in first))
        return prose or (len(filled) <= 2 < len(shape.used) and filled[0].endswith(":"))
    if len(shape.numeric) == 1 and all(cells[j] for j in shape.used if j not in shape.numeric):
        return False  # a run whose only number is mistyped or absent
    named = any(cell for j, cell in enumerate(cells) if j not in shape.numeric)
    return not (named and len(filled) > 1 and not any(is_word(cells[j]) for j in shape.numeric))


def _starts_another_table(grid: Grid, shape: Shape, position: int, cells: list[str]) -> bool:
    follows_gap = grid.rows[position] > grid.rows[position - 1] + 1
    heading = sum(map(bool, cells)) > 1 and shape.is_heading(cells) and position + 1 < len(grid.rows)
    return bool(heading and (follows_gap or not shape.is_run(grid.row(position - 1))))


def _check_widths(grid: Grid, header: Header, runs: np.ndarray) -> np.ndarray:
    """Refuse rows whose cells may have slipped under the wrong names. Returns which rows end early."""
    if not grid.delimiter:
        return np.zeros(len(runs), bool)
    widths = grid.widths[runs]
    usual = Counter(widths.tolist()).most_common(1)[0][0]
    named = max((j + 1 for j, cell in enumerate(header.cells) if cell), default=0)
    room = int(grid.widths[header.start - 1]) if named else usual
    over = np.zeros(len(runs), bool)
    for column in grid.columns[max(room, named) :]:
        over |= column[runs] != ""
    short = widths < (named or usual)
    wrong = over | short if grid.delimiter == " " else over
    if wrong.any():
        first = runs[wrong.argmax()]
        advice = {
            ",": "If its numbers have decimal commas, put them in quotes or part the cells with semicolons.",
            " ": "Write nan for an empty cell, and put quotes round a cell of several words.",
        }.get(grid.delimiter, "Give every column a name.")
        raise InputError(
            f"Row {grid.rows[first]} has {grid.widths[first]} cells, "
            f"but the table has {named or usual} columns. {advice}",
            "file",
        )
    return short
