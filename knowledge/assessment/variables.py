"""What a design gives values for: the part's inputs, and the dimensions of its features."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import metamodels
from products.features import scale
from products.geometry import FEATURE_TYPES, Shape
from products.models.parts import Parameter, title_of
from products.models.studies import Study
from products.pooling import SOURCE

Value = float | str


@dataclass(frozen=True)
class Variable:
    """`low` to `high`, or `categories`, is what was studied. Numbers have no `categories`."""

    name: str
    unit: str = ""
    meaning: str = ""
    group: str = ""
    categories: tuple[str, ...] | None = None
    varied: bool = False
    low: float | None = None
    high: float | None = None
    levels: tuple[float, ...] = ()
    typical: Value | None = None
    default: Value | None = None  # stands in where a design gives no value
    integer: bool = False
    scale: float | None = None  # its unit in the geometry's, where it is a dimension
    grouping: bool = False  # it names a batch or the like; one without runs gets a wider interval

    @property
    def title(self) -> str:
        return title_of(self.name, self.meaning)

    @property
    def required(self) -> bool:
        return self.varied and self.default is None

    @property
    def blank(self) -> Value:
        """How a column says that there is no value."""
        return math.nan if self.categories is None else ""

    @property
    def fallback(self) -> Value:
        return self.blank if self.default is None else self.default

    @property
    def span(self) -> tuple[float, float]:
        """The studied range; for a category, that of its positions."""
        if self.categories is not None:
            return 0, len(self.categories) - 1
        return self.low or 0.0, self.high or 0.0

    @property
    def step(self) -> float:
        """A round step, 100 to 250 of which cover the studied range."""
        low, high = self.span
        if self.integer or self.categories is not None or low == high:
            return 1
        fine = (high - low) / 100
        power = math.floor(math.log10(fine) + 1e-9)
        return max(step for digit in (1, 2, 5) if (step := float(f"{digit}e{power}")) <= fine * (1 + 1e-6))


def variables_of(
    parameters: Sequence[Parameter], shape: Shape | None, models: Sequence[metamodels.Metamodel]
) -> dict[str, Variable]:
    """Where the models differ, the earlier ones decide."""
    found = {
        parameter.name: Variable(
            parameter.name,
            parameter.unit,
            parameter.meaning,
            parameter.get_belongs_to_display(),
            categories=() if parameter.kind == Parameter.Kind.CATEGORY else None,
        )
        for parameter in parameters
        if parameter.role == Parameter.Role.INPUT
    }
    if shape:
        found |= _dimensions(shape, {parameter.name: parameter for parameter in parameters})
    if any(SOURCE in model.constants or SOURCE in [each.name for each in model.inputs] for model in models):
        found[SOURCE] = Variable(SOURCE, meaning="predict as in", group="Study", categories=())
    for model in models:  # the inputs from recordings are no parameters
        for each in [*model.inputs, *model.study.fixed]:
            found.setdefault(each.name, Variable(each.name, each.unit, group="Signals"))
    for group in filter(None, [model.group for model in models]):
        named = found.get(group.name, Variable(group.name, group="Study"))
        found[group.name] = replace(named, unit="", categories=group.categories, grouping=True)
    studied = [{each.name: each for each in model.inputs} for model in models]
    for name, variable in found.items():
        if inputs := [each[name] for each in studied if name in each]:
            found[name] = _varied(variable, inputs)
        elif constants := [model.constants[name] for model in models if name in model.constants]:
            categories = None if variable.categories is None else tuple(dict.fromkeys(map(str, constants)))
            found[name] = replace(variable, default=constants[0], typical=constants[0], categories=categories)
    if SOURCE in found and found[SOURCE].varied:
        # A design is going to be made, so unless it says otherwise it is judged as reality behaves.
        real = str(Study.Source.EXPERIMENT)
        found[SOURCE] = replace(found[SOURCE], default=real, typical=real)
    return found


def _dimensions(shape: Shape, parameters: dict[str, Parameter]) -> dict[str, Variable]:
    found = {}
    for kind, variant in shape.features:
        feature = FEATURE_TYPES[kind]
        for dimension in feature.dimensions(variant):
            own = Parameter(name=dimension.name, unit=dimension.unit, role=Parameter.Role.INPUT)
            parameter = parameters.get(dimension.name, own)
            if factor := scale(parameter, dimension):
                value = shape.values[dimension.name] / factor
                found[dimension.name] = Variable(
                    dimension.name,
                    parameter.unit or dimension.unit,
                    parameter.meaning or dimension.meaning,
                    f"{feature.title} {variant}" if variant else feature.title,
                    typical=value,
                    default=value,
                    integer=dimension.integer,
                    scale=factor,
                )
    return found


def _varied(variable: Variable, inputs: list[metamodels.Input]) -> Variable:
    first = inputs[0]
    variable = replace(variable, varied=True, grouping=False, default=None, typical=first.typical)
    if first.categories:
        return replace(
            variable, categories=tuple(dict.fromkeys(c for each in inputs for c in each.categories))
        )
    low, high = first.low, first.high
    for other in inputs[1:]:
        if max(low, other.low) < min(high, other.high):
            low, high = max(low, other.low), min(high, other.high)
    levels = tuple(level for level in first.levels if low <= level <= high)
    typical = min(max(float(first.typical), low), high)
    return replace(variable, low=float(low), high=float(high), levels=levels, typical=typical)
