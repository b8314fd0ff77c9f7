"""The runs behind a metamodel, and how a query's columns bind to their inputs."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from metamodels.errors import DataError
from metamodels.inputs import Input, split_unit
from metamodels.sample import Sample, replicate_groups
from metamodels.storage import stored

Columns = Mapping[Any, Any]
FEWEST_GROUPS = 3


@stored("grouping")
@dataclass(frozen=True, eq=False)
class Grouping:
    """Named groups, such as alloys or batches: the categories of `source`, and each run's code or NaN."""

    source: Input
    codes: np.ndarray


@stored("study")
@dataclass(frozen=True, eq=False)
class Study:
    """`x`, `y` and `groups` are as in `Sample`; `failed` holds the inputs of the runs without a result.

    `fixed` are the inputs that never varied, each with its one value as `typical`. `rows` are the runs'
    places in the table. A number that was cut into classes has its threshold in `cut`. `warnings` are
    those of the `notes` that put the whole result in doubt. `filters` are the settings of `Filters`.
    """

    target: str
    unit: str
    inputs: list[Input]
    fixed: list[Input]
    x: np.ndarray
    y: np.ndarray
    groups: np.ndarray
    failed: np.ndarray
    notes: list[str]
    rows: np.ndarray
    classes: tuple[str, ...] = ()
    cut: float | None = None
    grouping: Grouping | None = None
    warnings: tuple[str, ...] = ()
    filters: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def sample(self) -> Sample:
        counts = tuple(len(each.categories) for each in self.inputs)
        return Sample(self.x, self.y, self.groups, counts, classes=self.classes)

    @cached_property
    def ungrouped(self) -> Study:
        """The same runs, of which only replicates belong together."""
        return replace(self, groups=replicate_groups(self.x), grouping=None)

    @cached_property
    def focus(self) -> int:
        """The class of most interest: that above a cut, else the rarest."""
        counts = np.bincount(self.y.astype(int))[::-1]
        return 1 if self.cut is not None else len(counts) - 1 - int(counts.argmin())

    @cached_property
    def distinct_rows(self) -> np.ndarray:
        """One run for each design."""
        return np.sort(np.unique(replicate_groups(self.x), return_index=True)[1])

    @cached_property
    def floor(self) -> float:
        """No prediction or bound lies below this: a target that was never negative stays so."""
        return 0.0 if self.y.min() >= 0 else -math.inf

    def digest(self) -> str:
        return hashlib.sha256(self.x.tobytes() + self.y.tobytes()).hexdigest()

    def bind(self, columns: Columns) -> np.ndarray:
        """A query's columns, found by name, as `x`."""
        given = [find_column(columns, each) for each in self.inputs]
        if absent := [each.name for each, cells in zip(self.inputs, given, strict=True) if cells is None]:
            raise DataError(f"The design lacks {', '.join(absent)}.")
        encoded = [encode(cells, each) for each, cells in zip(self.inputs, given, strict=True)]
        try:
            x = np.array(encoded).reshape(len(encoded), -1).T.copy()
        except ValueError:
            raise DataError("The columns of the designs differ in length.") from None
        if (infinite := np.isinf(x)).any():
            raise DataError(f"{self.inputs[infinite.any(axis=0).argmax()].name} must be a finite number.")
        return x

    def changed_constants(self, columns: Columns) -> list[tuple[Input, np.ndarray]]:
        """For each fixed input that the query names: which designs give it another value."""
        changed = []
        for each in self.fixed:
            if (cells := find_column(columns, each)) is None:
                continue
            if isinstance(each.typical, str):
                same = Input(each.name, categories=("", each.typical))
                changed.append((each, np.isnan(category_codes(cells, same))))
            else:
                changed.append((each, abs(encode(cells, each) - each.typical) > 1e-9 * abs(each.typical)))
        return changed

    def in_known_group(self, columns: Columns, count: int) -> np.ndarray:
        """Which designs of a query name a group that has runs."""
        cells = None if self.grouping is None else find_column(columns, self.grouping.source)
        if self.grouping is None or cells is None:
            return np.zeros(count, bool)
        return ~np.isnan(category_codes(cells, self.grouping.source))

    def design(self, row: np.ndarray) -> dict[str, Any]:
        """One row of `x` by name, with None where a value is missing."""
        return {
            each.name: None
            if math.isnan(value)
            else each.categories[int(value)]
            if each.categories
            else value
            for each, value in zip(self.inputs, row.tolist(), strict=True)
        }


def find_column(columns: Columns, wanted: Input) -> Any:
    if wanted.name in columns:
        return columns[wanted.name]
    if wanted.label in columns:
        return columns[wanted.label]
    for label in columns:
        name, unit = split_unit(label)
        if name == wanted.name:
            if unit and wanted.unit and unit != wanted.unit:
                raise DataError(f"{name} is given in {unit}, but was learnt in {wanted.unit}.")
            return columns[label]
    return None


def category_text(cell: object) -> str:
    """A cell as a category's name: empty if it is missing, and 2.0 reads as 2."""
    if isinstance(cell, str):
        return " ".join(cell.split())
    text = str(cell)
    return "" if text in ("None", "nan", "<NA>") else text.removesuffix(".0")


def category_key(cell: object) -> str:
    return category_text(cell).casefold()


def category_codes(cells: Any, source: Input) -> np.ndarray:
    cells = cells.tolist() if hasattr(cells, "tolist") else list(cells)
    codes = _codes_by_key(source.categories)
    # Only text is looked up once for all its cells: 1 and True are equal as keys, but not as categories.
    texts = {cell: codes.get(category_key(cell), math.nan) for cell in {c for c in cells if type(c) is str}}
    found = (texts[c] if type(c) is str else codes.get(category_key(c), math.nan) for c in cells)
    return np.fromiter(found, float, len(cells))


def group_code(source: Input, name: object) -> int:
    code = category_codes([name], source)[0]
    if np.isnan(code):
        known = ", ".join(source.categories[:20]) + (", …" if len(source.categories) > 20 else "")
        raise DataError(f"{source.name} has no group “{name}” with a result to hold out. Known: {known}.")
    return int(code)


def check_group_count(count: int) -> None:
    if count < FEWEST_GROUPS:
        raise DataError(
            f"Cross-validation needs at least {FEWEST_GROUPS} groups that share no design, "
            f"and there are only {count}."
        )


@lru_cache(maxsize=256)
def _codes_by_key(categories: tuple[str, ...]) -> dict[str, int]:
    return {category_key(name): code for code, name in enumerate(categories)}


def encode(cells: Any, source: Input) -> np.ndarray:
    if source.categories:
        codes = category_codes(cells, source)
        for row in np.isnan(codes).nonzero()[0]:
            if text := category_text(np.asarray(cells, object)[row]):
                known = ", ".join(source.categories)
                raise DataError(f"{source.name} has no category “{text}”. Known: {known}.")
        return codes
    try:
        return np.asarray(cells, float)
    except TypeError, ValueError, OverflowError:
        return np.array([_number(cell, source) for cell in cells])


def _number(cell: object, source: Input) -> float:
    text = category_text(cell)
    try:
        return float(text or "nan")
    except ValueError:
        raise DataError(f"{source.name} must be a number, not “{text}”.") from None
