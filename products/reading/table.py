"""What the reader hands back, and the corrections that it takes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

ROLES = ("input", "target", "ignored")
KINDS = ("number", "category")
GROUP = "groups the runs"  # the reason why that column is no input
ANOTHER_RESULT = "another result"


@dataclass
class Column:
    name: str
    unit: str = ""
    kind: str = "number"
    role: str = "ignored"
    reason: str = ""  # why an ignored column is ignored
    heading: str = ""  # its name in the file, before it was edited or matched to a parameter
    suspects: tuple[float, ...] = ()  # values that seem to stand for a failed run

    @property
    def named(self) -> bool:
        return not re.fullmatch(r"Column \d+", self.name)

    @property
    def is_result(self) -> bool:
        return self.role == "target" or self.reason == ANOTHER_RESULT

    @property
    def label(self) -> str:
        return f"{self.name} [{self.unit}]" if self.unit else self.name


@dataclass(frozen=True)
class Edit:
    """The engineer's word on one column. None leaves the suggestion as it is."""

    role: str | None = None
    unit: str | None = None
    kind: str | None = None
    name: str | None = None
    keep_suspects: bool = False


@dataclass
class Table:
    columns: list[Column]
    frame: pd.DataFrame  # by bare name: float64 with NaN, or text with missing values
    rows: np.ndarray  # each run's row in the file, counted from 1
    notes: list[str] = field(default_factory=list)
    failures: dict[int, str] = field(default_factory=dict)  # position in the frame → what the file says
    withheld: dict[int, dict[str, float]] = field(default_factory=dict)  # position → suspected failures
    group: str = ""  # runs that share this column's value are tested together
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)

    def names(self, role: str) -> list[str]:
        return [column.name for column in self.columns if column.role == role]

    def records(self, part: slice = slice(None)) -> list[list[Any]]:
        """The runs as plain lists, with None for what is missing."""
        frame = self.frame.iloc[part]
        values = frame.to_numpy(object, copy=True)
        values[frame.isna().to_numpy()] = None
        return values.tolist()


def listing(items: Iterable[object], most: int = 6) -> str:
    """`a, b and c`, cut short where there are many."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def name_rows(rows: Iterable[int], most: int = 6) -> str:
    numbers = list(rows)
    return f"{'row' if len(numbers) == 1 else 'rows'} {listing(numbers, most)}"


def quote(text: str) -> str:
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"
