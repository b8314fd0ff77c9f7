"""Adding a study to a part: read the file, fit it to the part's parameters, and store all or nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from django.db import transaction

from products.changes import record, runs_changed
from products.conditions import Question, open_questions, read_conditions
from products.errors import InputError
from products.features import link_parameters
from products.fitting import columns_of, expecting, fit_columns, follow_renames, renames_of, span_of
from products.models.changes import Change
from products.models.parts import Part
from products.models.studies import Draft, Study, Upload
from products.originals import digest_of
from products.pooling import SOURCE
from products.reading import Column, Edit, Table, read_table
from products.reading.grid import Progress
from products.reading.table import listing
from products.reading.words import tidy
from products.repeats import known_runs
from products.storing import store_runs
from slassy.accounts.models import User


@dataclass(frozen=True)
class Choices:
    """What the engineer says about a file. `read_table` explains the first six."""

    inputs: Sequence[str] = ()
    targets: Sequence[str] = ()
    group: str = ""
    sheet: str | None = None
    decimal: str | None = None
    edits: Mapping[str, Edit] = field(default_factory=dict)
    name: str = ""
    source: str = Study.Source.SIMULATION
    conditions: Mapping[str, object] | None = None  # held fixed in this study; None for "not known"
    earlier: Mapping[str, object] | None = None  # held fixed in the earlier studies that do not state them


@dataclass
class Plan:
    """A study that fits its part, and is not stored yet."""

    study: Study
    table: Table  # in the part's units and spelling
    parameters: dict[str, Column]  # the part's, once the study is added
    completed: list[Study]  # earlier studies that gain a fixed condition
    questions: list[Question]
    fresh: np.ndarray  # the runs that the part does not have yet


def add_study(
    part: Part,
    user: User | None,
    content: bytes,
    filename: str,
    *,
    draft: Draft | None = None,
    progress: Progress = lambda share: None,
    **options: Any,
) -> Study:
    """Import a file, with any of the `Choices`. A `draft` holds the same file, and is used up."""
    choices = Choices(**options)
    filename = tidy(filename) or "study"
    table = read_study(part, content, filename, choices, lambda share: progress(share / 2))
    with transaction.atomic():
        part.lock()
        plan = plan_study(part, table, content, filename, choices)
        if needed := [question for question in plan.questions if question.required]:
            raise _unanswered(needed)
        if draft and not Draft.objects.filter(pk=draft.pk).delete()[0]:
            raise InputError("This upload has already been imported or discarded.", "file")
        plan.study.upload = draft.upload if draft else Upload.store(filename, content)
        plan.study.uploaded_by = user
        _store(plan, lambda share: progress(0.5 + share / 2))
        record(part, user, Change.Subject.RUNS, f"Uploaded {plan.study.name} with {plan.fresh.sum():,} runs.")
        runs_changed.send(Study, part=part, user=user, study=plan.study, group=table.group)
    return plan.study


def read_study(
    part: Part, content: bytes, filename: str, choices: Choices, progress: Progress = lambda share: None
) -> Table:
    """Read a file as the part's earlier studies were read."""
    expected, renames = columns_of(part), renames_of(part)
    table = read_table(
        content,
        filename,
        inputs=choices.inputs,
        targets=choices.targets,
        group=choices.group,
        sheet=choices.sheet,
        decimal=choices.decimal,
        edits=choices.edits,
        expected=expecting(expected, renames),
        progress=progress,
    )
    follow_renames(table, renames)
    for column in table.columns:
        if column.name == table.group:  # only inputs and targets are stored
            column.role, column.reason = "input", ""
    before = {name for name, column in expected.items() if column.role == "ignored"}
    if again := [c.name for c in table.columns if c.role == "ignored" and not c.reason and c.name in before]:
        table.notes.append(f"Ignored, as in earlier studies: {listing(again, 12)}.")
    return table


def parameters_of(part: Part) -> dict[str, Column]:
    return {p.name: Column(p.name, p.unit, p.kind, p.role) for p in part.parameters.all()}


