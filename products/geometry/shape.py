"""A primary feature with its secondary features, at given values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from products.errors import InputError

from .bodies import Base, Pattern
from .feature import Primary, Secondary, Sizes
from .features import FEATURE_TYPES
from .mesh import feature_mesh

MOST_SECONDARIES = 8
DECIMALS = 4  # 0.1 µm; finer differences would only leave slivers in the solid


@dataclass(frozen=True)
class Problem:
    parameter: str  # a parameter's name, or "features" where the combination is at fault
    message: str


class Attached(NamedTuple):
    type: Secondary
    size: Sizes
    pattern: Pattern


class Assembly(NamedTuple):
    type: Primary
    size: Sizes
    base: Base
    attached: list[Attached]


class Shape:
    """Lengths are in mm and angles in degrees. Values of other parameters are ignored.

    `problems` says what is impossible; every other method raises the first problem as an InputError.
    """

    def __init__(self, features: Iterable[tuple[str, int]], values: Mapping[str, Any] | None = None) -> None:
        self.features = [(kind, variant) for kind, variant in features]
        self.dimensions = {
            dimension.name: dimension
            for kind, variant in self.features
            if kind in FEATURE_TYPES
            for dimension in FEATURE_TYPES[kind].dimensions(variant)
        }
        self.values = {name: (values or {}).get(name, each.default) for name, each in self.dimensions.items()}

    def problems(self) -> list[Problem]:
        return list(self._outcome) if isinstance(self._outcome, list) else []

    def volume(self) -> float:
        """In mm³, exact."""
        patterns = [each.pattern for each in self._assembly.attached]
        return self._assembly.base.body.volume() + sum(each.count * each.body.volume() for each in patterns)

    def mass(self, density: float) -> float:
        """In grams, for a density in g/cm³ (steel: 7.85)."""
        if not 0.1 <= density <= 25:
            raise InputError("The density must be between 0.1 and 25 g/cm³; steel has 7.85.", "density")
        return self.volume() * density / 1000

    def mesh(self) -> dict[str, Any]:
        """Data for static/viewer.js: each feature's triangles once, and the angles of its copies."""
        primary, size, base, attached = self._assembly
        features = [{"kind": primary.kind, "name": size.prefix, **feature_mesh(base.body, [0.0])}]
        for secondary, size, pattern in attached:
            mesh = feature_mesh(pattern.body, pattern.angles())
            features.append({"kind": secondary.kind, "name": size.prefix, **mesh})
        return {"features": features}

    def sketches(self) -> list[tuple[str, str]]:
        """Titles and SVG texts, which between them show every dimension."""
        primary, size, base, attached = self._assembly
        sketches = primary.sketches(size, base)
        for each in attached:
            sketches += each.type.sketches(each.size, base, each.pattern)
        return [(sketch.title, sketch.svg()) for sketch in sketches]

    def step(self) -> bytes:
        solid = self.solid
        return _kernel().step_file(solid)

    def stl(self) -> bytes:
        solid = self.solid
        return _kernel().stl_file(solid)

    @cached_property
    def solid(self) -> Any:
        """The build123d solid."""
        base, patterns = self._assembly.base, [each.pattern for each in self._assembly.attached]
        return _kernel().build_solid(base, patterns, self.volume())

    @property
    def _assembly(self) -> Assembly:
        if isinstance(self._outcome, list):
            raise InputError(self._outcome[0].message, self._outcome[0].parameter)
        return self._outcome

    @cached_property
    def _outcome(self) -> Assembly | list[Problem]:
        if objection := _objection_to(self.features):
            return [Problem("features", objection)]
        problems = [
            Problem(name, objection)
            for name, dimension in self.dimensions.items()
            if (objection := dimension.objection(self.values[name]))
        ]
        return problems or self._assemble()

    def _assemble(self) -> Assembly | list[Problem]:
        values = {name: round(float(value), DECIMALS) for name, value in self.values.items()}
        sized = [
            (FEATURE_TYPES[kind], Sizes(FEATURE_TYPES[kind].prefix(variant), self.dimensions, values))
            for kind, variant in self.features
        ]
        primary, primary_size = next((each, size) for each, size in sized if isinstance(each, Primary))
        try:
            base = primary.build(primary_size)
        except InputError as error:
            return [_problem(error)]
        attached: list[Attached] = []
        problems = []
        for secondary, size in sized:
            if isinstance(secondary, Secondary):
                try:
                    attached.append(_attach(secondary, size, base, attached))
                except InputError as error:
                    problems.append(_problem(error))
        return problems or Assembly(primary, primary_size, base, attached)


def _problem(error: InputError) -> Problem:
    return Problem(error.field or "features", str(error))


def _objection_to(features: list[tuple[str, int]]) -> str | None:
    for kind, variant in features:
        if kind not in FEATURE_TYPES:
            return f"There is no feature type “{kind}”; choose from {', '.join(FEATURE_TYPES)}."
        if type(variant) is not int or not 0 <= variant <= 9:
            return f"The variant of the {kind} must be a whole number from 0 to 9."
    primaries = [kind for kind, _ in features if FEATURE_TYPES[kind].primary]
    if len(primaries) != 1:
        choices = ", ".join(kind for kind, each in FEATURE_TYPES.items() if each.primary)
        return f"A part needs exactly one primary feature ({choices})."
    if len(features) - 1 > MOST_SECONDARIES:
        return f"A part can have at most {MOST_SECONDARIES} secondary features."
    for kind, variant in features:
        if features.count((kind, variant)) > 1:
            return f"Variant {variant} of the {kind} is listed twice."
        if kind != primaries[0] and primaries[0] not in FEATURE_TYPES[kind].fits:
            return f"A {kind} does not fit on a {primaries[0]}."
    return None


def _attach(secondary: Secondary, size: Sizes, base: Base, others: list[Attached]) -> Attached:
    pattern = secondary.build(size, base)
    if pattern.count > (most := pattern.most_copies()):
        raise InputError(
            f"The {pattern.count} {secondary.plural} overlap; there is room for {most} of this size.",
            size.name("N"),
        )
    for other in others:
        if pattern.collides_with(other.pattern):
            raise InputError(
                f"The {secondary.plural} ({size.prefix}) run into "
                f"the {other.type.plural} ({other.size.prefix}).",
                size.name("P0" if "P0" in size else "N"),
            )
    return Attached(secondary, size, pattern)


def _kernel() -> ModuleType:
    """Loaded on first use, as build123d takes seconds."""
    try:
        return import_module("products.geometry.cad")
    except ImportError as error:
        raise InputError(
            f"The server cannot load its CAD kernel ({error}). On Debian, it needs the package libgl1."
        ) from error
