"""Setting limits, rules and derived quantities; pages and REST both write through here."""

import keyword
import re
from typing import Any

from django.db import transaction

from knowledge import store
from knowledge.arithmetic import FUNCTIONS
from knowledge.assessment.known import Known
from knowledge.assessment.targets import Stray, Target, class_named, obvious_class
from knowledge.formulas import Formula
from knowledge.models.limits import Derived, Limit, Rule
from products.changes import record
from products.errors import InputError
from products.models.changes import Change
from products.models.parts import Parameter, Part
from products.numerals import split_quantity
from products.parts import find_parameter
from products.units import convert, split_name, to_unit
from slassy.accounts.models import User

MOST_FORMULAS = 100


@transaction.atomic
def set_limit(
    part: Part,
    user: User | None,
    target: str,
    lower: Any = None,
    upper: Any = None,
    advice: str = "",
    category: str = "",
) -> Limit:
    """In place of the target's earlier limit. A bound is a number, or text such as `1.9 MN`.

    Where the target has classes, it bounds the probability of `category`, as in 0.05 or `5%`.
    """
    part.lock()
    parameter = find_parameter(part, target, Parameter.Role.TARGET, "target")
    bounded = Target.of(parameter, None, store.release_of(parameter))
    category = _class_of(bounded, category)
    unit = split_name(target)[1] if target != parameter.name else ""
    least, most = _bound(lower, unit, bounded, "lower"), _bound(upper, unit, bounded, "upper")
    if least is None and most is None:
        raise InputError("A limit needs a lower bound, an upper bound or both.", "upper")
    if least is not None and most is not None and least >= most:
        raise InputError("The lower bound must be less than the upper one.", "lower")
    meant = list(map(float, parameter.limit.confirmed)) if hasattr(parameter, "limit") else []
    bounds = [(lower, least), (upper, most)]
    confirmed = [at for given, at in bounds if at is not None and (at in meant or unit or _has_unit(given))]
    values = {"lower": least, "upper": most, "advice": advice, "category": category, "confirmed": confirmed}
    limit, _ = Limit.objects.update_or_create(target=parameter, defaults=values)
    subject = f"the chance that {parameter.name} is {bounded.label(category)}" if category else parameter.name
    record(
        part, user, Change.Subject.LIMITS, f"Set the limit on {subject}: {bounded.scale.limit(least, most)}."
    )
    return limit


def _has_unit(bound: Any) -> bool:
    return isinstance(bound, str) and bool(split_quantity(bound.strip())[1])


def strays_of(limit: Limit) -> list[Stray]:
    return Target.of(limit.target, limit, store.release_of(limit.target)).strays


def _class_of(target: Target, given: str) -> str:
    if given and not target.classes:
        raise InputError(
            f"{target.name} has not been learnt as classes, so its limit bounds a number.", "class"
        )
    category = class_named(given, target.classes) if given else obvious_class(target.classes)
    if target.classes and not category:
        classes = ", ".join(target.classes[:30])
        raise InputError(f"Name the class of {target.name} whose probability is bounded: {classes}.", "class")
    return category


def _bound(given: Any, unit: str, target: Target, field: str) -> float | None:
    if given is None or given == "":
        return None
    own = "-" if target.classes else target.unit
    try:
        if unit not in ("", "-") and not own:
            raise InputError(f"{target.name} has no unit in this part, so it cannot be given in {unit}.")
        bound = to_unit(convert(to_unit(given, unit or own), unit, own), own)
        if target.classes and not 0 < bound < 1:
            raise InputError("A probability's bound lies between 0 and 100%, as in 0.05 or 5%.")
    except InputError as error:
        raise InputError(str(error), field) from None
    return bound


@transaction.atomic
def remove_limit(limit: Limit, user: User | None) -> None:
    record(limit.target.part, user, Change.Subject.LIMITS, f"Removed the limit on {limit.target.name}.")
    limit.delete()


@transaction.atomic
def save_rule(rule: Rule, user: User | None) -> Rule:
    known = _locked(rule)
    Formula(rule.formula, known.names, "condition", known.measures)
    verb = "Changed a rule to" if rule.pk else "Added the rule"
    rule.save()
    record(rule.part, user, Change.Subject.RULES, f"{verb} {rule.formula} ({rule.severity}).")
    return rule


@transaction.atomic
def remove_rule(rule: Rule, user: User | None) -> None:
    record(rule.part, user, Change.Subject.RULES, f"Removed the rule {rule.formula}.")
    rule.delete()


@transaction.atomic
def save_derived(derived: Derived, user: User | None) -> Derived:
    known, name = _locked(derived), derived.name
    stored = next((each for each, _ in known.derived if each.pk == derived.pk), None)
    if stored is None or stored.name != name:
        if not re.fullmatch(r"[^\W\d_]\w*( \w+)*", name) or keyword.iskeyword(name):
            raise InputError("A name starts with a letter, and has only letters, digits and _.", "name")
        if name in {*known.names, *known.targets, *FUNCTIONS, "pi"}:
            raise InputError(f"The name {name} is taken.", "name")
        if stored:
            _refuse_if_used(known, stored.name, "name")
    # Each sees only those before it, so none can depend on itself.
    later = {each.name for each, _ in known.derived if derived.pk and each.pk >= derived.pk}
    earlier = {key: each for key, each in known.names.items() if key not in later}
    Formula(derived.formula, earlier, "number", known.measures).measure_in(derived.unit)
    derived.save()
    record(derived.part, user, Change.Subject.RULES, f"Defined {name} = {derived.formula}.")
    return derived


@transaction.atomic
def remove_derived(derived: Derived, user: User | None) -> None:
    record(derived.part, user, Change.Subject.RULES, f"Removed the derived quantity {derived.name}.")
    _refuse_if_used(Known(derived.part), derived.name, None)
    derived.delete()


def _locked(row: Rule | Derived) -> Known:
    row.part.lock()
    known = Known(row.part)
    if not row.pk and len(known.rules) + len(known.derived) >= MOST_FORMULAS:
        raise InputError(f"A part can have at most {MOST_FORMULAS} rules and derived quantities.")
    return known


def _refuse_if_used(known: Known, name: str, field: str | None) -> None:
    for _, calculation in [*known.derived, *known.rules]:
        if name in calculation.uses:
            raise InputError(f"{name} is used in {calculation.text}. Change that first.", field)