def plan_study(part: Part, read: Table, content: bytes, filename: str, choices: Choices) -> Plan:
    """Fit a table to the part, or say why it does not. Neither the table nor the part is changed."""
    _check_complete(read)
    used = [replace(column) for column in read.columns if column.role != "ignored"]
    withheld = {position: dict(values) for position, values in read.withheld.items()}
    frame = read.frame[[column.name for column in used]].copy(deep=False)
    table = replace(read, columns=used, frame=frame, notes=list(read.notes), withheld=withheld)
    studies, parameters = list(part.studies.all()), parameters_of(part)
    _check_related(table, parameters, studies)
    fit_columns(part, table, parameters, studies)
    study = Study(
        part=part,
        name=(tidy(choices.name) or filename + f" ({table.sheet})" * (len(table.sheets) > 1))[-255:],
        source=choices.source,
        digest=digest_of(content, table.sheet),
        decimal=choices.decimal or "",
        columns=list(frame),
        ignored=[
            c.name
            for c in read.columns
            if c.role == "ignored" and c.named and read.frame[c.name].nunique() > 1
        ],
        spans={name: span_of(frame[name]) for name in frame},
        conditions=read_conditions(choices.conditions or {}, parameters, studies, "conditions"),
        notes=table.notes,
    )
    if both := [name for name in study.conditions if name in study.columns]:
        raise InputError(
            f"{listing(both)} is a column of this study, so it needs no fixed value.", "conditions"
        )
    _check_corrected(part, parameters)
    if SOURCE in parameters:
        raise InputError(f"The name “{SOURCE}” is reserved. Give that column another.", "columns")
    active = [other for other in studies if other.runs.filter(exclusion="").exists()]
    fresh = ~known_runs(study, frame, table.names("target"), active)
    if not fresh.all():
        study.notes.append(
            f"{(~fresh).sum():,} runs are already in an earlier study, and are not added again."
        )
    completed = _complete(active, choices.earlier or {}, parameters)
    questions = open_questions(list(parameters.values()), study, active)
    return Plan(study, table, parameters, completed, questions, fresh)


def _check_complete(table: Table) -> None:
    targets = table.names("target")
    if not targets:
        raise InputError("No column is a target. Choose the results that are to be learnt.", "targets")
    if not table.names("input"):
        raise InputError("No column is an input. Choose the parameters that the study varied.", "inputs")
    if list(table.failures.values()).count("no result") == len(table.frame):
        raise InputError(f"No run has a result for {listing(targets)}.", "targets")


def _check_related(table: Table, parameters: dict[str, Column], studies: list[Study]) -> None:
    measured = {name for study in studies for name in study.columns}
    if studies and not measured & set(table.frame):
        raise InputError(
            f"No column matches this part's parameters, which are {listing(parameters, 12)}. "
            "Give the columns those names, or upload the study to a new part.",
            "columns",
        )


def _check_corrected(part: Part, names: Iterable[str]) -> None:
    """A study cannot bring back a name or a column that a correction has put aside."""
    columns, renames = columns_of(part), renames_of(part)
    for name in names:
        if name in renames:
            raise InputError(f"{name} is called {renames[name]} in this part. Use only that name.", "columns")
        if name in columns and columns[name].role == "ignored" and columns[name].kind:
            raise InputError(
                f"{name} is ignored in this part. Ignore it here too, or correct the part's columns first.",
                "columns",
            )


def _complete(
    studies: list[Study], given: Mapping[str, object], parameters: dict[str, Column]
) -> list[Study]:
    known = dict(parameters)
    values = read_conditions(given, known, studies, "earlier")
    if strangers := [name for name in values if name not in parameters]:
        raise InputError(f"{listing(strangers)} is not an input of this part or this study.", "earlier")
    completed = []
    for study in studies:
        stated = (*study.columns, *study.conditions)
        if added := {name: value for name, value in values.items() if name not in stated}:
            study.conditions |= added
            completed.append(study)
    return completed


def _unanswered(questions: list[Question]) -> InputError:
    name = "earlier" if all(question.earlier for question in questions) else "conditions"
    asked = " ".join(str(question) for question in questions if question.earlier == (name == "earlier"))
    return InputError(f"{asked} Other runs differ in it. Give a value, or “unknown”, under {name}.", name)


def _store(plan: Plan, progress: Progress) -> None:
    study, table = plan.study, plan.table
    stored = parameters_of(study.part)
    for name, parameter in plan.parameters.items():
        if name not in stored:
            study.part.parameters.create(
                name=name, unit=parameter.unit, kind=parameter.kind, role=parameter.role
            )
        elif parameter.unit != stored[name].unit:
            study.part.parameters.filter(name=name).update(unit=parameter.unit)
    Study.objects.bulk_update(plan.completed, ["conditions"])
    study.notes += [
        f"{question.parameter.name} is not stated for this study, and counts as not known."
        for question in plan.questions
        if not question.earlier
    ]
    study.save()
    link_parameters(study.part)
    store_runs(study, table, plan.fresh, progress)
