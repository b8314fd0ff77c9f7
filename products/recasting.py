"""Giving the columns of stored runs another role or kind. Each run keeps its id, and all that hangs on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import batched
from typing import Any

import pandas as pd

from products.errors import InputError
from products.fitting import differ_in_size, fit_columns, span_of
from products.models.studies import Run, Study
from products.originals import read_again
from products.pooling import BATCH, study_runs
from products.reading import Column
from products.reading.failures import lonely_zeros, suspected_values
from products.reading.words import says_failure, says_nothing
from products.units import to_unit

NO_RESULT, SUSPECTED = "no result", "suspected failure value"


@dataclass(frozen=True)
class Correction:
    """A column that was never imported gets its kind and its unit from the file, unless they are given."""

    old: Column
    new: Column

    @property
    def renames(self) -> bool:
        return self.new.name != self.old.name

    @property
    def rescales(self) -> bool:
        """Taking a unit away counts, since any other could be added next."""
        return differ_in_size(self.old.unit, self.new.unit) or bool(self.old.unit and not self.new.unit)

    @property
    def recasts(self) -> bool:
        return (self.new.role, self.new.kind) != (self.old.role, self.old.kind)

    def __str__(self) -> str:
        old, new = self.old, self.new
        role = {"input": "an input", "target": "a target", "ignored": "ignored"}
        changes = {
            f"is called {new.name}": self.renames,
            f"is {role[new.role]}, not {role[old.role]}": new.role != old.role,
            f"is a {new.kind}, not a {old.kind}": new.kind != old.kind and old.kind,
            (f"is in {new.unit}" if new.unit else "has no unit") + f", not {old.unit}" * bool(old.unit): (
                new.unit != old.unit
            ),
        }
        return f"{old.name} {'; it '.join(text for text, holds in changes.items() if holds)}."


def recast(studies: list[Study], corrections: Sequence[Correction], targets: set[str]) -> None:
    """Under the old names, which `targets` has too. The runs are saved, and the studies are left to be."""
    active = [study for study in studies if study.runs.filter(exclusion="").exists()]
    done: list[Study] = []
    for study in sorted(studies, key=lambda study: any(_needs_file(study, c, active) for c in corrections)):
        stored = study_runs(study, study.runs.all())
        withheld = dict(study.runs.exclude(withheld={}).values_list("id", "withheld"))
        unread = [each for each in corrections if _needs_file(study, each, active)]
        columns = _from_file(study, stored, unread, done) if unread else {}
        for each in corrections:
            name = each.old.name
            if name in study.columns and name not in columns:
                columns[name] = _from_runs(study, each, stored[name], withheld)
            elif name in columns:
                study.conditions.pop(name, None)
            elif name in study.conditions:
                _recast_condition(study, each)
            elif each.new.role == "input":
                study.notes.append(f"{each.new.name} is not stated for this study, and counts as not known.")
        if columns:
            _rewrite(study, pd.DataFrame(columns), targets)
        done.append(study)


def _needs_file(study: Study, correction: Correction, active: list[Study]) -> bool:
    old, new = correction.old, correction.new
    if old.name in study.columns:
        return (old.kind, new.kind) == ("category", "number")
    # One file may have been imported once for each of its targets, and its results must count only once.
    twins = [other for other in active if other.digest == study.digest and old.name in other.columns]
    unstated = study.conditions.get(old.name) is None
    return old.role == "ignored" and unstated and not (twins and new.role == "target")


def _from_file(
    study: Study, stored: pd.DataFrame, corrections: list[Correction], done: list[Study]
) -> dict[str, pd.Series]:
    # A workbook's 12% is read by the unit: that of the stored values, or the one given to a new column.
    wanted = [Column(c.old.name, (c.old if c.old.kind else c.new).unit, c.new.kind) for c in corrections]
    table = read_again(study, stored, wanted)
    headed = {column.name: column.unit for column in table.columns}
    known = {c.old.name: replace(c.old, kind=c.new.kind, role="input") for c in corrections if c.new.kind}
    fit_columns(study.part, table, known, done)
    study.notes += table.notes
    for each in corrections:
        if each.old.name in table.frame:
            found = known[each.old.name]
            if found.name in stored:
                _check_numbers(
                    study, stored[found.name], table.frame[found.name], headed[found.name], found.unit
                )
            each.new.kind, each.old.unit = found.kind, found.unit
            each.new.unit = each.new.unit or found.unit
    return dict(table.frame.items())


def _check_numbers(study: Study, texts: pd.Series, numbers: pd.Series, headed: str, unit: str) -> None:
    """Of categories that become numbers. The import may have been told that the file's unit is wrong."""
    for word in texts[numbers.isna()].dropna().unique():
        if not says_nothing(word) and not says_failure(word):
            raise InputError(f"{texts.name} is “{word}” in {study.name}, which is not a number.", "columns")
    shown = pd.to_numeric(texts, errors="coerce")
    if differ_in_size(headed, unit) and (abs(shown - numbers) > 1e-9 * abs(numbers)).any():
        raise InputError(
            f"{texts.name} is headed {headed} in the file of {study.name}, but its runs are said to be in "
            f"{unit}. Exclude all its runs, and upload it again.",
            "columns",
        )


