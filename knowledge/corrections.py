"""Correcting a column's name, role, unit or kind after the import; pages and REST both write through here.

What rests on the column follows a new name. Whatever a new role, unit or kind would leave in doubt, such as
a limit that may be meant in either unit, refuses the correction: nothing is guessed, and nothing dropped.
"""

from collections.abc import Iterator, Mapping, Sequence

from django.db import transaction

from knowledge import releases
from knowledge.assessment.known import Known
from knowledge.formulas import LONGEST, mentioned, renamed
from knowledge.models.jobs import Job
from knowledge.models.limits import Derived, Rule
from knowledge.models.plans import PlannedRun
from knowledge.models.releases import Metamodel
from knowledge.models.signals import SignalSetup
from knowledge.planning.planned import pending_runs
from knowledge.preparing import preparation_of
from metamodels.inputs import split_unit
from products.changes import record, runs_changed
from products.columns import apply_corrections, plan_corrections
from products.errors import InputError
from products.features import scale
from products.fitting import differ_in_size, rekeyed
from products.models.changes import Change
from products.models.parts import Parameter, Part
from products.reading import Edit
from products.recasting import Correction
from slassy.accounts.models import User


@transaction.atomic
def correct_columns(part: Part, user: User | None, edits: Mapping[str, Edit]) -> list[str]:
    """All or nothing; says what has changed. A new unit relabels the runs' numbers, and converts none."""
    part.lock()
    if not (corrections := plan_corrections(part, edits)):
        return []
    known = Known(part)
    formulas: list[Derived | Rule] = [*part.derived.all(), *part.rules.all()]
    for each in corrections:
        if obstacle := next(_obstacles(part, known, formulas, each), None):
            raise InputError(obstacle, "columns")
    _follow_in_formulas(formulas, list(known.names), corrections)
    apply_corrections(part, corrections)
    _follow_in_plans(part, corrections)
    _follow_in_cuts(part, corrections)
    Job.objects.filter(part=part, analysis="correlations").delete()  # worked out again when asked for
    said = [str(each) for each in corrections]
    record(part, user, Change.Subject.COLUMNS, text := f"Corrected the columns: {' '.join(said)}")
    outdated = Metamodel.objects.filter(target__part=part)
    if not any("input" in (each.old.role, each.new.role) for each in corrections):
        outdated = outdated.filter(target__name__in=[each.new.name for each in corrections])
    releases.withdraw(outdated, text)
    runs_changed.send(Part, part=part, user=user)
    return said


def _obstacles(part: Part, known: Known, formulas: list[Derived | Rule], each: Correction) -> Iterator[str]:
    old, new = each.old, each.new
    uses = {name: row.formula for row in formulas for name in mentioned(row.formula, known.names)}
    if (each.renames or old.role == "ignored") and _is_taken(part, new.name, uses):
        yield f"The name {new.name} is taken: formulas or recordings use it for something else."
    parameter = part.parameters.filter(name=old.name).first()
    if parameter is None:
        return
    dimension = known.shape.dimensions.get(old.name) if known.shape and parameter.feature else None
    corrected = Parameter(role=new.role, kind=new.kind, unit=new.unit)
    if dimension and (each.renames or not scale(corrected, dimension)):
        yield (
            f"{old.name} is a dimension of the part's geometry. It keeps its name, and stays an input that "
            f"can be given in {dimension.unit or 'plain numbers'}. Its meaning is in the part's settings."
        )
    was = known.variables[old.name].unit if old.name in known.variables else old.unit
    rescales = each.rescales or differ_in_size(was, new.unit)
    if not (rescales or each.recasts):
        return
    doubt = f", which may be meant in {' or in '.join(filter(None, [old.unit or was, new.unit]))}" * rescales
    again = ", and set it again afterwards." if new.role == old.role else "."
    if hasattr(parameter, "limit"):
        yield f"{old.name} has a limit{doubt}. Remove it under “Limits and rules” first{again}"
    if old.name in uses:
        yield f"{old.name} is used in {uses[old.name]}{doubt}. Remove that formula first{again}"
    if hasattr(parameter, "field"):
        yield f"{old.name} is the maximum of the field {parameter.field.name}. Remove that field first."
    preparation = preparation_of(part)
    if old.name in preparation.cuts:
        yield f"{old.name} has a cut{doubt}. Remove it under “Groups, classes and filters” first{again}"
    if preparation.group == parameter and new.role != old.role:
        yield f"The runs are grouped by {old.name}. Change that under “Groups, classes and filters” first."
    if new.kind != old.kind and any(old.name in run.design for run in pending_runs(part)):
        yield f"Planned runs have {old.name} as a {old.kind}. Do or remove them first."


def _is_taken(part: Part, name: str, uses: Mapping[str, str]) -> bool:
    """A dimension's name is free, unless a formula uses it: that is how a column joins the geometry."""
    labels = SignalSetup.objects.filter(part=part).values_list("labels", flat=True).first() or []
    signals = {split_unit(label)[0] for label in labels}
    return name in uses or name in signals or part.derived.filter(name=name).exists()


def _follow_in_formulas(
    rows: list[Derived | Rule], names: list[str], corrections: Sequence[Correction]
) -> None:
    renames = {each.old.name: each.new.name for each in corrections}
    after = [name for name in names if name not in renames]
    after += [each.new.name for each in corrections if each.new.role == "input"]
    for row in rows:
        text = renamed(row.formula, names, renames)
        # A name such as `pi` would take over what the formula says elsewhere.
        if mentioned(text, after) != [renames.get(name, name) for name in mentioned(row.formula, names)]:
            raise InputError(f"With these names, {row.formula} would mean something else.", "columns")
        if len(text) > LONGEST:
            raise InputError(f"With these names, {row.formula} would be too long.", "columns")
        row.formula = text
        row.save(update_fields=["formula"])


def _follow_in_plans(part: Part, corrections: Sequence[Correction]) -> None:
    by_name = {each.old.name: each for each in corrections}

    def followed(values: list[list]) -> Iterator[list]:
        for name, unit, value in values:
            if (each := by_name.get(name)) is None:
                yield [name, unit, value]
            elif each.new.role == "input":
                yield [each.new.name, each.new.unit if unit == each.old.unit else unit, value]

    planned = [run for run in part.planned_runs.all() if by_name.keys() & run.design.keys()]
    for run in planned:
        run.values = list(followed(run.values))
    PlannedRun.objects.bulk_update(planned, ["values"], batch_size=500)


def _follow_in_cuts(part: Part, corrections: Sequence[Correction]) -> None:
    if (preparation := preparation_of(part)).cuts:
        preparation.cuts = rekeyed(preparation.cuts, {each.old.name: each.new.name for each in corrections})
        preparation.save(update_fields=["cuts"])
