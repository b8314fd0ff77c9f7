"""A part's designs to and from CAD parameter files; the page and REST both go through here."""

from collections.abc import Mapping, Sequence
from typing import Any

from knowledge.assessment.findings import MOST_EXPLAINED, explained
from knowledge.assessment.known import known_of
from knowledge.assessment.reading import design_at, read_designs, stated
from knowledge.assessment.variables import Variable
from knowledge.assessment.verdicts import assess
from knowledge.designs import values_today
from products.downloads import Download
from products.errors import InputError
from products.exchange import SYSTEMS, NamedDesign, read_parameter_file, write_parameter_files
from products.models.parts import Part
from products.pooling import SOURCE
from products.reading.table import Column, listing, quote


def export_designs(part: Part, system: str, designs: Sequence[NamedDesign]) -> Download:
    """Each design is written whole, with the values that the studies held fixed."""
    known = known_of(part)
    if not designs:
        raise InputError("Choose at least one design.", "designs")
    columns = read_designs(known, [design.values for design in designs])
    whole = [NamedDesign(name, stated(design_at(columns, i))) for i, (name, _) in enumerate(designs)]
    if SOURCE in columns and (columns[SOURCE] == known.variables[SOURCE].default).all():
        for design in whole:
            del design.values[SOURCE]  # it is no property of the part
    if not any(design.values for design in whole):
        raise InputError("These designs have no values to export.", "designs")
    return write_parameter_files(SYSTEMS[system], part.name, _parameters(known.variables), whole)


def saved_designs(part: Part, ids: Sequence[int]) -> list[NamedDesign]:
    found = part.designs.in_bulk(ids)
    if absent := [each for each in ids if each not in found]:
        raise InputError(f"This part has no saved design {absent[0]}.", "saved")
    return [NamedDesign(found[each].name, values_today(found[each])) for each in ids]


def assess_file(part: Part, content: bytes, filename: str) -> dict[str, Any]:
    """{"system", "notes", "assessments"}, where each assessment also has the design's `name`."""
    known = known_of(part)
    if not known.variables:
        raise InputError("This part has no parameters yet. Upload a study first.", "file")
    # A CAD model keeps its names when a column is renamed, and what is passed over would count as studied.
    parameters = _parameters(known.variables | known.former_inputs)
    system, designs, notes = read_parameter_file(content, filename, parameters)
    designs = [NamedDesign(name, known.today(values)) for name, values in designs]
    try:
        columns = read_designs(known, [design.values for design in designs])
    except InputError as error:
        place = (error.field or "").split(".")
        whose = f"{quote(designs[int(place[1])].name)}: " if place[1:] else ""
        raise InputError(f"{whose}{error}", "file") from None
    given = {name for design in designs for name in design.values}
    held = [name for name, each in known.variables.items() if each.default is not None and name != SOURCE]
    if absent := [name for name in held if name not in given]:
        notes.append(f"The file does not give {listing(absent)}: taken as studied.")
    assessments = assess(known, columns, len(designs))
    if len(designs) <= MOST_EXPLAINED:
        records = explained(assessments)
    else:
        notes.append(f"Findings are given for up to {MOST_EXPLAINED:,} designs a file.")
        records = [
            record | {"design": stated(design_at(columns, index))}
            for index, record in enumerate(assessments.records())
        ]
    named = [{"name": design.name} | record for design, record in zip(designs, records, strict=True)]
    return {"system": system, "notes": notes, "assessments": named}


def _parameters(variables: Mapping[str, Variable]) -> list[Column]:
    return [
        Column(name, each.unit, "number" if each.categories is None else "category")
        for name, each in variables.items()
    ]
