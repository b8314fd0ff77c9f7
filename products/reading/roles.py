"""Suggest which columns are inputs and which are results.

Nearly every study lists its inputs first, so the task is to find where the results begin. Each column
gives some evidence, by its name and by its values, and the split that agrees best with all of it wins.
"""

from collections.abc import Mapping

import pandas as pd

from products.reading.bookkeeping import is_circumstance, why_bookkeeping
from products.reading.evidence import FIRM, by_name, is_levelled, weigh
from products.reading.fields import Field
from products.reading.restating import restated
from products.reading.table import ANOTHER_RESULT, GROUP, Column, Table, listing

SAMPLE_RUNS = 3000


def assign_roles(
    table: Table, fields: list[Field], chosen: Mapping[str, str], closed: set[str], measured: list[str]
) -> None:
    """Give every column a role.

    The `chosen` roles stand, no further column gets a role in `closed`, and what earlier studies
    `measured` is a result here too.
    """
    frame = table.frame
    if len(frame) > SAMPLE_RUNS:
        frame = frame.sample(SAMPLE_RUNS, random_state=0).sort_index()
    leading = len(fields) > 2
    for column, source in zip(table.columns, fields, strict=True):
        if chosen.get(column.name, "ignored") == "ignored":
            values = table.frame[column.name]
            found = why_bookkeeping(column, values, leading, source.named, len(fields) > 3)
            column.reason = column.reason or found or source.aside
        leading = leading and bool(column.reason)
    free = [column for column in table.columns if not column.reason]
    known = {source.name: source.role for source in fields if source.role}
    known |= {name: "target" for name in measured if name in frame}
    known |= {name: role for name, role in chosen.items() if role != "ignored"}
    circumstances = [c for c in free if c.name not in known and is_circumstance(c, frame[c.name])]
    while len(free) > 2 and free[-1] in circumstances:  # noted after the results, they were not planned
        free.pop().reason = "bookkeeping"
    known |= {column.name: "input" for column in circumstances}
    awaited = [] if "target" in known.values() else _awaited_results(table.columns, frame)
    for column in awaited:
        column.reason = ""
    results = {c.name for c in awaited} or _find_results(frame, free, known)
    for column in table.columns:
        suggestion = "target" if column.name in results else "input"
        if column.name in chosen:
            column.role = chosen[column.name]
        elif column.reason or suggestion in closed:
            column.reason = column.reason or (ANOTHER_RESULT if suggestion == "target" else "not chosen")
        elif (
            suggestion == "target"
            and len(results) > 1
            and not awaited
            and table.frame[column.name].nunique() < 2
        ):
            column.reason = "does not vary"
        else:
            column.role = suggestion
    inputs = [column for column in table.columns if column.role == "input"]
    if "input" not in closed:
        _set_aside(inputs, restated(frame, inputs), chosen)
    _explain_ignored(table, frame, results)
    aside = [f"{c.name} ({c.reason})" for c in table.columns if c.reason not in ("", "not chosen", GROUP)]
    if aside:
        table.notes.append(f"Not used: {listing(aside, 12)}.")


def _awaited_results(columns: list[Column], frame: pd.DataFrame) -> list[Column]:
    """The empty columns that end a plan whose runs have not been made yet."""
    filled = [column for column in columns if not column.reason]
    if not filled or not all(is_levelled(frame[c.name]) and by_name(c) <= 0 for c in filled):
        return []
    return [column for column in columns[columns.index(filled[-1]) :] if column.reason == "empty"]


def _explain_ignored(table: Table, frame: pd.DataFrame, results: set[str]) -> None:
    """A suggestion that the user has confirmed keeps its reason."""
    unexplained = [c for c in table.columns if c.role == "ignored" and not c.reason and c.name not in results]
    if unexplained:
        reasons = restated(frame, [c for c in table.columns if c.role == "input" or c in unexplained])
        for column in unexplained:
            column.reason = reasons.get(column.name, "")


def _set_aside(inputs: list[Column], reasons: dict[str, str], chosen: Mapping[str, str]) -> None:
    for column in inputs:
        if column.name in reasons and column.name not in chosen:
            column.role, column.reason = "ignored", reasons[column.name]


def _find_results(frame: pd.DataFrame, columns: list[Column], known: Mapping[str, str]) -> set[str]:
    targets = {column.name for column in columns if known.get(column.name) == "target"}
    if len(columns) < 2:
        return targets
    if _results_come_first(frame, columns, targets):
        columns = columns[::-1]
    names = [column.name for column in columns]
    evidence = weigh(frame, columns)
    evidence[[known.get(name) == "input" for name in names]] = -FIRM
    unsettled = [name for name in names if known.get(name) != "input"]
    # There is a result, even where nothing looks like one.
    sure = targets or {name for name in unsettled[-1:] if evidence[names.index(name)] > -FIRM}
    sure = sure or set([name for name in unsettled if evidence[names.index(name)] > 0][-1:] or unsettled[-1:])
    sure |= _absent_together(frame, names, sure) & set(unsettled)
    latest = min(map(names.index, sure), default=len(names))
    split = max(range(min(1, latest), latest + 1), key=lambda i: (evidence[i:latest].sum(), i))
    # A factor of the plan stays an input even where it was added to the right of the results.
    return sure | {
        name for name, weight in zip(names[split:], evidence[split:], strict=True) if weight > -FIRM
    }


def _absent_together(frame: pd.DataFrame, names: list[str], results: set[str]) -> set[str]:
    """A failed run still has its inputs, so what it lacks, and no other run does, is a result."""
    absent = frame[names].isna()
    failed = absent[list(results)].all(axis=1)
    twins = {name for name in names if absent[name].equals(failed)}
    return twins if failed.any() and results and names[0] not in twins else set()


def _results_come_first(frame: pd.DataFrame, columns: list[Column], targets: set[str]) -> bool:
    first, last = columns[0], columns[-1]
    if last.name in targets or first.name in targets:
        return last.name not in targets
    if by_name(first) > 0 > by_name(last):
        return True
    if by_name(first) < 0 or by_name(last) > 0 or first.kind != "number" or is_levelled(frame[first.name]):
        return False
    graded = last.kind == "number" and (last.unit or frame[last.name].nunique() > 2)
    if not is_levelled(frame[last.name]) or not (graded or by_name(last)):
        return False
    levelled = [is_levelled(frame[column.name]) for column in columns]
    named = {plain for column, plain in zip(columns, levelled, strict=True) if by_name(column) > 0}
    if levelled == sorted(levelled) and sum(levelled) > 2 and named == {False}:
        return True
    evidence = weigh(frame, columns[::-1])
    return bool(evidence[-1] > 1 and (evidence <= -FIRM).sum() >= 2)
