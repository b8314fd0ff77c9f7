"""The one path from designs to verdicts. It takes columns, so one design and 100,000 go the same way."""

import math
import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from knowledge.assessment.known import Known
from knowledge.assessment.reading import Design, repeated
from knowledge.assessment.targets import Columns, Target
from knowledge.assessment.variables import Value
from knowledge.models.designs import Verdict
from knowledge.models.limits import Severity
from products.geometry.batch import buildable

VERDICTS = Verdict.values
PASS, MARGINAL, UNKNOWN, FAIL = range(4)
THREADS = min(os.process_cpu_count() or 1, 4)  # for one batch; more would mostly wait for the interpreter


@dataclass(frozen=True)
class Estimate:
    """One target, for each design. `verdict` holds positions in VERDICTS."""

    target: Target
    value: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    inside: np.ndarray
    trusted: np.ndarray  # inside, by a metamodel with skill, and of the kind that the limit bounds
    verdict: np.ndarray


@dataclass(frozen=True)
class Assessments:
    known: Known
    designs: Columns
    estimates: dict[str, Estimate]
    derived: Columns
    rules: list[np.ndarray]  # for each of `known.rules`: 1 where it holds, 0 where broken, NaN where unknown
    buildable: np.ndarray
    verdict: np.ndarray

    def records(self) -> list[dict[str, Any]]:
        """As REST gives them."""
        records: list[dict[str, Any]] = [
            {"verdict": VERDICTS[code], "targets": {}} for code in self.verdict.tolist()
        ]
        for name, each in self.estimates.items():
            unit, limited = each.target.unit, bool(each.target.limit)
            numbers = plain(each.value), plain(each.lower), plain(each.upper)
            rows = zip(records, *numbers, each.inside.tolist(), each.verdict.tolist(), strict=True)
            for record, value, lower, upper, inside, code in rows:
                record["targets"][name] = {
                    "value": value,
                    "lower": lower,
                    "upper": upper,
                    "unit": unit,
                    "inside": inside,
                    "verdict": VERDICTS[code],
                    "limited": limited,
                }
            if each.target.classes:
                for record, chances in zip(records, self._probabilities(each), strict=True):
                    record["targets"][name] |= {"class": each.target.category, "probabilities": chances}
        return records

    def _probabilities(self, estimate: Estimate) -> list[dict[str, float | None]]:
        target, value = estimate.target, estimate.value
        if target.model and len(value) and len(target.classes) > 2:
            table = target.model.probabilities(as_studied_categories(target, self.designs)[0]).T + 0 * value
        else:
            table = np.array([value if name == target.category else 1 - value for name in target.classes])
        return [dict(zip(target.classes, row, strict=True)) for row in zip(*map(plain, table), strict=True)]


def plain(values: np.ndarray) -> list[float | None]:
    """For JSON, which has no NaN."""
    numbers = values.tolist()
    return numbers if math.isfinite(sum(numbers)) else [x if math.isfinite(x) else None for x in numbers]


def assess_one(known: Known, design: Design) -> Assessments:
    return assess(known, repeated(design, 1), 1)


def assess(known: Known, designs: Columns, count: int, targets: list[Target] | None = None) -> Assessments:
    """`targets` spares work: of those without limits, only these are estimated, and with no interval."""
    wanted = known.targets.values() if targets is None else dict.fromkeys([*known.limited, *targets])
    as_studied: dict[tuple[str, Value], np.ndarray] = {}
    estimates = {}
    with np.errstate(all="ignore"):
        for target in wanted:
            covered = np.ones(count, bool)
            for held in known.unrecorded[target.name].items():
                if held not in as_studied:
                    as_studied[held] = same(designs[held[0]], held[1])
                covered &= as_studied[held]
            estimates[target.name] = _estimate(
                target, designs, covered, targets is None or bool(target.limit)
            )

    derived, rules = _calculated(known, designs, count)
    possible = _buildable(known, designs, count)

    # A rule that holds casts no vote: only a limit can make a design pass.
    verdict = np.full(count, PASS if known.limited else UNKNOWN)
    for target in known.limited:
        np.maximum(verdict, estimates[target.name].verdict, out=verdict)
    for (rule, _), holds in zip(known.rules, rules, strict=True):
        if rule.severity == Severity.ERROR:
            np.maximum(verdict, np.where(holds == 1, PASS, np.where(holds == 0, FAIL, UNKNOWN)), out=verdict)
    verdict[~possible] = FAIL
    return Assessments(known, designs, estimates, derived, rules, possible, verdict)


