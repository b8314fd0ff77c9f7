"""Turn the columns' text into a table: decide each one's kind, and read its numbers."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pandas as pd

from products.errors import InputError
from products.numerals import MARKS, read_number, split_quantity
from products.reading.categories import to_categories
from products.reading.fields import Field
from products.reading.grid import PERCENTAGE, TEXT, UNTOLD
from products.reading.table import Column, Table, listing, name_rows, quote
from products.reading.words import BOUND, FAILURE, MISSING, bare, is_annotated, says_nothing
from products.units import convert, looks_like_unit

_PLAIN = b"0123456789.eE+-\n"
_SURELY_POINT = re.compile(r"\.(?!\d{3}$)|^[-+]?(?:0|\d{4,})?\.", re.MULTILINE)
_BOOKED = re.compile(r"\(([\d.,]+)\)|([\d.,]+)-")  # negative numbers as accounts and SAP write them
_IN_PERCENT = re.compile(r"%|per ?cent|prozent|pct", re.IGNORECASE)
_MEASUREMENT = re.compile(r"-?\d+[.,]\d+ (\D{1,30})")
_CURRENCY = re.compile(r"(-?)([€$£]) ?(.+)")


@dataclass
class Reading:
    """A column read with either decimal mark, before it is known which one the file uses."""

    source: Field
    point: np.ndarray
    comma: np.ndarray | None  # None where the column has only plain numbers, which is the quick case
    marks: set[str]  # the decimal marks that some cell proves
    words: dict[str, int] = field(default_factory=dict)  # the cells that are no numbers, and how often
    units: np.ndarray | None = None  # the unit that each cell carries

    @property
    def found(self) -> np.ndarray:
        return ~np.isnan(self.point if self.comma is None else np.fmax(self.point, self.comma))


def show_percentages(source: Field, unit: str) -> list[str]:
    """In a column whose `unit` is %, a workbook's cell that shows 12% means 12. Returns the notes."""
    shown = source.held["form"] == PERCENTAGE
    if _IN_PERCENT.search(unit or source.name):
        source.cells[shown] = [f"{100 * float(cell):.15g}" for cell in source.cells[shown].tolist()]
        source.held["value"][shown] = source.cells[shown]
        if (source.held["form"] == UNTOLD).any():
            return [
                f"{source.name}: the formats of this workbook cannot be read, so a cell that shows 12% "
                "counts as 0.12. If it has such cells, save it as xlsx with a spreadsheet program."
            ]
    elif shown.any():
        return [f"{source.name} has no % in its heading, so a cell that shows 12% counts as 0.12."]
    return []


def read_cells(source: Field) -> Reading:
    # Cells of digits alone, and a workbook's own numbers, are plain and prove no decimal mark.
    typed = source.typed
    text = "\n".join(
        source.cells[~np.strings.isdecimal(source.cells, out=typed.copy(), where=~typed)].tolist()
    )
    if not text.encode().translate(None, _PLAIN):
        with suppress(ValueError), np.errstate(all="ignore"):
            values = np.where(typed, source.held["value"], np.nan)
            np.copyto(values, source.cells, "unsafe", where=~typed & (source.cells != ""))
            if not np.isinf(values).any():
                return Reading(source, values, None, {"."} if _SURELY_POINT.search(text) else set())
    return _read_both_ways(source)


def _read_both_ways(source: Field) -> Reading:
    codes, texts = pd.factorize(source.cells.astype(object))
    point, comma = _read_simple(texts.tolist())
    units = np.full(len(texts), "", object)
    others = np.flatnonzero(np.isnan(point) & np.isnan(comma))
    unit = source.unit or _shared_unit(texts[others[:100]].tolist())
    for i in others.tolist():
        point[i], comma[i], units[i] = _read_cell(texts[i], unit)
    point, comma = point[codes], comma[codes]
    comma[source.typed] = point[source.typed]
    proofs = (~np.isnan(point) & np.isnan(comma), np.isnan(point) & ~np.isnan(comma))
    reading = Reading(
        source, point, comma, {m for m, proof in zip(MARKS, proofs, strict=True) if proof.any()}
    )
    if units.any():
        reading.units = units[codes]
        _drop_stray_units(reading)
    reading.words = Counter(source.cells[~reading.found].tolist())
    return reading


