"""Cells that a workbook holds as 0.12 and shows as 12%. The library that reads the cells gives no formats."""

import io
import re
import zipfile
from collections.abc import Callable
from xml.etree.ElementTree import fromstring

import numpy as np

from products.reading.archives import Area, column_number, walk, walk_ods
from products.reading.grid import NUMBER, PERCENTAGE, UNTOLD, Grid

_BUILT_IN = {"9", "10"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_PLACE = re.compile(r"([A-Z]{1,3})(\d{1,9})")
_PARTS = ("xl/styles.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels")
MOST_PART_BYTES = 20 * 2**20
Mark = Callable[[Area], None]


def mark_percentages(grid: Grid, data: bytes, first_column: int) -> None:
    """Record in the grid which of its numbers are shown as percentages, or that this cannot be told."""
    assert grid.typed is not None
    shown = np.zeros((grid.rows[-1], first_column + len(grid.columns)), bool)

    def mark(area: Area) -> None:
        shown[area] = True

    find = _find_in_archive if data.startswith(b"PK") else _find_in_xls
    forms = grid.typed["form"]
    if find(data, grid.sheet, mark):
        forms[shown[grid.rows - 1, first_column:] & (forms == NUMBER)] = PERCENTAGE
    else:
        forms[forms == NUMBER] = UNTOLD


def _is_percentage(code: str) -> bool:
    return "%" in _LITERAL.sub("", code)


def _cell(row: int, column: int) -> Area:
    return slice(row, row + 1), slice(column, column + 1)


def _find_in_xls(data: bytes, sheet: str, mark: Mark) -> bool:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
        forms = {key for key, form in book.format_map.items() if _is_percentage(form.format_str or "")}
        if styles := {xf.xf_index for xf in book.xf_list if xf.format_key in forms and not xf.is_style}:
            for row, cells in enumerate(book.sheet_by_name(sheet).get_rows()):
                for column, cell in enumerate(cells):
                    if cell.xf_index in styles:
                        mark(_cell(row, column))
    except Exception:  # xlrd meets a record that it does not expect with assertions and errors of any kind
        return False
    return True


def _find_in_archive(data: bytes, sheet: str, mark: Mark) -> bool:
    def visit(name: str, area: Area, attributes: dict[str, str]) -> None:
        if (name, attributes["office:value-type"]) == (sheet, "percentage"):
            mark(area)

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" not in archive.namelist():
            return _find_in_xlsx(archive, sheet, mark)
        walk_ods(archive, visit)
    return True


def _find_in_xlsx(archive: zipfile.ZipFile, sheet: str, mark: Mark) -> bool:
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    if not all(0 < sizes.get(name, 0) < MOST_PART_BYTES for name in _PARTS):
        return False
    styles, book, links = (fromstring(archive.read(name)) for name in _PARTS)
    forms = _BUILT_IN | {
        form.get("numFmtId")
        for form in styles.iterfind("{*}numFmts/*")
        if _is_percentage(form.get("formatCode", ""))
    }
    shown = {str(i) for i, xf in enumerate(styles.iterfind("{*}cellXfs/*")) if xf.get("numFmtId") in forms}
    tabs = [tab for tab in book.iterfind("{*}sheets/*") if tab.get("name") == sheet]
    ids = {value for tab in tabs for key, value in tab.items() if key.endswith("}id")}
    paths = {f"xl/{link.get('Target', '').removeprefix('/xl/')}" for link in links if link.get("Id") in ids}
    paths &= set(sizes)
    placed = bool(paths)

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal placed
        if attributes.get("s") in shown and tag.rpartition(":")[2] == "c":
            if place := _PLACE.fullmatch(attributes.get("r", "")):
                mark(_cell(int(place[2]) - 1, column_number(place[1].encode()) - 1))
            else:
                placed = False

    for path in paths if shown else ():
        walk(archive, path, enter)
    return placed
