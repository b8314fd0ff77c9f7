"""Adding a field to the runs of a study. Each run gains the field's maximum as a target."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from django.db import transaction
from django.db.models import Count, Max

from knowledge.fields.reading import Axis, File, Reading, check_size, read_fields
from knowledge.models.fields import Field, LocalMetamodel, RunField
from products.changes import record, runs_changed
from products.errors import InputError
from products.fitting import check_heading, renames_of
from products.models.changes import Change
from products.models.parts import Parameter, Part
from products.models.studies import Run, Study
from products.reading import Column
from products.reading.choices import same_name
from products.reading.table import listing
from products.reading.words import tidy
from products.units import convert, split_name
from slassy.accounts.models import User

TELLING_RUNS = 8  # fewer may share their maximum by chance
AGREEMENT = 0.01  # between a run's own result and its field's maximum, which a table may have rounded


def add_field(
    study: Study, user: User | None, files: Sequence[File], label: str, axes: Sequence[str] = ()
) -> Field:
    """All or nothing. A run that has this field already gets the new one in its place."""
    part, (name, unit) = study.part, split_name(tidy(label))
    named = [split_name(tidy(axis)) for axis in axes]
    if not 0 < len(name) <= 190 or any(len(each) > 50 for each in (unit, *(u for _, u in named))):
        raise InputError("A field needs a name of up to 190 characters, and a unit may have 50.", "name")
    if len(dict(named)) != len(named) or len(named) > 3:
        raise InputError("A field has up to three coordinates, each with its own name.", "axes")
    known = _known_field(part, name)
    readings = _with_axes(read_fields(files, tidy(label), axes), named, known)
    with transaction.atomic():
        part.lock()
        study.refresh_from_db()
        field = _known_field(part, name) or _new_field(part, name, readings[0])
        _check_unit(field.maximum, readings)
        _store(field, study, [_in_units_of(field, reading) for reading in readings])
        record(
            part, user, Change.Subject.RUNS, f"Added {field.name} to {len(readings):,} runs of {study.name}."
        )
        runs_changed.send(Study, part=part, user=user, study=None)
    return field


@transaction.atomic
def remove_field(field: Field, user: User | None) -> None:
    """The maximum stays, as a target like any other."""
    record(field.maximum.part, user, Change.Subject.RUNS, f"Removed the field {field.name}.")
    LocalMetamodel.objects.filter(snapshot__training__target=field.maximum).only("pk").delete()
    field.delete()


def _known_field(part: Part, name: str) -> Field | None:
    fields = {field.name: field for field in Field.objects.filter(maximum__part=part)}
    return fields.get(same_name(name, fields) or "")


def _new_field(part: Part, name: str, first: Reading) -> Field:
    wanted = same_name(f"{name}_max", part.parameters.values_list("name", flat=True)) or f"{name}_max"
    wanted = renames_of(part).get(wanted, wanted)
    defaults = {"unit": first.unit, "role": Parameter.Role.TARGET, "meaning": f"the maximum of {name}"[:200]}
    maximum = Parameter.objects.get_or_create(part=part, name=wanted, defaults=defaults)[0]
    if (maximum.role, maximum.kind) != (Parameter.Role.TARGET, Parameter.Kind.NUMBER) or hasattr(
        maximum, "field"
    ):
        raise InputError(
            f"The part uses the name {wanted} for something else than this field's maximum.", "name"
        )
    return Field.objects.create(maximum=maximum, name=name, axes=first.axes)


def _with_axes(readings: list[Reading], named: list[Axis], known: Field | None) -> list[Reading]:
    """Meshes always have x, y and z. A section or a curve keeps those that vary."""
    meshes = [reading.field.points for reading in readings if not reading.axes]
    if not meshes:
        return readings
    extents = np.max([np.ptp(points, axis=0) for points in meshes], axis=0)
    axes = named or (known.axes if known else [])
    kept = np.arange(3) if len(axes) == 3 else np.flatnonzero(extents > 1e-7 * extents.max())
    if axes and len(axes) != len(kept):
        raise InputError(
            f"The meshes extend in {len(kept)} directions, not in {listing(dict(axes))}.", "axes"
        )

    def flattened(reading: Reading) -> Reading:
        points, values = reading.field.points[:, kept], reading.field.values
        order = np.argsort(points[:, 0]) if len(kept) == 1 else slice(None)
        field = replace(reading.field, points=points[order], values=values[order])
        return replace(reading, field=field, axes=axes or [("xyz"[axis], "") for axis in kept])

    return [reading if reading.axes else flattened(reading) for reading in readings]


def _check_unit(maximum: Parameter, readings: list[Reading]) -> None:
    studies = list(maximum.part.studies.all())
    for unit in {reading.unit for reading in readings}:
        maxima = [reading.maximum for reading in readings if reading.unit == unit]
        check_heading(Column(maximum.name, unit), maximum.unit, maximum.former_units, maxima, studies)


def _in_units_of(field: Field, reading: Reading) -> Reading:
    given = {name.casefold(): (column, unit) for column, (name, unit) in enumerate(reading.axes)}
    if set(given) != {name.casefold() for name, _ in field.axes}:
        ours, theirs = listing(dict(field.axes)), listing(dict(reading.axes))
        raise InputError(f"{field.name} is given over {ours}, but run {reading.run} has {theirs}.", "axes")
    columns = [(*given[name.casefold()], unit) for name, unit in field.axes]
    points = np.column_stack([convert(reading.field.points[:, c], was, unit) for c, was, unit in columns])
    values = convert(reading.field.values, reading.unit, field.unit)
    converted = replace(reading.field, points=points.astype(np.float32), values=values.astype(np.float32))
    return replace(reading, field=converted, maximum=convert(reading.maximum, reading.unit, field.unit))


def _store(field: Field, study: Study, readings: list[Reading]) -> None:
    runs = {run.number: run for run in study.runs.all()}
    if strangers := sorted(reading.run for reading in readings if reading.run not in runs):
        raise InputError(
            f"{study.name} has no run {listing(strangers)}. Runs are numbered by their place in its file, "
            f"from {min(runs, default=1)} to {max(runs, default=1)}.",
            "files",
        )
    # What a failed run has left behind is no result.
    readings = [reading for reading in readings if not runs[reading.run].failed]
    if not readings:
        raise InputError("All these runs have failed.", "files")
    if len(readings) >= TELLING_RUNS and len({reading.maximum for reading in readings}) == 1:
        raise InputError(
            f"The maximum of {field.name} is {readings[0].maximum:.5g} in every run, and a field is learnt "
            "with its maximum. Export it so that the critical value is the largest: reverse the sign of a "
            "compressive force, or give the thinning in place of the thickness.",
            "files",
        )
    earlier = field.runs.filter(run__in=[runs[reading.run] for reading in readings])
    _write_maxima(field, study, runs, readings, set(earlier.values_list("run", flat=True)))
    earlier.only("pk").delete()
    for reading in readings:
        content, nodes = reading.field.to_bytes(), len(reading.field.values)
        RunField.objects.create(field=field, run=runs[reading.run], nodes=nodes, content=content)
    check_size(**field.runs.aggregate(runs=Count("pk"), nodes=Max("nodes")))


def _write_maxima(
    field: Field, study: Study, runs: dict[int, Run], readings: list[Reading], replaced: set[int]
) -> None:
    name = field.maximum.name
    if name not in study.columns:
        study.columns.append(name)
        for run in runs.values():
            run.values.append(None)
    column = study.columns.index(name)
    for reading in readings:
        run = runs[reading.run]
        stated = run.values[column]
        if stated is not None and abs(stated - reading.maximum) <= AGREEMENT * abs(reading.maximum):
            continue
        if stated is not None and run.pk not in replaced:
            raise InputError(
                f"Run {run.number} has {name} = {stated:.5g}, but its field's maximum is "
                f"{reading.maximum:.5g}. Are the files numbered as the runs are, and in the same unit?",
                "files",
            )
        run.values[column] = float(f"{reading.maximum:.8g}")
    maxima = [run.values[column] for run in runs.values() if run.values[column] is not None]
    study.spans[name] = sorted({min(maxima), max(maxima)})
    study.save(update_fields=["columns", "spans"])
    Run.objects.bulk_update(runs.values(), ["values"], batch_size=500)
