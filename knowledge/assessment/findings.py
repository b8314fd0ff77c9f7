"""What an assessment has to say about one design, in words."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

from django.utils.text import capfirst

from knowledge.assessment.known import Known
from knowledge.assessment.reading import Design, design_at, repeated, stated
from knowledge.assessment.targets import Target
from knowledge.assessment.variables import Value
from knowledge.assessment.verdicts import FAIL, MARGINAL, Assessments, Estimate, assess_one, plain, same
from knowledge.formulas import renamed
from knowledge.models.limits import Severity
from products.pooling import SOURCE
from products.templatetags.display import quantity

MOST_EXPLAINED = 1000
KINDS = ["geometry", "limit", "rule", "domain", "knowledge", "failed_runs"]
SEVERITIES = Severity.values
ERROR, WARNING, INFO = SEVERITIES


class Finding(TypedDict):
    severity: str
    kind: str
    message: str
    advice: str
    targets: list[str]
    parameters: list[str]


def assessment_of(known: Known, design: Design) -> dict[str, Any]:
    """One design's record, with its findings."""
    return explained(assess_one(known, design))[0]


def explained(assessments: Assessments) -> list[dict[str, Any]]:
    records = assessments.records()
    derived = {name: plain(values) for name, values in assessments.derived.items()}
    for index, record in enumerate(records):
        record["design"] = stated(design_at(assessments.designs, index))
        record["derived"] = {name: values[index] for name, values in derived.items()}
        record["findings"] = findings(assessments, index)
    return records


def findings(assessments: Assessments, index: int) -> list[Finding]:
    """The gravest first. What several targets have in common is said once."""
    merged: dict[str, Finding] = {}
    for finding in _all(assessments, index):
        first = merged.setdefault(finding["message"], finding)
        first["targets"] += [name for name in finding["targets"] if name not in first["targets"]]
    return sorted(merged.values(), key=lambda f: (SEVERITIES.index(f["severity"]), KINDS.index(f["kind"])))


def _finding(
    severity: str, kind: str, message: str, advice: str = "", target: str = "", parameters: Sequence[str] = ()
) -> Finding:
    targets = [target] if target else []
    return Finding(
        severity=severity,
        kind=kind,
        message=message,
        advice=advice,
        targets=targets,
        parameters=[*parameters],
    )


def _all(assessments: Assessments, index: int) -> Iterator[Finding]:
    known, design = assessments.known, design_at(assessments.designs, index)
    if not assessments.buildable[index]:
        for problem in known.shape_at(design).problems():
            yield _finding(ERROR, "geometry", problem.message, parameters=[problem.parameter])
    yield from _broken_rules(assessments, index, design)
    for target in known.by_weight:  # of two findings with the same words, the first sets the severity
        yield from _on_target(assessments, assessments.estimates[target.name], index, design)
    if not known.limited:
        advice = "A manufacturing engineer sets them under “Limits and rules”."
        yield _finding(INFO, "knowledge", "No target has a limit yet, so no design can pass.", advice)


def _broken_rules(assessments: Assessments, index: int, design: Design) -> Iterator[Finding]:
    known = assessments.known
    for (rule, calculation), holds in zip(known.rules, assessments.rules, strict=True):
        if holds[index] == 1:
            continue
        values = design | design_at(assessments.derived, index)
        here = ", ".join(
            f"{known.spoken[n]} = {quantity(values[n], known.names[n].unit) or '–'}" for n in calculation.uses
        )
        uses = list(calculation.uses)
        for derived, inner in reversed(known.derived):
            uses += inner.uses if derived.name in uses else []
        inputs = [name for name in dict.fromkeys(uses) if name in known.variables]
        if holds[index] == 0:
            formula = renamed(rule.formula, known.names, known.spoken, quoting=False)
            message = f"The rule {formula} is broken{': ' if here else ''}{here}."
            yield _finding(rule.severity, "rule", message, rule.advice, parameters=inputs)
        else:
            cause = calculation.problem or f"It has no result for {here or 'any design'}."
            message = f"The rule {rule.formula} cannot be checked. {cause}"
            yield _finding(WARNING, "knowledge", message, parameters=inputs)


