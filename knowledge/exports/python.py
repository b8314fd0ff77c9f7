"""A readable metamodel as a Python module that imports nothing. Users' text enters it only as literals."""

import math
from pprint import pformat

from knowledge.exports.domain import PlainDomain
from knowledge.exports.formulas import class_rules
from metamodels.forms.base import Condition, Factor, Rule, Term
from metamodels.metamodel import Metamodel

MODULE = '''"""A metamodel from SLASSY. It needs nothing but Python 3.

predict(EXAMPLE) gives {{"value": ..., "inside": ...}}. Numbers are in UNITS, and {meaning}.
Where "inside" is False, no run supports the value: do not use it.
"""

{facts}


def predict(design):
    """The value for one design, given as a mapping from names to values."""
    x = {{name: _read(design, name) for name in UNITS if name not in FIXED or _key(design, name)}}
    return dict(_answer(x), inside=_inside(x))


{answer}


def _relations_hold(x):
    return all([
{relations}
    ])


def _key(design, name):
    return next((key for key in (name, name + " [" + UNITS[name] + "]") if key in design), None)


def _read(design, name):
    key = _key(design, name)
    if key is None or design[key] is None:
        raise ValueError("The design lacks " + name + ".")
    if name in CATEGORIES:
        given = " ".join(str(design[key]).split())
        known = [each for each in CATEGORIES[name] if each.casefold() == given.casefold()]
        if not known and name not in FIXED:
            raise ValueError(name + " must be one of " + ", ".join(CATEGORIES[name]) + ".")
        return known[0] if known else given
    try:
        if abs(float(design[key])) < float("inf"):
            return float(design[key])
    except (TypeError, ValueError):
        pass
    raise ValueError(name + " must be a finite number.")


def _inside(x):
    on_levels = dict(x)
    for name, levels in LEVELS.items():
        on_levels[name] = min(levels, key=lambda level: abs(level - x[name]))
    return (
        all(low <= x[name] <= high for name, (low, high) in RANGES.items() if name in x)
        and all(x[name] in CATEGORIES[name] for name in CATEGORIES if name in x)
        and _relations_hold(x)
        and (_near_a_run(x) or _near_a_run(on_levels))
    )


def _near_a_run(x):
    point = [x[name] in members if members else x[name] for name, members in AXES]
    return any(
        sum(((a - b) * scale) ** 2 for a, b, scale in zip(point, run, SCALES)) <= REACH**2 for run in RUNS
    )


{domain}
'''
NUMBER = """def _answer(x):
    return {{"value": {value}}}


{function}"""
CLASSES = """def _answer(x):
    logits = [{calls}]
    odds = [{e!r} ** (logit - max(logits)) for logit in logits]
    bases = {bases!r}
    chances = [base + (1 - sum(bases)) * each / sum(odds) for base, each in zip(bases, odds)]
    answer = {{"p_" + name: chance for name, chance in zip(CLASSES, chances)}}
    return dict(value=CLASSES[chances.index(max(chances))], **answer)


{functions}"""


def python_module(model: Metamodel, about: str) -> str:
    domain, everything = PlainDomain.of(model), [*model.inputs, *model.study.fixed]
    words = {name: (value,) for name, value in model.constants.items() if isinstance(value, str)}
    held = {
        name: (value - 1e-9 * abs(value), value + 1e-9 * abs(value))
        for name, value in model.constants.items()
        if not isinstance(value, str)
    }
    facts = _assignments(
        ABOUT=about,
        TARGET=model.target,
        **({"CLASSES": model.classes} if model.classes else {"UNIT": model.unit}),
        UNITS={each.name: each.unit for each in everything},
        EXAMPLE={each.name: each.typical for each in model.inputs},
        CATEGORIES={each.name: each.categories for each in model.inputs if each.categories} | words,
        FIXED=model.constants,
    )
    return MODULE.format(
        facts=facts,
        meaning='the value is the likeliest of\nCLASSES, whose probabilities follow as "p_CLASS"'
        if model.classes
        else "the value is in UNIT",
        answer=_answer(model),
        relations="\n".join(
            f"        {rule.low!r} <= sum([{', '.join(map(_term, rule.terms))}]) <= {rule.high!r},"
            for rule in domain.relations
        ),
        domain=_assignments(
            RANGES=domain.ranges | held,
            LEVELS={each.name: each.levels for each in model.inputs if each.levels and not each.categories},
            AXES=[(axis.input, axis.categories) for axis in domain.axes],
            SCALES=domain.scales,
            REACH=domain.reach,
            RUNS=domain.runs,
        ),
    )


def _answer(model: Metamodel) -> str:
    if classes := class_rules(model):
        names = [f"_logit_{number}" for number in range(len(classes))]
        return CLASSES.format(
            calls=", ".join(f"{name}(x)" for name in names),
            e=math.e,
            bases=[each.base for each in classes],
            functions="\n\n\n".join(map(_function, names, (each.rules for each in classes), strict=True)),
        )
    value = "_value(x)" if math.isinf(model.floor) else f"max({model.floor!r}, _value(x))"
    return NUMBER.format(value=value, function=_function("_value", model.rules()))


def _function(name: str, rules: list[Rule]) -> str:
    return "\n".join([f"def {name}(x):", *(line for rule in rules for line in _rule(rule))])


def _assignments(**values: object) -> str:
    lines = []
    for name, value in values.items():
        text = repr(value) if isinstance(value, str) else pformat(value, width=100, sort_dicts=False)
        lines.append(f"{name} = " + text.replace("\n", "\n" + " " * (len(name) + 3)))
    return "\n".join(lines)


def _rule(rule: Rule) -> list[str]:
    value = "value" if math.isinf(rule.low) else f"max({float(rule.low)!r}, value)"
    value = value if math.isinf(rule.high) else f"min({float(rule.high)!r}, {value})"
    value = _raised(value, rule.power)
    lines = ["value = sum([", *(f"    {_term(term)}," for term in rule.terms), "])", f"return {value}"]
    if rule.conditions:
        lines = [f"if {' and '.join(map(_condition, rule.conditions))}:", *(f"    {line}" for line in lines)]
    return [f"    {line}" for line in lines]


def _condition(condition: Condition) -> str:
    value = condition.value if isinstance(condition.value, tuple) else float(condition.value)
    return f"x[{condition.input!r}] {condition.operator} {value!r}"


def _term(term: Term) -> str:
    return " * ".join([repr(float(term.coefficient)), *map(_factor, term.factors)])


def _factor(factor: Factor) -> str:
    base = f"x[{factor.input!r}]"
    if factor.categories:
        return f"({base} in {factor.categories!r})"
    if factor.centre:
        base = f"({base} {'-' if factor.centre > 0 else '+'} {abs(float(factor.centre))!r})"
    if math.isfinite(factor.least):
        base = f"max({base}, {float(factor.least)!r})"
    return _raised(base, factor.power)


def _raised(base: str, power: float) -> str:
    return base if power == 1 else f"{base} ** {power:.17g}"
