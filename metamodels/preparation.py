"""From the caller's DataFrame and Series to a `Study`, with a note for everything set aside."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from metamodels.classes.targets import CUT_CLASSES, check_classes, class_giveaways, telling_gaps, threshold_of
from metamodels.errors import DataError
from metamodels.inputs import Input, quantity, split_unit
from metamodels.sample import level_counts, replicate_groups
from metamodels.study import Grouping, Study, category_codes, category_key, category_text, check_group_count

FEWEST_RUNS = 8
MOST_CATEGORIES = 200
MOST_LEVELS = 50
LARGEST_NUMBER = 1e100
BOUND_OR_RANGE = r"[<>≤≥]=?\s*[\d.]+|[\d.]+\s*[-–]\s*[\d.]+"


def prepare_study(inputs: Any, target: Any, groups: Any = None, cut: float | str | None = None) -> Study:
    table = pd.DataFrame(inputs)
    if isinstance(groups, str):
        table, groups = _pop_groups(table, groups)
    target = _aligned(target, table, "target")
    name, unit = split_unit("target" if target.name is None else target.name)
    _check_names(table, name)
    notes: list[str] = []
    y, classes, threshold = _target_values(target, name, unit, cut, notes)
    solved = ~np.isnan(y)
    varied, fixed, columns = [], [], []
    for label, cells in table.items():
        if (column := _column(*split_unit(label), cells, solved, notes)) is None:
            continue
        source, values = column
        if _varies(values[solved]):
            varied.append(source)
            columns.append(values)
        else:
            fixed.append(source)
            value = (
                source.typical if isinstance(source.typical, str) else quantity(source.typical, source.unit)
            )
            notes.append(f"{source.name} is {value} in every run and was set aside.")
    if not varied:
        raise DataError("No input varies between the runs, so there is nothing to learn from.")
    x = np.column_stack(columns)
    designs = replicate_groups(x[solved])
    _check_run_count(designs.max() + 1, f"different designs with a result for {name}")
    if replicates := len(designs) - designs.max() - 1:
        notes.append(f"{replicates} of the runs repeat a design; replicates were kept in one fold.")
    distinct = x[solved][np.unique(designs, return_index=True)[1]]
    varied = [_with_levels(each, values) for each, values in zip(varied, distinct.T, strict=True)]
    warnings = (
        *_giveaways(varied, x[solved], y[solved], name, bool(classes)),
        *telling_gaps(x[solved], y[solved], classes, name),
    )
    notes += warnings
    grouping = None if groups is None else _grouping(_aligned(groups, table, "groups")[solved], notes)
    if grouping:
        designs = _merge_groups(designs, grouping.codes)
    runs = x[solved], y[solved], designs, x[~solved]
    unit = "" if classes and threshold is None else unit
    rows = solved.nonzero()[0]
    return Study(name, unit, varied, fixed, *runs, notes, rows, classes, threshold, grouping, warnings)


def _pop_groups(table: pd.DataFrame, name: str) -> tuple[pd.DataFrame, pd.Series]:
    for label in table:
        if name in (label, split_unit(label)[0]):
            return table.drop(columns=label), table[label]
    raise DataError(f"There is no column {name} to group the runs by.")


def _aligned(values: Any, table: pd.DataFrame, role: str) -> pd.Series:
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if np.ndim(values) != 1:
        raise DataError(f"The {role} must be one column.")
    if len(values) != len(table):
        raise DataError(f"The inputs have {len(table)} rows, but the {role} column has {len(values)}.")
    if not isinstance(values, pd.Series):
        return pd.Series(values)
    same_labels = values.index.is_unique and table.index.is_unique and values.index.isin(table.index).all()
    return values.loc[table.index] if same_labels else values


def _check_names(table: pd.DataFrame, target: str) -> None:
    names = Counter(split_unit(label)[0] for label in table.columns)
    if target in names:
        raise DataError(f"{target} is the target, so it cannot be an input too.")
    if repeated := [name for name, count in names.items() if count > 1]:
        raise DataError(f"More than one input is called {repeated[0]}.")


def _check_run_count(count: int, what: str) -> None:
    if count < FEWEST_RUNS:
        raise DataError(f"Learning needs at least {FEWEST_RUNS} {what}, and there are only {count}.")


def _target_values(
    target: pd.Series, name: str, unit: str, cut: float | str | None, notes: list[str]
) -> tuple[np.ndarray, tuple[str, ...], float | None]:
    """Numbers or class codes, the classes, and the threshold of a cut."""
    y, threshold = _numbers(target, name, notes), None
    classes: tuple[str, ...] = ()
    if y is None:
        if cut is not None:
            raise DataError(f"The target {name} holds classes already, so it cannot be cut.")
        classes = _categories(name, target, notes)[0]
        y = category_codes(target.tolist(), Input(name, categories=classes))
    solved = ~np.isnan(y)
    _check_run_count(solved.sum(), f"runs with a result for {name}")
    if not classes and not _varies(y[solved]):
        raise DataError(
            f"The target {name} does not vary: it is {quantity(y[solved][0], unit)} in every run."
        )
    if cut is not None:
        threshold = threshold_of(cut, y, name, unit)
        y, classes = np.where(solved, y > threshold, np.nan), CUT_CLASSES
        notes.append(f"{name} is cut into two classes: “above” {quantity(threshold, unit, 7)}, else “below”.")
    elif not classes and np.isin(y[solved], (0, 1)).all():
        classes = ("0", "1")
        notes.append(f"{name} is only ever 0 or 1, so these are taken as two classes.")
    if classes:
        check_classes(classes, y[solved], name, notes)
    if failed := len(y) - solved.sum():
        notes.append(f"Left out for lack of a result for {name}: {failed} of the {len(y)} runs.")
    return y, classes, threshold


def _varies(values: np.ndarray) -> bool:
    return bool(np.nanmax(values) - np.nanmin(values) > 1e-11 * np.nanmax(abs(values)))


def _numbers(cells: pd.Series, name: str, notes: list[str]) -> np.ndarray | None:
    """The column as floats, or None if it holds categories."""
    kind = pd.api.types.infer_dtype(cells, skipna=True)
    if kind.startswith(("date", "time", "period", "complex")):
        raise DataError(f"{name} holds {kind} values. Give numbers or categories.")
    if kind in ("categorical", "boolean"):
        return None
    numbers = pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan)
    if kind not in ("floating", "integer", "mixed-integer-float", "decimal", "empty"):
        words = cells[np.isnan(numbers)].dropna().astype(str).str.strip()
        words = words[words != ""]
        if len(words) >= np.isfinite(numbers).sum() or not words.str.fullmatch(BOUND_OR_RANGE).any():
            return None
        examples = ", ".join(f"“{word}”" for word in words.unique()[:5])
        notes.append(
            f"In {name}, {len(words)} of the cells are not numbers and count as missing: {examples}."
        )
    if (huge := abs(numbers) > LARGEST_NUMBER).any():
        raise DataError(f"{name} is infinite or too large in row {huge.argmax() + 1}.")
    return numbers


def _column(
    name: str, unit: str, cells: pd.Series, solved: np.ndarray, notes: list[str]
) -> tuple[Input, np.ndarray] | None:
    source = Input(name, unit)
    values = _numbers(cells, name, notes)
    if values is None:
        categories, commonest = _categories(name, cells[solved], notes)
        if len(categories) > max(20, 0.9 * solved.sum()):
            notes.append(f"{name} is different in nearly every run, like an identifier, and was set aside.")
            return None
        if len(categories) > MOST_CATEGORIES:
            raise DataError(f"{name} has {len(categories)} categories; the limit is {MOST_CATEGORIES}.")
        source = Input(name, unit, categories, typical=commonest)
        values = category_codes(cells.tolist(), source)
    known = np.sort(values[solved & ~np.isnan(values)]).tolist()
    if not known:
        notes.append(f"{name} has no values and was set aside.")
        return None
    if missing := solved.sum() - len(known):
        notes.append(f"{name} is missing in {missing} of the runs.")
    typical = source.typical or known[len(known) // 2]
    return replace(source, low=known[0], high=known[-1], typical=typical), values


def _categories(name: str, cells: pd.Series, notes: list[str]) -> tuple[tuple[str, ...], str]:
    """Each category in its commonest spelling, and the commonest category."""
    spellings: dict[str, list[object]] = {}
    for cell, _ in Counter(cells.dropna().tolist()).most_common():
        if key := category_key(cell):
            spellings.setdefault(key, []).append(cell)
    for first, *others in spellings.values():
        if others:
            listed = ", ".join(f"“{other}”" for other in others)
            notes.append(f"In {name}, {listed} and “{first}” count as one category.")
    names = [category_text(cells[0]) for cells in spellings.values()]
    return tuple(sorted(names)), names[0] if names else ""


def _with_levels(source: Input, values: np.ndarray) -> Input:
    """An input is gridded if it takes few values, and the designs come back to them."""
    known = values[~np.isnan(values)]
    count = level_counts(known[:, None])[0]
    if source.categories or count > min(MOST_LEVELS, len(known) / 2):
        return source
    _, first, runs = np.unique(replicate_groups(known[:, None]), return_index=True, return_counts=True)
    return replace(source, levels=tuple(known[first].tolist())) if np.median(runs) >= 2 else source


def _giveaways(inputs: list[Input], x: np.ndarray, y: np.ndarray, target: str, classes: bool) -> list[str]:
    if len(inputs) == 1:
        return []
    advice = "If it is a result of the runs, it should not be an input."
    if classes:
        removed = class_giveaways(x, y, np.array([bool(each.categories) for each in inputs]))
        return [
            f"{each.name} all but gives away {target}: alone it explains {share:.0%} of it. {advice}"
            for each, share in zip(inputs, removed, strict=True)
            if share > (0.9 if len(y) >= 30 else 1)
        ]
    centred = np.nan_to_num(x - np.nanmean(x, axis=0))
    correlations = (centred / centred.std(axis=0)).T @ ((y - y.mean()) / y.std()) / len(y)
    return [
        f"{each.name} all but gives away {target} (correlation {correlation:.3f}). {advice}"
        for each, correlation in zip(inputs, correlations, strict=True)
        if abs(correlation) > 0.99 and not each.categories and not each.levels
    ]


def _grouping(labels: pd.Series, notes: list[str]) -> Grouping:
    name, _ = split_unit("group" if labels.name is None else labels.name)
    source = Input(name, categories=_categories(name, labels, notes)[0])
    return Grouping(source, category_codes(labels.tolist(), source))


def _merge_groups(designs: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Runs belong together if they share a design or a label, also through other runs."""
    labelled = ~np.isnan(codes)
    size = 2 * len(designs)
    links = (designs[labelled], len(designs) + codes[labelled].astype(int))
    graph = coo_array((np.ones(labelled.sum()), links), shape=(size, size))
    groups = np.unique(connected_components(graph, directed=False)[1][designs], return_inverse=True)[1]
    check_group_count(int(groups.max()) + 1)
    return groups