def _shared_unit(texts: list[str]) -> str:
    """What follows each of many measurements is their unit, however rare: `kilonewton`, `Shore A`."""
    units = Counter(match[1] for text in texts if (match := _MEASUREMENT.fullmatch(text)))
    return next((unit for unit, count in units.items() if count > max(5, 0.8 * len(texts))), "")


def _read_simple(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """As `_read_cell`, but all at once, and only for numbers with at most one mark: most cells are such."""
    dotted = [text.replace(",", ".") for text in texts]
    values = np.array(list(map(_float, dotted)))
    values[np.isinf(values)] = np.nan
    unsigned = np.strings.lstrip(np.array(dotted, TEXT), "+-")
    place, length = np.strings.find(unsigned, "."), np.strings.str_len(unsigned)
    # As in 12,345, the mark may also stand between thousands.
    grouped = (place >= 1) & (place <= 3) & (length == place + 4) & ~np.strings.startswith(unsigned, "0")
    grouped[grouped] = np.strings.isdecimal(np.strings.replace(unsigned[grouped], ".", ""))
    other = np.full(len(texts), np.nan)
    other[grouped] = np.round(1000 * values[grouped])
    has_comma = np.array(["," in text for text in texts], bool)
    return np.where(has_comma, other, values), np.where(has_comma | (place < 0), values, other)


def _float(text: str) -> float:
    try:
        return np.nan if "_" in text else float(text)
    except ValueError:
        return np.nan


def _read_cell(text: str, column_unit: str) -> tuple[float, float, str]:
    """The cell's value with a decimal point, its value with a decimal comma, and its unit."""
    text = bare(text)
    if booked := _BOOKED.fullmatch(text):
        text = f"-{booked[1] or booked[2]}"
    if price := _CURRENCY.fullmatch(text):
        text = f"{price[1]}{price[3]} {price[2]}"
    point, comma = read_number(text, "."), read_number(text, ",")
    if point == point or comma == comma:
        return point, comma, ""
    digits, unit = split_quantity(text)
    if unit and (unit == column_unit or (unit not in "-–" and looks_like_unit(unit))):
        return read_number(digits, "."), read_number(digits, ","), unit
    return np.nan, np.nan, ""


def _drop_stray_units(reading: Reading) -> None:
    """Cells whose unit does not fit the column's are words, as are `2A` and `3K` among bare numbers."""
    assert reading.units is not None
    assert reading.comma is not None
    counts = Counter(reading.units[reading.found].tolist())
    main = reading.source.unit or counts.most_common(1)[0][0]
    spaced = reading.source.unit or all(
        " " in cell for cell in reading.source.cells[reading.units != ""][:50]
    )
    if not main and spaced and len(counts) == 2:
        main = max(counts)
    for unit in filter(None, counts):
        try:
            fits = bool(main) and convert(1.0, unit, main) is not None
        except InputError:
            fits = False
        if not fits:
            stray = reading.units == unit
            reading.point[stray] = reading.comma[stray] = np.nan
            reading.units[stray] = ""


def _find_fillers(readings: list[Reading]) -> set[str]:
    """Words that this file uses for "no value": they stand among the numbers of several columns."""
    counts = Counter(word for r in readings if r.found.any() and len(r.words) < 50 for word in r.words)
    return {word for word, count in counts.items() if count >= 3 and not re.search(r"\d", word)}


def _suggest_kind(reading: Reading, fillers: set[str]) -> str:
    if reading.source.category:
        return "category"
    found = reading.found
    words = {
        word: count
        for word, count in reading.words.items()
        if not (says_nothing(word) or word in fillers or BOUND.fullmatch(word) or FAILURE.search(word))
    }
    if not found.any():
        empty = all(MISSING.fullmatch(word) or word in fillers for word in reading.words)
        return "number" if empty or (reading.source.unit and not words) else "category"
    strange, numbers = sum(words.values()), int(found.sum())
    if not strange or (reading.source.unit and numbers * 4 >= strange):
        return "number"
    # Grades such as 6061, 7075 and AlMg3 are all names: few values, each as common as the others.
    levels = len(set(reading.source.cells[found].tolist()))
    grades = levels <= min(12, numbers / 2) and strange / len(words) >= max(2, numbers / levels / 3)
    return "category" if strange > numbers or grades else "number"


def _to_numbers(
    reading: Reading, marks: set[str], decimal: str | None, delimiter: str, rows: np.ndarray
) -> tuple[np.ndarray, str]:
    """The column's values and unit. `marks` are the decimal marks that the whole file proves."""
    if reading.comma is None:
        if (
            reading.marks
            or decimal == "."
            or (not decimal and (marks == {"."} or (not marks and delimiter == ",")))
        ):
            return reading.point, reading.source.unit
        if not (np.strings.find(reading.source.cells[~reading.source.typed], ".") >= 0).any():
            return reading.point, reading.source.unit
        reading = _read_both_ways(reading.source)
    point, comma = reading.point, reading.comma
    assert comma is not None
    values = np.where(np.isnan(point), comma, point)
    ambiguous = ~np.isnan(point) & ~np.isnan(comma) & (point != comma)
    if ambiguous.any():
        proven = reading.marks or marks
        mark = next(iter(proven)) if len(proven) == 1 else None
        mark = mark if mark and reading.marks else decimal or mark
        if not mark and not proven and _points_are_decimal(reading, ambiguous, delimiter):
            mark = "."
        if not mark:
            first = int(ambiguous.argmax())
            raise InputError(
                f"Row {rows[first]}, column {reading.source.name}: {quote(reading.source.cells[first])} "
                f"could mean {point[first]:g} or {comma[first]:g}. "
                "Say whether the decimal mark is a point or a comma.",
                "decimal",
            )
        values[ambiguous] = (point if mark == "." else comma)[ambiguous]
    if reading.units is None:
        return values, reading.source.unit
    counts = Counter(filter(None, reading.units.tolist()))
    main = reading.source.unit or max(counts, key=counts.__getitem__, default="")
    for unit in counts:
        values[reading.units == unit] = convert(values[reading.units == unit], unit, main)
    return values, main


def _points_are_decimal(reading: Reading, ambiguous: np.ndarray, delimiter: str) -> bool:
    """`1.234` is taken at its word, unless semicolons or a neighbour such as `987` hint at thousands."""
    if any("," in cell for cell in reading.source.cells[ambiguous].tolist()):
        return False
    return delimiter == "," or (delimiter != ";" and not (np.abs(reading.point[~ambiguous]) >= 100).any())


def _note_words(reading: Reading, fillers: set[str], rows: np.ndarray) -> list[str]:
    """Name the cells of a column of numbers that could not be read."""
    words = [word for word in reading.words if not says_nothing(word) and word not in fillers]
    if not words:
        return []
    where = np.flatnonzero(pd.Series(reading.source.cells.tolist(), dtype=object).isin(words))
    return [
        f"{reading.source.name}: {listing(map(quote, words), 4)} in {name_rows(rows[where])} "
        f"{'is not a number and counts' if len(words) == 1 else 'are not numbers and count'} as missing."
    ]


def _note_annotations(reading: Reading) -> list[str]:
    cells = [] if reading.comma is None else reading.source.cells[:1000][reading.found[:1000]].tolist()
    return [
        f"{reading.source.name}: {quote(cell)} is read as {bare(cell)}. Scatter and footnotes are left out."
        for cell in islice(filter(is_annotated, cells), 1)
    ]


def tabulate(
    readings: list[Reading], rows: np.ndarray, kinds: dict[str, str], decimal: str | None, delimiter: str
) -> Table:
    fillers = _find_fillers(readings)
    kinds = {r.source.name: kinds.get(r.source.name) or _suggest_kind(r, fillers) for r in readings}
    marks = {mark for r in readings if kinds[r.source.name] == "number" for mark in r.marks}
    columns, values, notes = [], {}, []
    if strange := sorted(quote(word) for word in fillers if word.isalpha() and not says_nothing(word)):
        notes.append(f"{listing(strange)} stands among the numbers of several columns and counts as missing.")
    for reading in readings:
        name, unit = reading.source.name, reading.source.unit
        if kinds[name] == "category":
            values[name], merged = to_categories(reading.source, fillers)
            notes += merged
        elif not reading.found.any() and _suggest_kind(reading, fillers) == "category":
            first = next(i for i, cell in enumerate(reading.source.cells) if cell)
            cell = quote(reading.source.cells[first])
            raise InputError(f"Row {rows[first]}, column {name}: {cell} is not a number.", "columns")
        else:
            values[name], unit = _to_numbers(reading, marks, decimal, delimiter, rows)
            notes += _note_words(reading, fillers, rows) + _note_annotations(reading)
        columns.append(Column(name, unit, kinds[name], heading=reading.source.heading))
    return Table(columns, pd.DataFrame(values, copy=False), rows, notes)
