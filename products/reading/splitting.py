"""Lines of text as a grid: find what parts their cells, and split them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from products.numerals import is_number
from products.reading.cells import ALIGNED, GAP, SPACE, sample_of, split_aligned, split_delimited, split_line
from products.reading.grid import Grid, Progress, Row, gather
from products.reading.limits import SEARCH_ROWS, check_shape
from products.reading.words import COMMENT, is_value, is_word, says_nothing

DELIMITERS = ("\t", ";", "|", ",", SPACE, GAP)
RARE_DELIMITERS = (":", "&", "~", "^", "¦", "\x1f")
_DRAWN = dict.fromkeys(range(0x2500, 0x2580), "-") | str.maketrans("│┃┆┊║", "|||||")  # the lines of a box


def split_lines(lines: list[str], progress: Progress) -> Grid:
    if any("│" in line or "┃" in line for line in lines[:30]):
        lines[:] = (line.translate(_DRAWN) for line in lines)
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0]):
        delimiter, lines[0] = declared[1], ""
    else:
        delimiter = _find_delimiter(lines)
    # Refuse an endless line before it is split. There is room for padding and for delimiters in quotes.
    check_shape(1, max(line.count(delimiter) for line in lines) // 25)
    sample = sample_of(lines)
    if delimiter == "\t" and _aligned_by_tabs(sample):
        delimiter, lines[:] = GAP, (line.replace("\t", GAP) for line in lines)
    elif delimiter != ";" and all(line.endswith(";") for line in sample):  # padded by a spreadsheet
        lines[:] = (line.rstrip(";") for line in lines)
    aligned = delimiter in ALIGNED
    if (aligned or delimiter == "|") and any("|" in line for line in sample):
        lines[:] = (_without_markup(line, aligned) for line in lines)
    rows = split_aligned(lines, delimiter) if aligned else split_delimited(lines, delimiter)
    rows = _mend_header(rows, lines[:SEARCH_ROWS], delimiter)
    grid = gather(rows, len(lines), progress)
    grid.delimiter = SPACE if aligned else delimiter
    return grid


def _without_markup(line: str, aligned: bool) -> str:
    """Between aligned cells, a bar is only drawn. Wikis embolden cells, and double the bars of a header."""
    if aligned:
        return re.sub(r"(?<!\S)\|(?!\S)", " ", line)
    line = re.sub(r"\*\*([^*|]+)\*\*", r"\1", line)
    return line.replace("||", "|") if re.fullmatch(r"(?:\|\|[^|\d][^|]*)+\|\|\s*", line) else line


def _find_delimiter(lines: list[str]) -> str:
    """The delimiter that leaves most numbers whole, in rows of one width."""
    filled = [line for line in lines[:2000] if line.strip()]
    sample = [line[:5000] for line in filled if not COMMENT.match(line)] or filled[:50]
    if len(sample) > 1 and all(is_number(line.strip()) for line in sample[1:]):
        title = sample[0].strip()
        if not is_number(title) and not any(mark in title for mark in "\t;|,") and "," in "".join(sample):
            return "\t"  # one column, with decimal commas
    sample = sample[:: len(sample) // 40 + 1]

    def merit(delimiter: str) -> tuple[float, float]:
        rows = [split_line(line, delimiter) for line in sample]
        if delimiter in ALIGNED:  # what tabs part just as well does not speak for spaces
            rows = [cells for cells, line in zip(rows, sample, strict=True) if cells != line.split("\t")]
        rows = [cells for cells in rows if len(cells) > 1]
        if not rows:
            return 0, 0
        numbers = sum(len(cell.strip()) for cells in rows for cell in cells[:60] if is_value(cell.strip()))
        widths = Counter(len(cells) for cells in rows)
        parted, even = len(rows) / len(sample), max(widths.values()) / len(sample)
        if delimiter in ALIGNED:  # spaces also occur within names and notes
            return numbers * even * 0.8, even / 2
        return numbers * parted, even

    best = max(DELIMITERS, key=merit)
    if best in ALIGNED:  # spaces within cells, as in `60 Shore A`, free more numbers than the right mark does
        best = next((mark for mark in "\t;" if merit(mark)[1] == 1 and _parts_a_table(filled, mark)), best)
    # A rare mark counts only where no usual one will do, as it also stands in times and ratios.
    if not _parts_a_table(filled, best):
        best = next((mark for mark in RARE_DELIMITERS if _parts_a_table(filled, mark)), best)
    if best in ALIGNED and all(is_number(line.strip()) for line in sample[1:]):
        return "\t"
    return best


def _parts_a_table(lines: list[str], delimiter: str) -> bool:
    """Whether the delimiter gives rows with numbers, and above them a row of as many names."""
    rows = [[cell.strip() for cell in split_line(line[:5000], delimiter)[:60]] for line in lines[:40]]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    rows = [cells for cells in rows if len(cells) == width > 1]
    if any(cell in RARE_DELIMITERS for cells in rows[:1] for cell in cells):
        return False
    numbered = [any(map(is_value, cells)) for cells in rows]
    return any(numbered) and not all(numbered[: numbered.index(True) + 1])


def _aligned_by_tabs(lines: list[str]) -> bool:
    """Whether tabs were typed until the columns lined up: rows differ in tabs, but not in cells."""
    rows = [line.rstrip().split("\t") for line in lines if "\t" in line]
    uneven = len({line.count("\t") for line in lines if "\t" in line}) > 1 and len(set(map(len, rows))) > 1
    return uneven and all(cells[0] for cells in rows) and len({sum(map(bool, cells)) for cells in rows}) == 1


def _mend_header(rows: Iterator[Row], lines: list[str], delimiter: str) -> Iterator[Row]:
    """Scripts often part their header in another way than their numbers: `# a b c` above `1,2,3`."""
    top, aligned = list(islice(rows, SEARCH_ROWS)), delimiter in ALIGNED
    first = next((i for i, (_, cells) in enumerate(top) if _holds_only_numbers(cells)), 0)
    if first and top[first][0] <= len(lines):
        width = len(top[first][1])
        for i, (number, cells) in enumerate(top[:first] if aligned else []):
            line = lines[number - 1]
            if COMMENT.match(line) and (": " in line or (len(cells) > width and i < first - 1)):
                top[i] = number, [line]  # a remark, however many words it has
        fitted = any(len(cells) == width for _, cells in top[:first])
        for i, (number, cells) in reversed([] if fitted else list(enumerate(top[:first]))):
            line = lines[number - 1]
            may_be_header = aligned or (len(cells) == 1 and (delimiter == "\t" or COMMENT.match(line)))
            if may_be_header and (names := _names_in(line, width)):
                top[i] = number, names
                break
    yield from top
    yield from rows


def _holds_only_numbers(cells: list[str]) -> bool:
    filled = [cell for cell in map(str.strip, cells) if not says_nothing(cell)]
    return len(filled) > 1 and all(map(is_value, filled))


def _names_in(line: str, width: int) -> list[str]:
    """The line as a header of so many columns, whatever parts its names."""
    line = re.sub(r"^\s*(?:[#%]+|//)\s*", "", line)
    splits = (split_line(line, delimiter) for delimiter in DELIMITERS)
    fitting = (cells for cells in splits if len(cells) == width and all(map(is_word, cells)))
    return [] if ": " in line else next(fitting, [])
