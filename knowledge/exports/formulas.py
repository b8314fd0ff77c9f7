"""A readable metamodel as rules, be its target a number or classes."""

from dataclasses import dataclass, replace

import numpy as np

from metamodels.forms.base import Rule, Term
from metamodels.forms.filling import Filled
from metamodels.forms.odds import LinearScores, Odds, Sorting
from metamodels.metamodel import Metamodel


@dataclass(frozen=True)
class ClassRules:
    """Its probability is `base + (1 − the sum of all bases) · softmax` of the values of the `rules`."""

    name: str
    rules: list[Rule]
    base: float


def has_formulas(model: Metamodel) -> bool:
    return bool(model.rules() or class_rules(model))


def class_rules(model: Metamodel) -> list[ClassRules]:
    """Empty for a number, and for a black box."""
    odds = model.form.form if isinstance(model.form, Filled) else model.form
    if not isinstance(odds, Odds) or len(odds.scorers) > 1:
        return []
    bases = (odds.doubt * odds.shares).tolist()
    return list(map(ClassRules, model.classes, _logits(odds, model), bases, strict=True))


def _logits(odds: Odds, model: Metamodel) -> list[list[Rule]]:
    scorer = odds.scorers[0]
    if isinstance(scorer, Sorting):
        leaves = scorer.tree.rules(model.inputs)
        return [
            [replace(leaf, terms=(Term(logits[int(leaf.terms[0].coefficient)]),)) for leaf in leaves]
            for logits in odds.logits([scorer.votes]).T.tolist()
        ]
    if isinstance(scorer, LinearScores):
        factors = [(scorer.encoding.factor(each, model.inputs),) for each in range(len(scorer.slopes))]
        constants = odds.logits([scorer.intercepts[None]])[0].tolist()
        slopes = replace(odds, offsets=np.zeros_like(odds.offsets)).logits([scorer.slopes]).T.tolist()
        return [
            [Rule((), (Term(constant), *map(Term, own, factors, strict=True)))]
            for constant, own in zip(constants, slopes, strict=True)
        ]
    return []
