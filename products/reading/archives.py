"""Look into a zipped workbook, and refuse one that is too large before the library makes room for it."""

import io
import re
import zipfile
from collections.abc import Callable
from typing import IO
from xml.parsers import expat

from products.reading.limits import check_shape, check_unpacked

_LAST_FILLED = re.compile(rb'.* r="([A-Z]{1,3})(\d{1,9})"[^<>]{0,200}(?<!/)>', re.DOTALL)

Area = tuple[slice, slice]  # rows and columns of a sheet, counted from 0
Merged = dict[str, list[Area]]  # by sheet


def survey(data: bytes) -> Merged | None:
    """Refuse a workbook that is too large. Returns its merged cells, or None where the library has to tell.

    It cannot for ods, and for xlsx it reads the whole sheet again.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        merges = []
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]*\.xml", name):
                with archive.open(name) as sheet:
                    merges.append(_survey_xlsx(sheet))
        if "content.xml" in archive.namelist():
            return _survey_ods(archive)
    return {} if merges and not any(merges) else None


def _survey_xlsx(sheet: IO[bytes]) -> bool:
    """Whether a sheet has merged cells. One stray cell makes it as large as the rectangle that holds it."""
    rows, columns, merges = 0, 0, False
    while chunk := sheet.read(2**20):
        ends = [last.groups() for row in chunk.split(b"row>") if (last := _LAST_FILLED.match(row))]
        rows = max([rows, *(int(row) for _, row in ends)])
        columns = max([columns, *map(column_number, {letters for letters, _ in ends})])
        check_shape(rows, columns)
        merges = merges or b"mergeCell" in chunk
    return merges


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _survey_ods(archive: zipfile.ZipFile) -> Merged:
    """A few bytes can repeat a cell a million times."""
    widest: dict[str, int] = {}
    merged: Merged = {}

    def visit(sheet: str, area: Area, attributes: dict[str, str]) -> None:
        rows, columns = area
        widest[sheet] = max(widest.get(sheet, 0), columns.stop)
        check_shape(rows.stop, widest[sheet])
        down, across = _count(attributes, "rows-spanned"), _count(attributes, "columns-spanned")
        if down > 1 or across > 1:
            span = slice(rows.start, rows.start + down), slice(columns.start, columns.start + across)
            merged.setdefault(sheet, []).append(span)

    walk_ods(archive, visit)
    return merged


def walk_ods(archive: zipfile.ZipFile, visit: Callable[[str, Area, dict[str, str]], None]) -> None:
    """Visit each filled cell with its sheet, the area over which it is repeated, and its attributes."""
    sheet, rows, column = "", slice(0, 0), 0

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet, rows, column
        if tag == "table:table":
            sheet, rows = attributes.get("table:name", ""), slice(0, 0)
        elif tag == "table:table-row":
            rows, column = slice(rows.stop, rows.stop + _count(attributes, "rows-repeated")), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            first, column = column, column + _count(attributes, "columns-repeated")
            if "office:value-type" in attributes:
                visit(sheet, (rows, slice(first, column)), attributes)

    walk(archive, "content.xml", enter)


def walk(archive: zipfile.ZipFile, path: str, enter: Callable[[str, dict[str, str]], None]) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = enter
    with archive.open(path) as xml:
        parser.ParseFile(xml)


def _count(attributes: dict[str, str], of: str) -> int:
    count = attributes.get(f"table:number-{of}", "1")
    return int(count[:12]) if count.isdecimal() else 1
