"""A target as assessments see it: a number, or the probability of one of its classes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

import metamodels
from knowledge import store
from knowledge.assessment.wording import Scale
from knowledge.models.limits import Limit
from knowledge.models.releases import Metamodel
from metamodels.failures import Failures
from products.conditions import levels_of
from products.models.parts import Parameter, title_of
from products.templatetags.display import number, quantity

Columns = dict[str, np.ndarray]
MOST_RUNS = 1000
# Of two classes, the one that says that the thing in the target's name happened.
AFFIRMATIVE = {"1", "yes", "y", "true", "ja", "wahr", "above"}
STRAY = 20  # below 25.4, the smallest common slip of a unit


class Stray(NamedTuple):
    """A bound of quite another size than the results: a generous one, or one in N that counts in kN."""

    side: str
    message: str
    confirmed: bool  # it was given with its unit


@dataclass(frozen=True, eq=False)
class Target:
    """Where it has `classes`, its value is the probability of `category`."""

    name: str
    unit: str
    meaning: str
    limit: Limit | None
    metamodel: Metamodel | None
    model: metamodels.Metamodel | None
    classes: tuple[str, ...] = ()
    category: str = ""
    misfit: str = ""  # why its limit cannot be compared with what its metamodel predicts
    recorded: tuple[float, ...] = ()  # the ends of its studies' results, while there is no metamodel

    @classmethod
    def of(cls, parameter: Parameter, limit: Limit | None, metamodel: Metamodel | None) -> Target:
        name, model = parameter.name, store.opened(metamodel) if metamodel else None
        classes = model.classes if model else _recorded_classes(parameter)
        # The mean of a result that is 0 or 1 is the probability of 1, so such a limit needs no class.
        limited = limit and (limit.category or ("1" if classes == ("0", "1") else ""))
        category = class_named(limited or "", classes)
        misfit = ""
        if limit and (limited or classes) and not category:
            was = f"the chance of “{limited}”" if limited else "a number"
            now = f"has the classes {', '.join(classes)}" if classes else "is a number"
            misfit = f"The limit on {name} bounds {was}, but {name} {now} now."
        if classes:
            category = category or obvious_class(classes) or (model and model.focus) or classes[0]
            model = model and model.of_class(category)
        unit = "" if classes else parameter.unit
        recorded = _levels(parameter) if not model and not classes else ()
        return cls(
            name, unit, parameter.meaning, limit, metamodel, model, classes, category, misfit, recorded
        )

    @cached_property
    def bounds(self) -> tuple[float, float]:
        lower, upper = (
            (self.limit.lower, self.limit.upper) if self.limit and not self.misfit else (None, None)
        )
        return -np.inf if lower is None else lower, np.inf if upper is None else upper

    @cached_property
    def strays(self) -> list[Stray]:
        if not self.limit or self.classes or not (self.model or self.recorded):
            return []
        least, most = self.span
        smallest = 0 if least <= 0 <= most else min(abs(least), abs(most))
        rest = f"on {self.meaning or self.name}: they gave {number(least)} to {quantity(most, self.unit)}."
        return [
            Stray(
                side,
                f"No run comes near the limit of {self.scale.exact(bound)} {rest}",
                bound in map(float, self.limit.confirmed),
            )
            for side, bound in zip(("lower", "upper"), self.bounds, strict=True)
            if 0 < abs(bound) < np.inf and not smallest / STRAY <= abs(bound) <= max(-least, most) * STRAY
        ]

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self.unit, bool(self.classes))

    @cached_property
    def title(self) -> str:
        """What its value is, as the subject of a sentence."""
        if self.classes:
            return f"Chance that {self.meaning or self.name} is {self.label(self.category)}"
        return title_of(self.name, self.meaning)

    def label(self, category: str) -> str:
        if self.model and self.model.study.cut is not None:
            return self.model.class_label(category)
        return f"“{category}”"

    @cached_property
    def skill(self) -> bool:
        """Whether its runs explain it, be it only for the groups that have runs."""
        if not self.model:
            return False
        known = (self.model.report["groups"] or {}).get("known")
        return bool(self.model.report["skill"] or (known and known["skill"]))

    def skilled(self, designs: Columns, count: int) -> np.ndarray | bool:
        if self.model and self.skill and not self.model.report["skill"]:
            return self.model.study.in_known_group(designs, count)
        return self.skill

    @cached_property
    def failures(self) -> Failures | None:
        return Failures(self.model) if self.model and len(self.model.study.failed) else None

    @cached_property
    def seen(self) -> set[str]:
        """The parameters that its runs recorded."""
        if not self.model:
            return set()
        return {each.name for each in [*self.model.inputs, *self.model.study.fixed, self.model.group] if each}

    @cached_property
    def span(self) -> tuple[float, float]:
        """The least and the greatest result of its runs."""
        actual = self.model.out_of_fold[0] if self.model else self.recorded or [0, 1]
        return float(np.min(actual)), float(np.max(actual))

    @cached_property
    def runs(self) -> Columns:
        """The varied inputs of its successful runs, or of a sample of them; gaps hold typical values."""
        if not self.model:
            return {}
        x = self.model.study.x
        x = x[np.random.default_rng(0).permutation(len(x))[:MOST_RUNS]]
        columns = {}
        for each, column in zip(self.model.inputs, x.T, strict=True):
            gaps = np.isnan(column)
            if each.categories:
                column = np.array(each.categories, object)[np.where(gaps, 0, column).astype(int)]
            columns[each.name] = np.where(gaps, each.typical, column)
        return columns


def class_named(text: str, classes: tuple[str, ...]) -> str:
    """In any case and spacing; empty if there is none."""
    return next((each for each in classes if each.casefold().split() == text.casefold().split()), "")


def obvious_class(classes: tuple[str, ...]) -> str:
    """The class that "cracked in under 5%" means; empty where that would be a guess."""
    found = [each for each in classes if each.casefold() in AFFIRMATIVE]
    return found[0] if len(classes) == 2 and len(found) == 1 else ""


def _recorded_classes(parameter: Parameter) -> tuple[str, ...]:
    return () if parameter.kind == Parameter.Kind.NUMBER else tuple(map(str, _levels(parameter)))


def _levels(parameter: Parameter) -> tuple[Any, ...]:
    return tuple(levels_of(parameter.name, list(parameter.part.studies.all())))
