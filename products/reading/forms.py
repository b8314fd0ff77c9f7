"""The forms that a file may have. A new one is a function that gives a `Grid`, and a line in `read_grid`."""

from products.reading.arff import is_arff, read_arff
from products.reading.grid import Grid, Progress
from products.reading.latex import is_latex, read_latex
from products.reading.logs import is_log, read_log
from products.reading.text import decode_lines, read_lines

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def read_grid(data: bytes, sheet: str | None, progress: Progress) -> Grid:
    if is_workbook(data):
        from products.reading.workbook import read_workbook  # commands on text start without its libraries

        return read_workbook(data, sheet, progress)
    return read_text(decode_lines(data), progress)


def read_text(lines: list[str], progress: Progress) -> Grid:
    if is_arff(lines):
        return read_arff(lines, progress)
    if is_latex(lines):
        return read_latex(lines, progress)
    if is_log(lines):
        return read_log(lines, progress)
    return read_lines(lines, progress)
