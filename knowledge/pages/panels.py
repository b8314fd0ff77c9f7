"""The workbench's panels. Each gives the context of its template in templates/workbench/ for one design."""

import json
from collections.abc import Callable
from itertools import groupby
from typing import Any

from django.http import QueryDict

from knowledge import designs
from knowledge.assessment import exploring, fixes, optima, reasons, tolerances
from knowledge.assessment.findings import INFO, assessment_of
from knowledge.assessment.known import Known
from knowledge.assessment.reading import Design, read_names, stated
from knowledge.assessment.targets import Target
from knowledge.assessment.wording import Shown
from knowledge.charts import exploring as charts
from knowledge.charts.bars import bars
from products.templatetags.display import number

Context = dict[str, Any]
MOST_CONTRIBUTIONS = 10
ZONE_POINTS = 101


def prefixed(form: QueryDict, prefix: str) -> dict[str, Any]:
    return {key.removeprefix(prefix): value for key, value in form.items() if key.startswith(prefix)}


def verdict(known: Known, design: Design, form: QueryDict) -> Context:
    record = designs.record_of(known, stated(design))
    weighty = [finding for finding in record["findings"] if finding["severity"] != INFO]
    flags = {name: finding["severity"] for finding in reversed(weighty) for name in finding["parameters"]}
    # Without limits every verdict is unknown, and a run helps only where a design lies outside the study.
    outside = any(finding["kind"] == "domain" for finding in record["findings"])
    unsettled = record["verdict"] in ("unknown", "marginal") and (bool(known.limited) or outside)
    return {
        "record": record,
        "summary": designs.summary_of(record),
        "bars": bars(record),
        "derived": designs.derived_of(record),
        "state": {
            "design": record["design"],
            "verdict": record["verdict"],
            "flags": flags,
            "open": unsettled,
        },
        "unlimited": bool(known.models) and not known.limited,
        "fixable": any(finding["kind"] != "knowledge" for finding in weighty),
    }


def _zones(known: Known, design: Design, form: QueryDict) -> Context:
    """For each slider: the verdicts along it, each with the share of the way at which it ends."""
    zones: dict[str, list[tuple[str, float]]] = {}
    for curve in exploring.profile(known, design, points=ZONE_POINTS):
        last, reached = len(curve["values"]) - 1, -0.5
        zones[curve["name"]] = [
            (word, min((reached := reached + len(list(run))) / max(last, 1), 1))
            for word, run in groupby(curve["verdicts"])
        ]
    return {"zones": zones}


def _fix(known: Known, design: Design, form: QueryDict) -> Context:
    answer = fixes.suggest(known, design, read_names(known, form.getlist("locked"), "locked"))
    return _proposals(known, design, answer)


def _optimise(known: Known, design: Design, form: QueryDict) -> Context:
    chosen = [goal.partition(" ") for goal in form.getlist("goal") if goal]
    goals = [{"direction": direction, "target": target} for direction, _, target in chosen]
    answer = optima.optimise(known, design, goals, read_names(known, form.getlist("locked"), "locked"))
    context = _proposals(known, design, answer)
    if len(answer["suggestions"]) > 1:
        targets = [known.target(goal["target"], "goals") for goal in goals]
        context["front"] = charts.front(targets, assessment_of(known, design), answer["suggestions"])
    return context


def _proposals(known: Known, design: Design, answer: Context) -> Context:
    now = assessment_of(known, design)["targets"]
    for proposal in answer["suggestions"] or filter(None, [answer["closest"]]):
        for change in proposal["changes"]:
            change["variable"] = known.variables[change["name"]]
        # All of it, so that applying it gives this design even if a slider has moved since.
        proposal["json"] = json.dumps(proposal["design"])
        proposal["effects"] = [
            _effect(target, now[target.name], estimate)
            for target in known.by_weight
            if (estimate := proposal["targets"][target.name])["inside"]
        ]
    return answer


def _effect(target: Target, current: Context, suggested: Context) -> Context:
    shown = _shown(target, suggested)
    before = target.scale.rounded(current["value"], shown.decimals) if current["inside"] else "–"
    return {"title": target.title, "current": before, "suggested": shown.value}


def _shown(target: Target, estimate: Context) -> Shown:
    return target.scale.shown(estimate["value"], estimate["lower"], estimate["upper"])


def _profile(known: Known, design: Design, form: QueryDict) -> Context:
    curves = exploring.profile(known, design)
    return {"figures": charts.profilers(known, design, curves), "left_out": len(known.leading) - len(curves)}


def _map(known: Known, design: Design, form: QueryDict) -> Context:
    mapped = exploring.feasible_map(known, design, form.get("x", ""), form.get("y", ""), only_limited=True)
    return {"figure": charts.region(known, design, mapped)}


def _why(known: Known, design: Design, form: QueryDict) -> Context:
    explained, estimates = reasons.explain(known, design), assessment_of(known, design)["targets"]
    targets = [target for target in known.by_weight if target.name in explained]
    return {"explained": [_reasons(known, design, t, explained[t.name], estimates[t.name]) for t in targets]}


def _reasons(known: Known, design: Design, target: Target, why: Context, estimate: Context) -> Context:
    top = list(why["contributions"].items())[:MOST_CONTRIBUTIONS]
    largest, shown = max((abs(share) for _, share in top), default=0) or 1, _shown(target, estimate)
    rest = sum(list(why["contributions"].values())[MOST_CONTRIBUTIONS:])
    rows = [
        {
            "variable": known.variables[name],
            "share": share,
            "text": target.scale.rounded(share, shown.decimals),
            "width": f"{50 * abs(share) / largest:.1f}%",
            "here": design[name],
            "runs": [run["design"][name] for run in why["nearest"]],
        }
        for name, share in top
    ]
    return why | {
        "target": target,
        "inside": estimate["inside"],
        "shown": shown,
        "baseline": target.scale.rounded(why["baseline"], shown.decimals),
        "rows": rows,
        "rest": rest and target.scale.rounded(rest, shown.decimals),
        "results": [_result(target, run["value"]) for run in why["nearest"]],
    }


def _result(target: Target, value: float | None) -> str | None:
    if value is None or not target.classes:
        return None if value is None else number(value)
    others = [each for each in target.classes if each != target.category]
    return target.category if value else others[0] if len(others) == 1 else f"not {target.category}"


def _tolerances(known: Known, design: Design, form: QueryDict) -> Context:
    given = {name: value for name, value in prefixed(form, "tolerances.").items() if value.strip()}
    if not given:
        return {}
    answer = tolerances.scatter(known, design, given, form.get("distribution", "normal"))
    return answer | {
        "targets": [(known.targets[name], each) for name, each in answer["targets"].items()],
        "leaving": [known.variables[name].title for name in answer["leaving"]],
    }


PANELS: dict[str, Callable[[Known, Design, QueryDict], Context]] = {
    "verdict": verdict,
    "zones": _zones,
    "fix": _fix,
    "profile": _profile,
    "map": _map,
    "why": _why,
    "optimise": _optimise,
    "tolerances": _tolerances,
}
