"""SolidWorks equation files: `"X_T0_W0" = 2.5mm`, with comments after an apostrophe."""

import re
from collections.abc import Sequence

from products.exchange.system import Entry, Record, System

_EQUATION = re.compile(r'"([^"]+)"\s*=([^\']*)\'?(.*)')
# A global variable cannot hold text, so a category travels in a comment.
_CATEGORY = re.compile(r'\'category "([^"]+)" = (.*)()')


def write(records: Sequence[Record]) -> list[str]:
    return [_line(entry) for entry in records[0].entries if entry.value]


def _line(entry: Entry) -> str:
    equation = f'"{entry.name}" = {entry.value}'
    if entry.is_text:
        return f"'category {equation}"
    return equation + entry.unit if entry.unit in ("", "mm", "in", "deg") else f"{equation} '{entry.unit}"


def read_line(line: str, row: int) -> Entry | None:
    match = _EQUATION.fullmatch(line) or _CATEGORY.fullmatch(line)
    return Entry(match[1], match[2].strip(), row=row, comment=match[3].strip()) if match else None


SOLIDWORKS = System("SolidWorks", "txt", re.compile(r"\w[\w .\-]*", re.ASCII), write)
