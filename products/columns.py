"""Correcting a part's parameters and studies. `knowledge.corrections` sees to what rests on them."""

from collections.abc import Mapping, Sequence

from products.conditions import levels_of
from products.errors import InputError
from products.features import link_parameters
from products.fitting import CONVERTED, columns_of, needs_converting, rekeyed, renames_of, size_of
from products.models.parts import Parameter, Part
from products.models.studies import Run, Study
from products.pooling import SOURCE
from products.reading import Column, Edit
from products.reading.choices import checked_edit, find_column, same_name
from products.reading.words import tidy
from products.recasting import Correction, recast


def plan_corrections(part: Part, edits: Mapping[str, Edit]) -> list[Correction]:
    """The edits, by today's names, that would change something."""
    columns, planned = columns_of(part), {}
    for label, edit in edits.items():
        name = find_column(label, list(columns), "columns")[0]
        if name in planned:
            raise InputError(f"{name} is given twice.", "columns")
        planned[name] = Correction(columns[name], _edited(columns[name], checked_edit(name, edit)))
    corrections = [each for each in planned.values() if each.new != each.old]
    _check_names(corrections, {name: name for name in columns} | renames_of(part))
    roles = {(planned[name].new if name in planned else old).role for name, old in columns.items()}
    if corrections and not {"input", "target"} <= roles:
        raise InputError("The part needs at least one input and one target.", "columns")
    return corrections


def _edited(old: Column, edit: Edit) -> Column:
    name, unit = old.name if edit.name is None else edit.name, old.unit if edit.unit is None else edit.unit
    new = Column(tidy(name), tidy(unit), edit.kind or old.kind, edit.role or old.role)
    if not new.name:
        raise InputError(f"{old.name} needs a name.", "columns")
    if new != old and new.role == old.role == "ignored":
        raise InputError(f"{old.name} is ignored. To change it, make it an input or a target.", "columns")
    return new


def _check_names(corrections: list[Correction], owners: dict[str, str]) -> None:
    """No name ever passes to another column: files, programs and saved designs still use it for the first."""
    for each in corrections:
        old, new = each.old.name, each.new.name
        others = [name for name, owner in owners.items() if owner != old]
        if new == SOURCE:
            raise InputError(f"The name “{SOURCE}” is reserved. Give {old} another.", "columns")
        if each.renames and (taken := same_name(new, others)):
            raise InputError(f"{old} cannot be called {new}: {taken} is or was another column.", "columns")
        owners[new] = old


def apply_corrections(part: Part, corrections: Sequence[Correction]) -> None:
    """Call it in a transaction that has locked the part."""
    studies = list(part.studies.all())
    if recasts := [each for each in corrections if each.recasts]:
        columns = columns_of(part) | {each.old.name: each.new for each in recasts}
        recast(studies, recasts, {name for name, column in columns.items() if column.role == "target"})
    for each in corrections:
        _check_values(each, studies)
        _check_conversions(each, studies, renames_of(part))
        _save_parameter(part, each)
    renames = {each.old.name: each.new.name for each in corrections}
    for study in studies:
        study.columns = [renames.get(name, name) for name in study.columns]
        study.ignored = [name for name in study.ignored if name not in renames]
        study.spans, study.conditions = rekeyed(study.spans, renames), rekeyed(study.conditions, renames)
        study.save()
    for run in Run.objects.filter(study__part=part).exclude(withheld={}).only("withheld"):
        if (withheld := rekeyed(run.withheld, renames)) != run.withheld:
            Run.objects.filter(pk=run.pk).update(withheld=withheld)
    link_parameters(part)


def _check_values(correction: Correction, studies: list[Study]) -> None:
    old, new = correction.old, correction.new
    spans = {study: span for study in studies if (span := levels_of(old.name, [study]))}
    if not spans and correction.recasts and new.role != "ignored":
        raise InputError(f"No run has a value for {old.name}, so it can only be ignored.", "columns")
    if spans and correction.rescales and new.kind == "number":
        sizes = {study: size_of(span) for study, span in spans.items()}
        ends = min(sizes, key=sizes.__getitem__), max(sizes, key=sizes.__getitem__)
        for right, wrong in (ends, ends[::-1]):
            if needs_converting(sizes[right], old.unit, new.unit, sizes[wrong]):
                raise InputError(
                    f"{old.name} reaches {sizes[wrong]:g} in {wrong.name} but {sizes[right]:g} in "
                    f"{right.name}, so only the first seems to be in {new.unit}, and a correction holds for "
                    f"all studies. Exclude all runs of {wrong.name}, and upload it again in its unit.",
                    "columns",
                )


def _check_conversions(correction: Correction, studies: list[Study], renames: dict[str, str]) -> None:
    """A study that came in another unit was right, and is right only in the unit that it was converted to."""
    old = correction.old
    for study in studies if correction.rescales else []:
        converted = [note.partition(CONVERTED)[0] for note in study.notes if CONVERTED in note]
        if old.name in [renames.get(name, name) for name in converted]:
            raise InputError(
                f"{old.name} was converted to {old.unit} in {study.name}, and a correction holds for all "
                "studies. Exclude all runs of those that are wrong, and upload them again in their unit.",
                "columns",
            )


def _save_parameter(part: Part, correction: Correction) -> None:
    old, new = correction.old, correction.new
    parameter = Parameter.objects.filter(part=part, name=old.name).first() or Parameter(part=part)
    parameter.name, parameter.role, parameter.unit, parameter.kind = new.name, new.role, new.unit, new.kind
    parameter.former_names = [name for name in [*parameter.former_names, old.name] if name != new.name]
    parameter.former_units += [old.unit] * correction.rescales
    parameter.save()
