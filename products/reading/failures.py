"""Find the runs that failed, however the file marks them."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from products.reading.evidence import by_name, is_levelled
from products.reading.fields import Field
from products.reading.flags import Flag
from products.reading.table import Column, Edit, Table, listing, name_rows
from products.reading.words import NO, fold, says_failure, tidy

STATUS = re.compile(
    r"(?:(?:run|job|solver|design|sim\w*|exit)[ _]?)?(?:status|statut|state|termination)"
    r"|design flag|incl[ /]excl|(?:exit|return)[ _]?code"
)
SUCCESS = re.compile(
    r"converged|convergence|konvergiert|success(?:ful)?|succeeded|solved|completed|finished"
    r"|valid|gültig|activation|post process"
)
# In a remark, `failed` may be said of the specimen, but these words are said of the run.
_SOLVER_FAILED = re.compile(
    r"(?:\bno|not|non)[ _-]?converg|\bdiverged|\baborted|error termination|nicht konvergiert|abgebrochen"
)
RARE = 0.2  # a larger share of runs at 0 is what the process does, and no mishap
_NINES = re.compile(r"-?9{3,}(?:\.9+)?")


def judge_flags(table: Table, flags: Mapping[str, Flag]) -> tuple[list[str], dict[str, np.ndarray]]:
    """The flags that only say which runs gave no result, and for each flag the runs whose 0 is no result.

    A part that fails still has its measurements, whereas a run that fails has gaps or placeholders.
    """
    names = list(table.frame)
    measured = {
        column.name: table.frame[column.name].to_numpy()
        for column in table.columns
        if column.is_result and column.kind == "number" and _is_measured(table.frame[column.name])
    }
    if not measured:
        return [], {}
    blank = np.all([np.isnan(v) | np.isin(v, [0, *suspected_values(v)]) for v in measured.values()], axis=0)
    apart = [values == 0 for values in measured.values() if _stops_short_of_zero(values)]
    statuses, doubted = [], {}
    for name, (marked, worded) in flags.items():
        explained = np.any([zeros for zeros in apart if marked[zeros].all()], axis=0) & marked
        # Without a word, it may as well be a switch among the inputs, or tell of a crack and its length.
        follows = names.index(name) > min(map(names.index, measured))
        speaks = worded or (follows and explained.any() and by_name(Column(name)) == 0)
        if speaks and blank[marked].all() and blank[~marked].mean() < RARE:
            statuses.append(name)
            doubted[name] = marked
        elif worded:
            doubted[name] = explained
    return statuses, doubted


def _stops_short_of_zero(values: np.ndarray) -> bool:
    """A result that can be 0, as the height of wrinkles can, comes close to it in other runs."""
    lowest = np.unique(np.abs(values[(values != 0) & ~np.isnan(values)]))[:4]
    return bool(lowest[0] > lowest[-1] / 2 or lonely_zeros(values).any())


def _is_measured(values: pd.Series) -> bool:
    real = values[values != 0]
    return real.nunique() > 1 and not (is_levelled(real) and real.nunique() <= 5)


def mark_failures(
    table: Table, fields: list[Field], edits: Mapping[str, Edit], doubted: Mapping[str, np.ndarray]
) -> None:
    """Blank the targets of failed runs, and record and note each failure. `doubted` is from `judge_flags`."""
    frame, targets = table.frame, table.names("target")
    sources = {source.name: source for source in fields}
    said: dict[int, str] = {}
    for column in table.columns:
        if column.role == "ignored":
            said |= _failed_by_status(column, sources[column.name])
    frame.loc[list(said), targets] = np.nan
    for name, runs in doubted.items():
        for position in np.flatnonzero(runs).tolist():
            said.setdefault(position, f"{name}: {tidy(sources[name].cells[position]) or 'empty'}")
    unreal = np.any([_all_zero(table), *doubted.values()], axis=0)
    for column in table.columns:
        if column.role != "target" or column.kind != "number":
            continue
        values, cells = frame[column.name].to_numpy(), sources[column.name].cells
        for position in np.flatnonzero(np.isnan(values) & (cells != "")).tolist():
            said.setdefault(position, tidy(cells[position]))
        zeros = (values == 0) & unreal & (column.name not in doubted)
        hit = np.flatnonzero(np.isin(values, suspected_values(values)) | zeros)
        column.suspects = tuple(np.unique(values[hit]).tolist())
        if not edits.get(column.name, Edit()).keep_suspects:
            flags = [name for name, runs in doubted.items() if runs[hit].any()]
            said = _withhold(table, column, hit, flags) | said
    if not targets:
        return
    empty = frame[targets].isna()
    failed = empty.all(axis=1).to_numpy()
    table.failures = {i: said.get(i, "no result")[:200] for i in np.flatnonzero(failed).tolist()}
    if failed.any():
        count = f"{failed.sum():,} runs have" if failed.sum() > 1 else "1 run has"
        table.notes.append(f"{count} failed or no result: {name_rows(table.rows[failed])}.")
    if gaps := [f"{name} ({count:,})" for name, count in empty[~failed].sum().items() if count]:
        table.notes.append(f"Runs that lack one result are left out for it alone: {listing(gaps)}.")


def _withhold(table: Table, column: Column, hit: np.ndarray, flags: list[str]) -> dict[int, str]:
    """Take the suspected results out of a column. Returns what to say of their runs."""
    name = column.name
    suspects = dict(zip(hit.tolist(), table.frame[name].to_numpy()[hit].tolist(), strict=True))
    for position, value in suspects.items():
        table.withheld.setdefault(position, {})[name] = value
    if suspects:
        table.frame.loc[hit, name] = np.nan
        why = f"is marked by {listing(flags)}" if flags else "lies far from all other results"
        table.notes.append(
            f"{name}: {listing(f'{value:g}' for value in column.suspects)} in {name_rows(table.rows[hit])} "
            f"{why} and is a suspected failure. It is left out unless you keep it."
        )
    if (zeros := lonely_zeros(table.frame[name].to_numpy())).any():
        table.notes.append(
            f"{name}: 0 in {name_rows(table.rows[zeros])} lies far from all other results. "
            "It is kept, so exclude the run if it has failed."
        )
    return {position: f"suspected failure value {value:g}" for position, value in suspects.items()}


def _failed_by_status(column: Column, source: Field) -> dict[int, str]:
    name = fold(column.name).rstrip("?")
    is_status = STATUS.fullmatch(name) or SUCCESS.fullmatch(name)
    if not is_status and not (column.reason == "bookkeeping" and column.kind == "category"):
        return {}

    def is_failure(text: str) -> bool:
        if not is_status:
            return bool(_SOLVER_FAILED.match(fold(text).removeprefix("did ")))
        if name.endswith("code"):
            return bool(text) and not NO.fullmatch(text)
        return says_failure(text) or bool(SUCCESS.fullmatch(name) and NO.fullmatch(fold(text)))

    cells = source.cells.tolist()
    bad = set(filter(is_failure, set(cells)))
    return {i: f"{column.name}: {tidy(cell)}" for i, cell in enumerate(cells) if cell in bad}


def suspected_values(values: np.ndarray) -> tuple[float, ...]:
    """Values such as -1, -999, 999999 and 1e30 that stand apart from all real results."""
    levels = np.unique(values[~np.isnan(values)])
    ends = {*levels[:3].tolist(), *levels[-3:].tolist()}
    marks = [value for value in ends if value == -1 or _is_large_mark(value)]
    real = levels[~np.isin(levels, marks)]
    if len(real) < 3:
        return ()
    low, high = real[0], real[-1]

    def stands_apart(value: float) -> bool:
        if value < 0 <= low:  # the only negative result, unless the results simply count down to it
            return (
                value < -1 or low + 1 > 3 * np.median(np.diff(real)) or (low > 0 and bool((real % 1).any()))
            )
        factor = 2 if _NINES.fullmatch(f"{value:.15g}") else 100
        return value != -1 and abs(value) > factor * max(abs(low), abs(high))

    return tuple(sorted(value for value in marks if stands_apart(value)))


def lonely_zeros(values: np.ndarray) -> np.ndarray:
    """Some scripts write 0 for a failed run, but it is too often a real result to be left out unasked."""
    others = np.abs(values[(values != 0) & ~np.isnan(values)])
    apart = len(set(others[:1000])) > 4 and others.min() > others.max() / 4
    return (values == 0) & apart


def _all_zero(table: Table) -> np.ndarray:
    """The runs in which several results drop to 0 at once, and no input does, as a load might."""
    numbers = [column for column in table.columns if column.kind == "number"]
    results = table.frame[[column.name for column in numbers if column.is_result]].to_numpy()
    runs = (np.nan_to_num(results) == 0).all(axis=1) & (sum(map(lonely_zeros, results.T)) > 1)
    inputs = (table.frame[column.name] for column in numbers if column.role == "input")
    return runs & (
        0 < runs.mean() < RARE and not any(runs[values == 0].all() for values in inputs if not values.all())
    )


def _is_large_mark(value: float) -> bool:
    power_of_ten = abs(value) >= 1e6 and re.fullmatch(r"-?1\.0+e.*|-?9\.99+0*e.*", f"{value:.8e}")
    return bool(_NINES.fullmatch(f"{value:.15g}") or power_of_ten or abs(value) >= 1e30)
