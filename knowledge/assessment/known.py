"""All that is known of a part, read from the database once for each revision."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property, lru_cache
from uuid import UUID

import numpy as np

from knowledge import store
from knowledge.assessment.companions import Companion, companions_of
from knowledge.assessment.targets import Columns, Target
from knowledge.assessment.variables import Value, Variable, variables_of
from knowledge.formulas import Formula
from knowledge.measures import Measure
from knowledge.models.limits import Derived, Limit, Rule
from products.errors import InputError
from products.features import shape_of
from products.fitting import rekeyed
from products.geometry import Shape
from products.models.changes import Change
from products.models.parts import Parameter, Part
from products.pooling import SOURCE
from products.units import split_name


class Calculation:
    """A stored formula. One that the part's changes have broken gives NaN, and says why."""

    def __init__(
        self, row: Derived | Rule, names: Mapping[str, Variable], measures: Mapping[str, Measure]
    ) -> None:
        self.text, self.formula, self.problem, self.measure = row.formula, None, "", Measure()
        try:
            formula = Formula(self.text, names, "condition" if isinstance(row, Rule) else "number", measures)
            if isinstance(row, Derived):
                self.measure = formula.measure_in(row.unit)
            self.formula = formula
        except InputError as error:
            self.problem = str(error)
        self.uses = self.formula.uses if self.formula else []

    def __call__(self, columns: Columns, count: int) -> np.ndarray:
        return self.formula(columns, count) if self.formula else np.full(count, np.nan)


class Known:
    """Shared between threads, so nothing in it is ever changed."""

    def __init__(self, part: Part) -> None:
        self.part_id = part.pk
        every = list(Parameter.objects.filter(part=part))
        parameters = [each for each in every if each.role != Parameter.Role.IGNORED]
        self.ignored = {each.name for each in every if each.role == Parameter.Role.IGNORED}
        self.renames = {former: each.name for each in every for former in each.former_names}
        released = store.released(part)
        limits = {limit.target_id: limit for limit in Limit.objects.filter(target__part=part)}
        self.targets = {
            each.name: Target.of(each, limits.get(each.pk), released.get(each))
            for each in parameters
            if each.role == Parameter.Role.TARGET
        }
        self.limited = [target for target in self.targets.values() if target.limit]
        self.shape = shape_of(part)
        self.by_weight = sorted(self.targets.values(), key=lambda target: not target.limit)
        self.models = [target.model for target in self.by_weight if target.model]
        self.variables = variables_of(parameters, self.shape, self.models)
        self.varied = {name: each for name, each in self.variables.items() if each.varied}
        self.dimensions = {name: each.scale for name, each in self.variables.items() if each.scale}

        # What each target's runs did not record. A dimension was as the part's geometry states it;
        # of anything else, no value is known to be covered.
        self.unrecorded = {
            target.name: {
                name: self.shape.values[name] / each.scale if self.shape and each.scale else each.blank
                for name, each in self.variables.items()
                if name not in target.seen and name != SOURCE and not each.grouping
            }
            for target in self.targets.values()
        }

        self.names = dict(self.variables)
        self.derived: list[tuple[Derived, Calculation]] = []
        self.measures: dict[str, Measure] = {}
        for derived in part.derived.all():
            if derived.name not in self.names:
                self.derived.append((derived, calculation := Calculation(derived, self.names, self.measures)))
                self.measures[derived.name] = calculation.measure
                self.names[derived.name] = Variable(derived.name, derived.unit)
        self.rules: list[tuple[Rule, Calculation]] = [
            (rule, Calculation(rule, self.names, self.measures)) for rule in part.rules.all()
        ]

    @cached_property
    def corrections(self) -> list[Change]:
        return list(Change.objects.filter(part=self.part_id, subject=Change.Subject.COLUMNS).order_by("id"))

    @cached_property
    def spoken(self) -> dict[str, str]:
        """What sentences call each parameter: its meaning, with its name where that alone is not clear."""
        every: list[Variable | Target] = [*self.names.values(), *self.targets.values()]
        words = {each.name: each.meaning for each in every if each.meaning and each.name != SOURCE}
        counts = Counter(words.get(each.name, each.name) for each in every)
        clear = {name: said if counts[said] == 1 else f"{said} ({name})" for name, said in words.items()}
        return {each.name: each.name for each in every} | clear

    @cached_property
    def companions(self) -> dict[str, Companion]:
        return companions_of(self.models[0]) if self.models else {}

    @cached_property
    def leading(self) -> dict[str, Variable]:
        """The parameters that a designer chooses freely."""
        return {name: each for name, each in self.varied.items() if name not in self.companions}

    def today[T](self, values: Mapping[str, T]) -> dict[str, T]:
        """Under today's names. Where a former name is given too, today's counts."""
        formers = {name: value for name, value in values.items() if name in self.former_inputs}
        return rekeyed(formers, self.renames) | {n: value for n, value in values.items() if n not in formers}

    @cached_property
    def former_inputs(self) -> dict[str, Variable]:
        renames, now = self.renames.items(), self.variables
        return {former: now[name] for former, name in renames if name in now and former not in now}

    def shape_at(self, design: Mapping[str, Value]) -> Shape:
        if self.shape is None:
            raise InputError("This part has no geometry, only parameters.")
        values = {name: float(design[name]) * factor for name, factor in self.dimensions.items()}
        return Shape(self.shape.features, self.shape.values | values)

    def target(self, name: str, field: str) -> Target:
        found = self.targets.get(name) or self.targets.get(split_name(name)[0])
        if found is None:
            raise InputError(f"“{name}” is not one of this part's targets: {', '.join(self.targets)}.", field)
        return found


def known_of(part: Part) -> Known:
    return _known(part, part.revision)


@lru_cache(maxsize=32)
def _known(part: Part, revision: UUID) -> Known:
    return Known(part)
