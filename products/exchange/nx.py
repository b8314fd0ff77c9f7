"""NX expression files: `[MilliMeter]X_T0_W0=2.5` and `(String) steel="DC04"`, with comments after `//`."""

import re
from collections.abc import Sequence

from products.exchange.spelling import IDENTIFIER
from products.exchange.system import Entry, Record, System

UNITS = {"mm": "MilliMeter", "in": "Inch", "deg": "Degrees"}
_EXPRESSION = re.compile(r"(?:\(\w+\)\s*)?(?:\[([^\]]*)\]\s*)?([^\W\d]\w*)\s*=(.*)")
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(?://.*)?')
_WORD = re.compile(r"(?:Milli|Centi|Micro|Kilo|Mega|Giga)?[A-Z][a-z]{2,}")


def write(records: Sequence[Record]) -> list[str]:
    return [_line(entry) for entry in records[0].entries if entry.value]


def _line(entry: Entry) -> str:
    if entry.is_text:
        escaped = re.sub(r'["\\]', r"\\\g<0>", entry.value)
        return f'(String) {entry.name}="{escaped}"'
    expression = f"{entry.name}={entry.value}"
    if entry.unit in UNITS:
        return f"[{UNITS[entry.unit]}]{expression}"
    return f"{expression} // {entry.unit}" if entry.unit else expression


def read_line(line: str, row: int) -> Entry | None:
    if not (match := _EXPRESSION.fullmatch(line)):
        return None
    unit, name, value = match[1] or "", match[2], match[3].strip()
    if string := _STRING.fullmatch(value):
        return Entry(name, re.sub(r"\\(.)", r"\1", string[1]), row=row)
    value, _, comment = value.partition("//")
    return Entry(name, value.strip(), _unit(unit.strip()), row=row, comment=comment.strip())


def _unit(name: str) -> str:
    """`NewtonPerSquareMilliMeter` gives `newton per square millimeter`; symbols such as `mm` stay."""
    words = _WORD.findall(name)
    return " ".join(words).lower() if "".join(words) == name else name


NX = System("NX", "exp", IDENTIFIER, write)
