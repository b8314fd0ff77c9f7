"""Saving designs, and telling when what is known has changed their verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from rest_framework.request import Request

from knowledge.assessment.findings import INFO, assessment_of
from knowledge.assessment.known import Known, known_of
from knowledge.assessment.reading import read_design
from knowledge.assessment.reasons import pedigree
from knowledge.assessment.targets import Target
from knowledge.models.designs import Design, Verdict
from products.access import visible_parts
from products.errors import InputError
from products.features import features_of
from products.fitting import differ_in_size
from products.models.parts import Part
from slassy.accounts.models import User

RECORD_VERSION = 1
MOST_COMPARED = 6


@dataclass(frozen=True)
class Standing:
    """What a saved design's verdict would be today, and why."""

    verdict: str
    reasons: list[str]


def visible_designs(request: HttpRequest | Request) -> QuerySet[Design]:
    return Design.objects.filter(part__in=visible_parts(request)).select_related("part", "owner")


@transaction.atomic
def save_design(part: Part, user: User, name: str, design: Any, note: str = "") -> Design:
    part.lock()
    part.refresh_from_db()
    known = known_of(part)
    record: dict[str, Any] = record_of(known, design) | {"setting": _setting(part)}
    saved = part.designs.create(owner=user, name=name, note=note, verdict=record["verdict"], record=record)
    saved.metamodels.set(target.metamodel for target in known.targets.values() if target.metamodel)
    return saved


def record_of(known: Known, given: Any) -> dict[str, Any]:
    """An assessment with all that is needed to show it again, whatever happens to the part."""
    design = read_design(known, given)
    shape = known.shape_at(design) if known.shape else None
    return assessment_of(known, design) | {
        "version": RECORD_VERSION,
        # Lists, since a database may reorder an object's keys.
        "parameters": [
            {"name": name, "unit": each.unit, "title": each.title, "varied": each.varied}
            for name, each in known.names.items()
        ],
        "basis": [
            {
                "name": target.name,
                "title": target.title,
                "limit": _limit_of(target),
                "span": target.span,
                "metamodel": pedigree(target) if target.model else None,
            }
            for target in known.targets.values()
        ],
        "rules": [{"formula": rule.formula, "severity": rule.severity} for rule, _ in known.rules],
        "geometry": shape and features_of(shape),
    }


def _limit_of(target: Target) -> dict[str, float | None] | None:
    limit = None if target.misfit else target.limit
    return {"lower": limit.lower, "upper": limit.upper} if limit else None


def summary_of(record: dict[str, Any]) -> str:
    """The verdict in one sentence."""
    kinds = {finding["kind"] for finding in record["findings"] if finding["severity"] != INFO}
    match record["verdict"]:
        case Verdict.PASS if kinds:
            return "Every limit is kept, but mind the warning below."
        case Verdict.PASS:
            return "Every limit is kept, allowing for the prediction's error."
        case Verdict.MARGINAL:
            return "Too close to a limit to be sure."
        case Verdict.FAIL:
            return "This design cannot be made as it is."
    if not any(each["limited"] for each in record["targets"].values()):
        return "No limit is set yet, so there is nothing to judge it by."
    return "This design lies outside what was studied." if "domain" in kinds else "It cannot be judged yet."


def parameters_of(record: dict[str, Any], key: str = "design") -> list[dict[str, Any]]:
    values = record[key]
    return [each | {"value": values[each["name"]]} for each in record["parameters"] if each["name"] in values]


def derived_of(record: dict[str, Any]) -> list[dict[str, Any]]:
    return parameters_of(record, "derived")


def _setting(part: Part) -> dict[str, Any]:
    named = {"process": part.process, "tool_concept": part.tool_concept, "material": part.material}
    names = {key: each.name if each else None for key, each in named.items()}
    return names | {"density": part.density, "synthetic": part.synthetic}


def delete_design(design: Design, user: User) -> None:
    if design.owner_id != user.pk and not user.is_admin:
        raise PermissionDenied("Only its owner or an admin can delete a design.")
    design.delete()


def standing(design: Design) -> Standing:
    return _standing(design, design.created, design.part.revision)


@lru_cache(maxsize=2048)
def _standing(design: Design, created: object, revision: UUID) -> Standing:
    known, then = known_of(design.part), design.record["geometry"]
    if then and known.shape and {(f["kind"], f["variant"]) for f in then} != set(known.shape.features):
        return Standing(Verdict.UNKNOWN, ["The part has other features now."])
    try:
        now = assessment_of(known, read_design(known, values_today(design)))
    except InputError as error:
        return Standing(Verdict.UNKNOWN, [str(error)])
    return Standing(now["verdict"], [finding["message"] for finding in now["findings"]])


def values_today(design: Design) -> dict[str, Any]:
    """Its values under the names that they have now, without those that are no longer inputs."""
    known, values = known_of(design.part), {}
    # A renamed column may have taken over a dimension's name, and then its value counts.
    for each in sorted(parameters_of(design.record), key=lambda each: each["name"] in known.renames):
        name = known.renames.get(each["name"], each["name"])
        if (now := known.variables.get(name)) and differ_in_size(each["unit"], now.unit):
            raise InputError(
                f"{design.name} was saved with {each['name']} in {each['unit']}, and that unit has since "
                f"been corrected to {now.unit}. Enter the design again."
            )
        if name not in known.targets and (now or name not in known.ignored):
            values[name] = each["value"]
    return values


def corrections_since(design: Design) -> list[str]:
    return [each.text for each in known_of(design.part).corrections if each.created > design.created]


def to_compare(request: HttpRequest | Request, ids: Sequence[str]) -> list[Design]:
    numbers = [int(each) for each in ids[:100] if each.isdecimal() and len(each) < 10]
    found = list(visible_designs(request).filter(pk__in=numbers).order_by("id"))
    if not 2 <= len(found) <= MOST_COMPARED or len(found) < len(set(ids)):
        raise InputError(f"Choose 2 to {MOST_COMPARED} saved designs to compare them.", "design")
    return found


def side_by_side(columns: list[list[dict[str, Any]]]) -> dict[str, list[Any]]:
    """For each name in any column: its entry in every column, or None."""
    by_name = [{entry["name"]: entry for entry in column} for column in columns]
    return {name: [column.get(name) for column in by_name] for each in by_name for name in each}


def differ(entries: list[dict[str, Any] | None]) -> bool:
    return len({entry and (entry["value"], entry["unit"]) for entry in entries}) > 1


def changed(designs: QuerySet[Design]) -> list[Design]:
    """Those whose verdict would now be another."""
    return [
        design for design in designs.order_by("part", "-id") if standing(design).verdict != design.verdict
    ]
