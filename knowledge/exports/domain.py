"""A metamodel's domain in the engineer's names and units, for exports that check it by themselves."""

import math
from dataclasses import dataclass

import numpy as np

from metamodels.forms.base import Factor, Rule, Term
from metamodels.metamodel import Metamodel
from metamodels.sample import ROUNDING


@dataclass(frozen=True)
class PlainDomain:
    """A design is inside if it keeps every range and relation, and is near a run.

    A relation is kept where its terms add up to between its `low` and `high`. Near means that the design, or
    the nearest point of the inputs' levels, is within `reach` of one of `runs`, with each axis scaled.
    """

    ranges: dict[str, tuple[float, float]]
    relations: list[Rule]
    axes: list[Factor]
    scales: list[float]
    runs: list[list[float]]
    reach: float

    @classmethod
    def of(cls, model: Metamodel) -> PlainDomain:
        domain, encoding = model.domain, model.domain.encoding
        slack = {each.name: ROUNDING * (each.high - each.low) for each in model.inputs}
        ranges = {
            each.name: (each.low - slack[each.name], each.high + slack[each.name])
            for each in model.inputs
            if not each.categories
        }
        # The anchors have single precision; rounding gives the runs their own digits back.
        decimals = [6 + math.ceil(math.log10(scale) - 0.5) for scale in domain.scales]
        runs = [
            [round(value, places) + 0.0 for value, places in zip(run, decimals, strict=True)]
            for run in (domain.anchors / domain.scales + encoding.fills).tolist()
        ]
        axes = [encoding.factor(feature, model.inputs) for feature in range(len(encoding))]
        return cls(ranges, _relations(model), axes, domain.scales.tolist(), runs, float(domain.reach))


def _relations(model: Metamodel) -> list[Rule]:
    relations, rules = model.domain.relations, []
    for weights, low, high in zip(relations.directions.T, relations.low, relations.high, strict=True):
        terms = [
            Term(float(weights[feature]), (relations.encoding.factor(feature, model.inputs),))
            for feature in np.flatnonzero(abs(weights * relations.deviations) > 1e-12).tolist()
        ]
        rules.append(Rule((), (Term(-float(weights @ relations.means)), *terms), float(low), float(high)))
    return rules