def _from_runs(
    study: Study, correction: Correction, values: pd.Series, withheld: dict[int, dict[str, float]]
) -> pd.Series:
    name, kinds = correction.old.name, (correction.old.kind, correction.new.kind)
    if kinds == ("category", "number"):
        raise InputError(
            f"The file of {study.name} has no column {name} to read the numbers from.", "columns"
        )
    if kinds != ("number", "category") or correction.new.role != "target":  # or -999 would be a class
        values = values.fillna({run: held[name] for run, held in withheld.items() if name in held})
    return values.map(_text, "ignore").astype(object) if kinds == ("number", "category") else values


def _text(number: float) -> str:
    return f"{number + 0.0:.15g}"


def _recast_condition(study: Study, correction: Correction) -> None:
    name, new = correction.old.name, correction.new
    held = study.conditions[name]
    if new.role == "target":
        if study.conditions.pop(name) is not None:
            raise InputError(f"{name} was held fixed in {study.name}, so it cannot be a target.", "columns")
    elif held is not None and new.kind != correction.old.kind:
        try:
            study.conditions[name] = (
                _text(held) if new.kind == "category" else to_unit(held, correction.old.unit)
            )
        except InputError as error:
            raise InputError(f"{name} was held at {held} in {study.name}: {error}", "columns") from None


def _rewrite(study: Study, columns: pd.DataFrame, targets: set[str]) -> None:
    """As at an import, a result is withheld if its run has failed or it looks like a mark of failure.

    The file's flags are not at hand here, so a 0 far from all other results is doubted without one.
    """
    marks = study.runs.filter(failed=True).exclude(remark=NO_RESULT).values_list("id", "remark")
    failed = columns.index.isin([run for run, remark in marks if not says_nothing(remark)])
    suspected = columns.index.isin(list(study.runs.exclude(withheld={}).values_list("id", flat=True)))
    withheld: dict[int, dict[str, float]] = {}
    for name in targets.intersection(columns):
        values, doubted = columns[name], failed
        if values.dtype != object:
            zeros = (suspected & (values == 0)) | lonely_zeros(values.to_numpy())
            doubted = failed | values.isin(suspected_values(values.to_numpy())) | zeros
            for run, value in values[doubted].dropna().items():
                withheld.setdefault(run, {})[name] = value
        columns[name] = values.mask(doubted)
    study.columns += [name for name in columns if name not in study.columns]
    study.spans |= {name: span_of(values) for name, values in columns.items()}
    cells = columns.astype(object).where(columns.notna(), None)
    for ids in batched(columns.index.tolist(), BATCH, strict=False):
        new = cells.loc[list(ids)].to_dict("index")
        runs = Run.objects.in_bulk(ids).values()
        changed = [run for run in runs if _update(run, study, new[run.pk], withheld.get(run.pk, {}), targets)]
        fields = ["values", "withheld", "failed", "remark"]
        Run.objects.bulk_create(changed, update_conflicts=True, unique_fields=["id"], update_fields=fields)


def _update(
    run: Run, study: Study, cells: dict[str, Any], withheld: dict[str, float], targets: set[str]
) -> bool:
    before = run.values, run.withheld, run.failed
    values = dict(zip(study.columns, run.values, strict=False)) | cells
    run.values = [values[name] for name in study.columns]
    run.withheld = {name: value for name, value in run.withheld.items() if name not in cells} | withheld
    if results := [values[name] for name in targets if name in values]:
        run.failed = all(result is None for result in results)
        run.remark = (run.remark or (SUSPECTED if run.withheld else NO_RESULT)) if run.failed else ""
    return (run.values, run.withheld, run.failed) != before