def _on_target(assessments: Assessments, estimate: Estimate, index: int, design: Design) -> Iterator[Finding]:
    target = estimate.target
    name, weight = target.name, WARNING if target.limit else INFO
    spoken = assessments.known.spoken
    for stray in target.strays:
        advice = "" if stray.confirmed else "Check its unit under “Limits and rules”."
        yield _finding(INFO if stray.confirmed else WARNING, "knowledge", stray.message, advice, name)
    if target.model is None:
        yield _finding(weight, "knowledge", f"No metamodel is released for {spoken[name]}.", target=name)
        return
    if target.misfit:
        yield _finding(WARNING, "knowledge", target.misfit, "Set it again under “Limits and rules”.", name)
    if not target.skill:
        message = f"The runs do not explain {spoken[name]}, so its prediction decides nothing."
        yield _finding(weight, "knowledge", message, "More runs, or other inputs, are needed.", name)
    if not estimate.inside[index]:
        departures = list(_departures(assessments, target, index, design))
        for parameter, message in departures or [(None, f"{name} cannot be predicted for this design.")]:
            said = _in_words(message, spoken)
            yield _finding(weight, "domain", said, "", name, [parameter] if parameter else [])
        return
    if estimate.verdict[index] in (MARGINAL, FAIL):
        yield _on_limit(estimate, index)
    group = target.model.group
    if target.skill and group and design[group.name] not in group.categories:
        yield _on_new_group(target, group.name, design[group.name], weight, spoken)
    if target.failures and target.failures.near(repeated(design, 1))[0]:
        message = "Runs close to this design failed."
        advice = "The prediction rests on the others. Find out why they failed before you rely on it."
        yield _finding(WARNING, "failed_runs", message, advice, name)
    if SOURCE in assessments.known.varied and SOURCE in target.seen:
        message = f"The studies mix simulations and experiments; this predicts the {design[SOURCE]}."
        yield _finding(INFO, "knowledge", message, "", name, [SOURCE])


def _in_words(message: str, spoken: dict[str, str]) -> str:
    """Metamodels know names only. Their sentences begin or end with them, alone or as a list."""
    meant = [name for name in spoken if name in message]
    if all(spoken[name] == name for name in meant):
        return message
    one = "|".join(map(re.escape, sorted(meant, key=len, reverse=True)))
    several = rf"(?:{one})(?:(?:, | and )(?:{one}))*"
    worded = re.sub(
        rf"^{several}(?= )|(?<= in ){several}(?=\.$)",
        lambda found: re.sub(rf"(?<!\w)(?:{one})(?!\w)", lambda name: spoken[name[0]], found[0]),
        message,
    )
    first = re.match(rf"(?:{one})(?!\w)", message)
    return capfirst(worded) if first and spoken[first[0]] != first[0] else worded


def _on_new_group(target: Target, column: str, given: Value, weight: str, spoken: dict[str, str]) -> Finding:
    assert target.model
    cause = f"No run has {spoken[column]} = {given}" if given else f"The design names no {spoken[column]}"
    if target.model.report["skill"]:
        message = f"{cause}, so it gets the wider interval of a new one."
        return _finding(INFO, "knowledge", message, "", target.name, [column])
    message = f"{cause}, and the runs do not predict {spoken[target.name]} for a new one."
    return _finding(weight, "knowledge", message, "Choose one that has runs.", target.name, [column])


def _departures(
    assessments: Assessments, target: Target, index: int, design: Design
) -> Iterator[tuple[str | None, str]]:
    assert target.model
    known = assessments.known
    behind = known.spoken[target.name]
    for name, held in known.unrecorded[target.name].items():
        if not same(assessments.designs[name][index : index + 1], held)[0]:
            given, studied = (
                quantity(value, known.variables[name].unit, 7) for value in (design[name], held)
            )
            if stated({name: held}):
                yield name, f"{name} is {given}, but the study held it fixed at {studied}."
            else:
                said = known.spoken[name]
                yield name, f"The runs behind {behind} do not record {said}, so its effect is not known."
    unseen = [e.name for e in target.model.inputs if e.categories and design[e.name] not in e.categories]
    for name in unseen:
        yield name, f"No run behind {behind} has {known.spoken[name]} = {design[name]}."
    if not unseen:
        own = {name: value for name, value in design.items() if name in target.seen}
        for departure in target.model.departures(own):
            yield departure.parameter, departure.message


def _on_limit(estimate: Estimate, index: int) -> Finding:
    target = estimate.target
    assert target.limit
    value, lower, upper = (each.item(index) for each in (estimate.value, estimate.lower, estimate.upper))
    least, most = target.bounds
    scale, shown = target.scale, target.scale.shown(value, lower, upper, target.bounds)
    high = upper - most >= least - lower
    bound, side = (most, "above") if high else (least, "below")
    subject, limit = f"{target.title} is {shown.value}", f"{side} its limit of {scale.exact(bound)}"
    if estimate.verdict[index] == FAIL:
        excess = "" if target.classes else f"which is {scale.rounded(abs(value - bound), shown.decimals)} "
        return _finding(ERROR, "limit", f"{subject}, {excess}{limit}.", target.limit.advice, target.name)
    message = f"{subject} and may reach {scale.rounded(upper if high else lower, shown.decimals)}, {limit}."
    return _finding(WARNING, "limit", message, target.limit.advice, target.name)