def forbidden(known: Known, given: Columns, count: int) -> np.ndarray:
    """Which designs break a rule of error severity or cannot be built. Parameters may be absent."""
    absent = {name: each.fallback for name, each in known.variables.items() if name not in given}
    designs = repeated(absent, count) | given
    shaped = all(np.isfinite(designs[name]).all() for name in known.dimensions)
    refused = ~_buildable(known, designs, count) if shaped else np.zeros(count, bool)
    for (rule, _), holds in zip(known.rules, _calculated(known, designs, count)[1], strict=True):
        refused |= (holds == 0) & (rule.severity == Severity.ERROR)
    return refused


def _calculated(known: Known, designs: Columns, count: int) -> tuple[Columns, list[np.ndarray]]:
    values = dict(designs)
    for derived, calculation in known.derived:
        values[derived.name] = calculation(values, count)
    quantities = {derived.name: values[derived.name] for derived, _ in known.derived}
    return quantities, [calculation(values, count) for _, calculation in known.rules]


def _buildable(known: Known, designs: Columns, count: int) -> np.ndarray:
    if not (known.shape and known.dimensions and count):
        return np.ones(count, bool)
    return buildable(known.shape, {name: designs[name] * k for name, k in known.dimensions.items()})


def same(column: np.ndarray, value: Value) -> np.ndarray:
    if isinstance(value, str):
        return column == value
    return np.isnan(column) if value != value else np.abs(column - value) <= 1e-6 * abs(value)


def _estimate(target: Target, designs: Columns, covered: np.ndarray, intervals: bool) -> Estimate:
    verdict = np.full(len(covered), UNKNOWN)
    if target.model is None or not len(covered):
        nothing, nowhere = np.full(len(covered), np.nan), np.zeros(len(covered), bool)
        return Estimate(target, nothing, nothing, nothing, nowhere, nowhere, verdict)
    columns, strange = as_studied_categories(target, designs)
    prediction = target.model.evaluate(columns, intervals=intervals, threads=THREADS)
    value, lower, upper = prediction.value, prediction.lower, prediction.upper
    if strange is not None:
        value, lower, upper = (np.where(strange, np.nan, each) for each in (value, lower, upper))
    inside = prediction.inside & covered & np.isfinite(value + lower + upper)
    trusted = inside & (not target.misfit and target.skilled(columns, len(covered)))
    if target.limit:
        least, most = target.bounds
        verdict[trusted] = MARGINAL
        verdict[trusted & (lower >= least) & (upper <= most)] = PASS
        verdict[trusted & ((upper < least) | (lower > most))] = FAIL
    return Estimate(target, value, lower, upper, inside, trusted, verdict)


def as_studied_categories(target: Target, designs: Columns) -> tuple[Columns, np.ndarray | None]:
    """The model's columns, and where they had a category that only other targets' runs know."""
    assert target.model
    columns, strange = {name: designs[name] for name in target.seen if name in designs}, None
    for each in target.model.inputs:
        if each.categories and not set(columns[each.name].tolist()) <= set(each.categories):
            unseen = ~np.isin(columns[each.name], np.array(each.categories, object))
            columns[each.name] = np.where(unseen, each.typical, columns[each.name])
            strange = unseen if strange is None else strange | unseen
    return columns, strange
