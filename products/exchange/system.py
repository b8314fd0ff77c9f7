"""What each CAD system's module provides, and what passes between it and the rest."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class NamedDesign(NamedTuple):
    name: str
    values: dict[str, float | str]


class Entry(NamedTuple):
    """One parameter as a file spells it. `row` is where it was read."""

    name: str
    value: str
    unit: str = ""
    is_text: bool = False
    row: int = 0
    comment: str = ""


class Record(NamedTuple):
    """One design as a file spells it."""

    name: str
    entries: list[Entry]


@dataclass(frozen=True)
class System:
    title: str
    suffix: str
    names: re.Pattern[str]  # other names are replaced by their identifiers
    write: Callable[[Sequence[Record]], list[str]]
    holds_several: bool = False
